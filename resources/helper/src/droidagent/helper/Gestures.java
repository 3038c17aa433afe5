package droidagent.helper;

import android.graphics.Rect;
import android.os.Bundle;
import android.os.SystemClock;
import android.view.InputDevice;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeInfo.AccessibilityAction;

/** Touches, keys and text, as a person's hand would give them. */
final class Gestures {
  static final long TAP_MILLIS = 40;

  /** Well past the long-press threshold, which users can lengthen. */
  static final long LONG_TAP_MILLIS = 1100;

  private static final int SWIPE_STEPS = 8;
  private static final long SWIPE_STEP_MILLIS = 30;

  private final Host host;

  Gestures(Host host) {
    this.host = host;
  }

  void press(int x, int y, long millis) throws Exception {
    long down = SystemClock.uptimeMillis();
    touch(down, MotionEvent.ACTION_DOWN, x, y);
    try {
      host.pause(millis);
    } finally {
      touch(down, MotionEvent.ACTION_UP, x, y);
    }
  }

  /** Prefers the node's own action, which moves one page and never turns into a fling or a tap. */
  void scroll(AccessibilityNodeInfo node, Direction direction) throws Exception {
    boolean scrolled =
        host.withNodes(
            () -> {
              AccessibilityAction action = direction.actionAmong(node.getActionList(), node);
              return action != null && node.performAction(action.getId());
            });
    if (!scrolled) {
      Rect box = new Rect();
      node.getBoundsInScreen(box);
      swipe(box, direction);
    }
  }

  /** Replaces the field's whole text. */
  void setText(AccessibilityNodeInfo node, String text) throws Exception {
    Bundle arguments = new Bundle();
    arguments.putCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, text);
    boolean taken =
        host.withNodes(
            () -> {
              // Enter goes to the focused field, and some toolkits take text only with focus.
              node.performAction(AccessibilityNodeInfo.ACTION_FOCUS);
              return node.performAction(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments);
            });
    if (!taken) {
      throw Refusal.declined("the field did not take the text");
    }
  }

  /** Flagged as the on-screen keyboard flags its keys, so that the window stays in touch mode. */
  void key(int code) throws Exception {
    long now = SystemClock.uptimeMillis();
    int flags = KeyEvent.FLAG_SOFT_KEYBOARD | KeyEvent.FLAG_KEEP_TOUCH_MODE;
    for (int action : new int[] {KeyEvent.ACTION_DOWN, KeyEvent.ACTION_UP}) {
      host.inject(
          new KeyEvent(
              now, now, action, code, 0, 0, KeyCharacterMap.VIRTUAL_KEYBOARD, 0, flags,
              InputDevice.SOURCE_KEYBOARD));
    }
  }

  /** Drags across the middle of the box, away from the edges that the system claims. */
  private void swipe(Rect box, Direction direction) throws Exception {
    float reachX = direction.dx * box.width() * 0.3f;
    float reachY = direction.dy * box.height() * 0.3f;
    float x = box.exactCenterX() + reachX;
    float y = box.exactCenterY() + reachY;
    long down = SystemClock.uptimeMillis();
    touch(down, MotionEvent.ACTION_DOWN, x, y);
    try {
      for (int step = 0; step < SWIPE_STEPS; step++) {
        x -= 2 * reachX / SWIPE_STEPS;
        y -= 2 * reachY / SWIPE_STEPS;
        host.pause(SWIPE_STEP_MILLIS);
        touch(down, MotionEvent.ACTION_MOVE, x, y);
      }
    } finally {
      touch(down, MotionEvent.ACTION_UP, x, y);
    }
  }

  private void touch(long down, int action, float x, float y) throws Exception {
    MotionEvent.PointerProperties finger = new MotionEvent.PointerProperties();
    finger.id = 0;
    finger.toolType = MotionEvent.TOOL_TYPE_FINGER;
    MotionEvent.PointerCoords at = new MotionEvent.PointerCoords();
    at.x = x;
    at.y = y;
    at.pressure = action == MotionEvent.ACTION_UP ? 0 : 1;
    at.size = 1;
    host.inject(
        MotionEvent.obtain(
            down, SystemClock.uptimeMillis(), action, 1,
            new MotionEvent.PointerProperties[] {finger}, new MotionEvent.PointerCoords[] {at},
            0, 0, 1, 1, 0, 0, InputDevice.SOURCE_TOUCHSCREEN, 0));
  }
}
