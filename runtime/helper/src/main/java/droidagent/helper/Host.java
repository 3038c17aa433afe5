package droidagent.helper;

import android.content.res.Resources;
import android.graphics.Color;
import android.graphics.Point;
import android.util.JsonWriter;
import android.view.InputEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import org.json.JSONObject;

/** What differs between a phone and the JVM device. The rest of the helper is shared. */
public interface Host {
  /** Runs work that reads or acts on accessibility nodes, on a thread where that is allowed. */
  <T> T withNodes(Callable<T> work) throws Exception;

  /** The windows that a person can see and reach, topmost first. Call inside {@link #withNodes}. */
  List<HostWindow> windows();

  /** The windows that are painted but cannot be reached, as under a dialog, if this device lets them be read. */
  default List<HostWindow> backgroundWindows() {
    return Collections.emptyList();
  }

  /** Whether a reading that began at this {@code uptimeMillis} must give up. A frozen app takes seconds for each node. */
  default boolean isReadingOverdue(long began) {
    return false;
  }

  /** The display's size in pixels, as it is rotated now. Zero if it is not known. */
  Point displaySize();

  /** The display's dots per inch. */
  default int density() {
    return Resources.getSystem().getDisplayMetrics().densityDpi;
  }

  /** Whether the node's text does not fit it, if this device can tell. */
  default boolean isTextCut(AccessibilityNodeInfo node) {
    return false;
  }

  /** The one opaque colour in which the node draws all of its text, or transparent if this device cannot tell. */
  default int textColor(AccessibilityNodeInfo node) {
    return Color.TRANSPARENT;
  }

  /** Adds the field that says where the app's source has the node, if this device can tell. */
  default void addSource(JsonWriter json, AccessibilityNodeInfo node) throws IOException {}

  /** The foreground activity as {@code package/class}, or null if there is none to name. */
  String foregroundActivity();

  /** Activities opened since the last call, including those that closed again at once. */
  List<String> drainOpenedActivities();

  /** The text of the toasts shown since the last call. */
  List<String> drainToasts();

  /** Delivers one touch or key event, in screen coordinates. */
  void inject(InputEvent event) throws Exception;

  /** Lets this much of the device's time pass. */
  void pause(long millis) throws Exception;

  /** Adds the fields of a snapshot that only this host knows. Call inside {@link #withNodes}. */
  default void addToSnapshot(JsonWriter json) throws IOException {}

  /** Waits, for a bounded time, until the screen is at rest. False if it never was. */
  boolean settle() throws Exception;

  /** The display as a PNG file, or null if the device gives none. */
  byte[] screenshot() throws Exception;

  /** Turns the display between portrait and landscape. */
  void rotate() throws Exception;

  /** Carries out an operation that only this host has. False if it has no such operation. */
  boolean command(String op, JSONObject request) throws Exception;
}
