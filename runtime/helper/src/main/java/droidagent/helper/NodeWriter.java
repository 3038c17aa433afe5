package droidagent.helper;

import android.graphics.Color;
import android.graphics.Rect;
import android.os.Build;
import android.os.Bundle;
import android.text.style.ClickableSpan;
import android.util.JsonWriter;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeInfo.AccessibilityAction;
import java.io.IOException;

/** Writes one node's properties. What is false, empty or absent is left out. */
final class NodeWriter {
  /** An editor can hold a whole book, and a screen shows less than this. */
  private static final int MAX_TEXT = 20_000;

  private static final String TEST_TAG = "androidx.compose.ui.semantics.testTag";

  private NodeWriter() {}

  static void write(JsonWriter json, AccessibilityNodeInfo node, int key, int depth, Host host) throws IOException {
    json.beginObject();
    json.name("depth").value(depth);
    json.name("key").value(key);
    text(json, "class", node.getClassName());
    text(json, "resource_id", node.getViewIdResourceName());
    text(json, "description", node.getContentDescription());
    text(json, "error", node.getError());
    if (Build.VERSION.SDK_INT >= 26) {
      text(json, "hint", node.getHintText());
      // An empty field reports its hint as its text.
      text(json, "text", node.isShowingHintText() ? null : node.getText());
    } else {
      text(json, "text", node.getText());
    }
    if (node.isEditable()) {
      json.name("input_type").value(node.getInputType());
    }
    if (Build.VERSION.SDK_INT >= 28) {
      text(json, "pane", node.getPaneTitle());
    }
    if (Build.VERSION.SDK_INT >= 30) {
      text(json, "state", node.getStateDescription());
    }
    // Where Compose and the AndroidX libraries put these.
    text(json, "role", node.getExtras().getCharSequence("AccessibilityNodeInfo.roleDescription"));
    text(json, "tag", testTag(node));
    text(json, "page", node.getExtras().getCharSequence("droidagent.page"));
    AccessibilityNodeInfo.RangeInfo range = node.getRangeInfo();
    if (range != null && !Float.isNaN(range.getCurrent()) && !Float.isInfinite(range.getMax() - range.getMin())) {
      json.name("range").beginArray().value(range.getMin()).value(range.getMax()).value(range.getCurrent()).endArray();
    }
    json.name("order").value(node.getDrawingOrder());
    Rect bounds = new Rect();
    node.getBoundsInScreen(bounds);
    bounds(json, bounds);
    states(json, node);
    flag(json, "covered", node.getExtras().getBoolean("droidagent.covered"));
    flag(json, "text_cut", host.isTextCut(node));
    int color = host.textColor(node);
    if (color != Color.TRANSPARENT) {
      json.name("text_color").beginArray().value(Color.red(color)).value(Color.green(color)).value(Color.blue(color)).endArray();
    }
    if (node.isClickable() || node.isEditable() || node.isScrollable() || node.getText() != null) {
      host.addSource(json, node);
    }
    actions(json, node);
    json.endObject();
  }

  static void write(JsonWriter json, Link link, int key, int depth) throws IOException {
    json.beginObject();
    json.name("depth").value(depth);
    json.name("key").value(key);
    text(json, "class", ClickableSpan.class.getName());
    text(json, "text", link.text);
    bounds(json, link.bounds);
    flag(json, "clickable", true);
    // TalkBack offers it in a menu, so the rules for a control's size and label do not apply.
    flag(json, "unimportant", true);
    json.endObject();
  }

  static void bounds(JsonWriter json, Rect box) throws IOException {
    json.name("bounds").beginArray();
    json.value(box.left).value(box.top).value(box.right).value(box.bottom).endArray();
  }

  /** Asking costs a call to the app, so only controls are asked. */
  private static CharSequence testTag(AccessibilityNodeInfo node) {
    boolean isControl = node.isClickable() || node.isEditable() || node.getRangeInfo() != null;
    if (Build.VERSION.SDK_INT >= 26 && isControl && node.getAvailableExtraData().contains(TEST_TAG)) {
      node.refreshWithExtraData(TEST_TAG, new Bundle());
      return node.getExtras().getCharSequence(TEST_TAG);
    }
    return null;
  }

  @SuppressWarnings("deprecation") // What replaces these getters needs Android 16.
  private static void states(JsonWriter json, AccessibilityNodeInfo node) throws IOException {
    flag(json, "disabled", !node.isEnabled());
    flag(json, "clickable", node.isClickable());
    flag(json, "long_clickable", node.isLongClickable());
    flag(json, "checkable", node.isCheckable());
    flag(json, "checked", node.isChecked());
    flag(json, "editable", node.isEditable());
    flag(json, "focused", node.isFocused());
    flag(json, "selected", node.isSelected());
    flag(json, "password", node.isPassword());
    flag(json, "scrollable", node.isScrollable());
    flag(json, "unimportant", !node.isImportantForAccessibility());
    flag(json, "labeled", node.isEditable() && node.getLabeledBy() != null);
    flag(json, "delegates_touches", Build.VERSION.SDK_INT >= 29 && node.getTouchDelegateInfo() != null);
  }

  private static void actions(JsonWriter json, AccessibilityNodeInfo node) throws IOException {
    json.name("actions").beginArray();
    for (AccessibilityAction action : node.getActionList()) {
      json.value(action.getId());
    }
    json.endArray();
    json.name("custom_actions").beginArray();
    for (AccessibilityAction action : node.getActionList()) {
      if (action.getLabel() != null && (action.getId() >>> 24) > 1) {
        json.beginArray().value(action.getId()).value(action.getLabel().toString()).endArray();
      }
    }
    json.endArray();
    AccessibilityNodeInfo.CollectionInfo grid = node.getCollectionInfo();
    if (grid != null) {
      json.name("rows").value(grid.getRowCount());
      json.name("columns").value(grid.getColumnCount());
    }
  }

  private static void flag(JsonWriter json, String name, boolean set) throws IOException {
    if (set) {
      json.name(name).value(true);
    }
  }

  private static void text(JsonWriter json, String name, CharSequence value) throws IOException {
    if (value == null || value.length() == 0) {
      return;
    }
    int end = Math.min(value.length(), MAX_TEXT);
    if (end < value.length() && Character.isHighSurrogate(value.charAt(end - 1))) {
      end--;
    }
    json.name(name).value(value.toString().substring(0, end));
  }
}
