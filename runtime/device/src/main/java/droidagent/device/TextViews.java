package droidagent.device;

import android.graphics.Color;
import android.text.Layout;
import android.text.Spanned;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import android.widget.Button;
import android.widget.CompoundButton;
import android.widget.TextView;

/** What the view behind a node says of its text, and the node does not. */
final class TextViews {
  private TextViews() {}

  /** Whether the text does not fit its view. A line that a label ends in an ellipsis on purpose does not count. */
  static boolean isCut(AccessibilityNodeInfo node) {
    return Views.of(node) instanceof TextView text && !node.isEditable() && text.getMovementMethod() == null && isCut(text);
  }

  /** Transparent unless all of the text is drawn in one opaque colour. */
  static int colorOf(AccessibilityNodeInfo node) {
    if (!(Views.of(node) instanceof TextView text) || text.getText() instanceof Spanned || text.getLayout() == null || text.getTextSize() < 1) {
      return Color.TRANSPARENT;
    }
    for (Object view = text; view instanceof View shown; view = shown.getParent()) {
      if (shown.getAlpha() < 1) {
        return Color.TRANSPARENT;
      }
    }
    return Color.alpha(text.getCurrentTextColor()) == 0xff ? text.getCurrentTextColor() : Color.TRANSPARENT;
  }

  private static boolean isCut(TextView view) {
    Layout layout = view.getLayout();
    if (layout == null || layout.getLineCount() == 0 || view.getHeight() == 0) {
      return false;
    }
    int lines = view.getMaxLines() > 0 ? Math.min(view.getMaxLines(), layout.getLineCount()) : layout.getLineCount();
    int last = lines - 1;
    while (last > 0 && layout.getLineVisibleEnd(last) == layout.getLineStart(last)) {
      last--;
    }
    boolean isButton = view instanceof Button && !(view instanceof CompoundButton);
    int room = view.getHeight() - view.getCompoundPaddingTop() - view.getCompoundPaddingBottom();
    return layout.getLineBaseline(last) > room + 1 || (isButton && layout.getEllipsisCount(last) > 0);
  }
}
