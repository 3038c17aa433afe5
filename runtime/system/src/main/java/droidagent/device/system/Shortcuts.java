package droidagent.device.system;

import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.ShortcutInfo;
import android.content.pm.ShortcutManager;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.robolectric.RuntimeEnvironment;

/** What a long touch on the app's icon offers, by id: the manifest's shortcuts, and those that the app has published. */
public final class Shortcuts {
  private static final String META_DATA = "android.app.shortcuts";

  private final Client client;
  private final InstalledApp app;
  private final ActivityStack activities;
  private final Map<String, List<Intent>> declared = new LinkedHashMap<>();

  /** Of the shortcut that is being read. */
  private List<Intent> intents;

  Shortcuts(Client client, InstalledApp app, ActivityStack activities) {
    this.client = client;
    this.app = app;
    this.activities = activities;
    for (ActivityInfo activity : app.activities()) {
      if (activity.enabled && activity.metaData != null && activity.metaData.getInt(META_DATA) != 0) {
        ManifestReader.readResource(app.resources(), activity.metaData.getInt(META_DATA), this::visit);
      }
    }
  }

  List<Entry> entries() {
    return all().keySet().stream().map(id -> new Entry(Entry.Kind.SHORTCUT, id, List.of(), List.of(), false)).toList();
  }

  /** False if there is none of this id. */
  public boolean start(String id) {
    List<Intent> chosen = all().get(id);
    if (chosen != null) {
      client.startProcess(Client.Cause.USER);
      chosen.forEach(intent -> activities.start(intent, null, null, -1));
    }
    return chosen != null;
  }

  private Map<String, List<Intent>> all() {
    Map<String, List<Intent>> all = new TreeMap<>(declared);
    // The home screen says that the app is not installed, as for a debug build with another package name.
    all.values().removeIf(chosen -> chosen.isEmpty() || chosen.stream().anyMatch(intent -> app.resolveActivity(intent, intent.getType()) == null));
    for (ShortcutInfo published : RuntimeEnvironment.getApplication().getSystemService(ShortcutManager.class).getDynamicShortcuts()) {
      if (published.getIntents() != null) {
        all.put(published.getId(), List.of(published.getIntents()));
      }
    }
    return all;
  }

  private void visit(String path, ManifestReader element) {
    if (path.equals("shortcuts/shortcut")) {
      intents = new ArrayList<>();
      String id = element.text(android.R.attr.shortcutId);
      if (id != null && !Boolean.FALSE.equals(element.bool(android.R.attr.enabled))) {
        declared.put(id, intents);
      }
    } else if (path.equals("shortcuts/shortcut/intent")) {
      intents.add(element.intent().addFlags(intents.isEmpty() ? Intent.FLAG_ACTIVITY_NEW_TASK | Intent.FLAG_ACTIVITY_CLEAR_TASK : 0));
    }
  }
}
