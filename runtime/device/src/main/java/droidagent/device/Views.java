package droidagent.device;

import android.view.View;
import android.view.accessibility.AccessibilityNodeIdManager;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeProvider;

/** Finds the view behind an accessibility node. */
final class Views {
  private Views() {}

  /** Null for a virtual node, such as one of Compose. */
  static View of(AccessibilityNodeInfo node) {
    boolean isView = AccessibilityNodeInfo.getVirtualDescendantId(node.getSourceNodeId()) == AccessibilityNodeProvider.HOST_VIEW_ID;
    return isView ? hostOf(node) : null;
  }

  /** False too where R8 has renamed Compose's view. */
  static boolean isOfCompose(AccessibilityNodeInfo node) {
    View host = hostOf(node);
    return host != null && host.getClass().getName().equals("androidx.compose.ui.platform.AndroidComposeView");
  }

  private static View hostOf(AccessibilityNodeInfo node) {
    return AccessibilityNodeIdManager.getInstance().findView(AccessibilityNodeInfo.getAccessibilityViewId(node.getSourceNodeId()));
  }
}
