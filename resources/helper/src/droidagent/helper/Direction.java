package droidagent.helper;

import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeInfo.AccessibilityAction;
import java.util.List;
import java.util.Locale;

/** Where a scroll looks: {@code DOWN} reveals what is below. */
enum Direction {
  UP(0, -1, AccessibilityAction.ACTION_SCROLL_UP),
  DOWN(0, 1, AccessibilityAction.ACTION_SCROLL_DOWN),
  LEFT(-1, 0, AccessibilityAction.ACTION_SCROLL_LEFT),
  RIGHT(1, 0, AccessibilityAction.ACTION_SCROLL_RIGHT);

  final int dx;
  final int dy;
  private final AccessibilityAction exact;

  Direction(int dx, int dy, AccessibilityAction exact) {
    this.dx = dx;
    this.dy = dy;
    this.exact = exact;
  }

  static Direction parse(String wireName) {
    return valueOf(wireName.toUpperCase(Locale.ROOT));
  }

  String wireName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The offered action that scrolls this way, or null. Many lists offer only forward and back. */
  AccessibilityAction actionAmong(List<AccessibilityAction> offered, AccessibilityNodeInfo node) {
    AccessibilityAction relative =
        dx + dy > 0
            ? AccessibilityAction.ACTION_SCROLL_FORWARD
            : AccessibilityAction.ACTION_SCROLL_BACKWARD;
    if (offered.contains(exact)) {
      return exact;
    }
    boolean onThisAxis = isHorizontal(offered, node) == (dx != 0);
    return onThisAxis && offered.contains(relative) ? relative : null;
  }

  private static boolean isHorizontal(List<AccessibilityAction> offered, AccessibilityNodeInfo node) {
    if (offered.contains(UP.exact) || offered.contains(DOWN.exact)) {
      return false;
    }
    String type = String.valueOf(node.getClassName());
    AccessibilityNodeInfo.CollectionInfo grid = node.getCollectionInfo();
    return offered.contains(LEFT.exact)
        || offered.contains(RIGHT.exact)
        || type.contains("Horizontal")
        || type.contains("Pager")
        || type.endsWith(".Gallery")
        || (grid != null && grid.getRowCount() == 1 && grid.getColumnCount() > 1);
  }
}
