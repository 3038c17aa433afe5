package droidagent.device;

import android.content.res.Resources;
import android.content.res.XmlResourceParser;
import android.util.JsonWriter;
import android.util.TypedValue;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import droidagent.device.jvm.ProcessLocal;
import droidagent.device.process.classes.AppCode;
import droidagent.device.process.classes.Composables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.xmlpull.v1.XmlPullParser;
import org.xmlpull.v1.XmlPullParserException;

/** Where the app's source has each node of one reading: a line of a layout, or of a composable. */
final class Sources {
  /** {@code file} is null for a layout of Android's or of a library's. */
  private record Layout(String file, List<Element> elements) {}

  private record Element(String tag, int id, int line, String style) {}

  private static final String ANDROID = "http://schemas.android.com/apk/res/android";
  private static final Pattern LIBRARY_LAYOUT =
      Pattern.compile("android:.*|.*:layout/(abc|design|exo|m3|material|mtrl|select_dialog|support)_.*|.*:layout/preference(_\\w+)?_(material|compat)");
  private static final Pattern LIBRARY_INNER_CLASS = Pattern.compile("(android|androidx|com\\.google\\.android\\.material)\\..*\\$.*");

  /** By path, since a layout's id stands for another file in another configuration. */
  private static final ProcessLocal<Map<String, Layout>> LAYOUTS = new ProcessLocal<>(HashMap::new);

  private final AppCode code;
  private final Map<Integer, Layout> layouts = new HashMap<>();
  private Map<Integer, Composables.Source> composables;

  Sources(AppCode code) {
    this.code = code;
  }

  void write(JsonWriter json, AccessibilityNodeInfo node) throws IOException {
    View view = Views.of(node);
    if (view == null) {
      writeComposable(json, node);
      return;
    }
    int id = view.getSourceLayoutResId();
    Layout layout = id == Resources.ID_NULL ? null : layouts.computeIfAbsent(id, absent -> layoutOf(id, view.getResources()));
    if (layout == null ? LIBRARY_INNER_CLASS.matcher(view.getClass().getName()).matches() : layout.file() == null) {
      json.name("from_library").value(true);
    } else if (layout != null) {
      json.name("source").beginObject().name("file").value(layout.file());
      Element element = elementOf(view, layout);
      if (element != null) {
        json.name("line").value(element.line()).name("style").value(element.style());
      }
      json.endObject();
    }
  }

  private void writeComposable(JsonWriter json, AccessibilityNodeInfo node) throws IOException {
    if (!Views.isOfCompose(node)) {
      return;
    }
    if (composables == null) {
      composables = Composables.sources(code);
    }
    Composables.Source source = composables.get(AccessibilityNodeInfo.getVirtualDescendantId(node.getSourceNodeId()));
    if (source != null) {
      json.name("source").beginObject().name("file").value(source.file()).name("composable").value(source.composable());
      json.name("line").value(source.line() > 0 ? Integer.valueOf(source.line()) : null).endObject();
    }
  }

  /** Null unless just one fits. AppCompat and Material inflate a subclass, whose name ends in the tag. */
  private static Element elementOf(View view, Layout layout) {
    List<Element> found = new ArrayList<>(layout.elements());
    found.removeIf(element -> element.id() != view.getId() || (element.id() == View.NO_ID && !view.getClass().getName().endsWith(element.tag())));
    return found.size() == 1 && found.get(0).line() > 0 ? found.get(0) : null;
  }

  /** Null if the layout is not among the view's resources, as when another package inflated it. */
  private static Layout layoutOf(int id, Resources resources) {
    try {
      TypedValue path = new TypedValue();
      resources.getValue(id, path, true);
      return LAYOUTS.get().computeIfAbsent(id + " " + path.string, absent -> read(id, String.valueOf(path.string), resources));
    } catch (Resources.NotFoundException missing) {
      return null;
    }
  }

  private static Layout read(int id, String path, Resources resources) {
    if (LIBRARY_LAYOUT.matcher(resources.getResourceName(id)).matches()) {
      return new Layout(null, List.of());
    }
    List<Element> elements = new ArrayList<>();
    try (XmlResourceParser xml = resources.getLayout(id)) {
      while (xml.next() != XmlPullParser.END_DOCUMENT) {
        if (xml.getEventType() == XmlPullParser.START_TAG) {
          int style = xml.getStyleAttribute();
          String styleName = style == 0 ? null : resources.getResourceEntryName(style);
          elements.add(new Element(xml.getName(), xml.getAttributeResourceValue(ANDROID, "id", View.NO_ID), xml.getLineNumber(), styleName));
        }
      }
    } catch (IOException | XmlPullParserException unreadable) {
      return null;
    }
    // A release build shortens its paths, and aapt2 adds folders for versions of Android.
    String name = resources.getResourceEntryName(id) + ".xml";
    return new Layout(path.endsWith("/" + name) ? path.replaceFirst("-v\\d+/", "/") : "res/layout/" + name, elements);
  }
}
