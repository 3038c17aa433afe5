package droidagent.device.system;

import android.content.Intent;
import android.content.pm.PackageManager;
import android.os.BadParcelableException;
import android.os.Bundle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The intents with which the app has opened other apps, as text. */
@SuppressWarnings("deprecation") // An extra's class is not known beforehand.
public final class SentIntents {
  private static final int MAX_KEPT = 100;
  private static final int MAX_TEXT = 20_000;

  private final List<Sent> sent = new ArrayList<>();

  /** A part that the intent lacks is empty. */
  public record Sent(String action, String uri, String type, String packageName, Map<String, String> extras) {}

  /** What a chooser offers stands for the chooser. */
  synchronized void add(Intent opened) {
    if (PackageManager.ACTION_REQUEST_PERMISSIONS.equals(opened.getAction()) || sent.size() == MAX_KEPT) {
      return;
    }
    Intent intent = Intent.ACTION_CHOOSER.equals(opened.getAction()) && extraOf(opened.getExtras(), Intent.EXTRA_INTENT) instanceof Intent offered ? offered : opened;
    String packageName = intent.getComponent() != null ? intent.getComponent().getPackageName() : intent.getPackage();
    Map<String, String> extras = new TreeMap<>();
    Bundle bundle = Objects.requireNonNullElse(intent.getExtras(), Bundle.EMPTY);
    for (String name : bundle.keySet()) {
      extras.put(String.valueOf(name), textOf(extraOf(bundle, name)));
    }
    sent.add(new Sent(textOf(intent.getAction()), textOf(intent.getData()), textOf(intent.getType()), textOf(packageName), extras));
  }

  public synchronized List<Sent> drain() {
    List<Sent> all = List.copyOf(sent);
    sent.clear();
    return all;
  }

  /** Null for one of the app's own classes, which no other app can read either. */
  private static Object extraOf(Bundle extras, String name) {
    try {
      return extras == null ? null : extras.get(name);
    } catch (BadParcelableException unknownClass) {
      return null;
    }
  }

  private static String textOf(Object value) {
    Object items = value instanceof Object[] array ? Arrays.asList(array) : value;
    String text = items instanceof Collection<?> all ? all.stream().map(String::valueOf).collect(Collectors.joining(", ")) : Objects.toString(items, "");
    return text.substring(0, Math.min(text.length(), MAX_TEXT));
  }
}
