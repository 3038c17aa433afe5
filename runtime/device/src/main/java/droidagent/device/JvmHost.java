package droidagent.device;

import android.content.ComponentName;
import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Point;
import android.graphics.Rect;
import android.graphics.RenderNode;
import android.util.JsonWriter;
import android.view.InputEvent;
import android.view.KeyEvent;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import droidagent.device.clock.Frames;
import droidagent.device.clock.Pacer;
import droidagent.device.core.Rendering;
import droidagent.device.core.Timeline;
import droidagent.device.process.AppProcess;
import droidagent.device.process.DateUse;
import droidagent.device.process.OlderAndroid;
import droidagent.device.process.Probes;
import droidagent.device.process.classes.MethodHits;
import droidagent.device.system.SystemBars;
import droidagent.device.system.SystemServer;
import droidagent.device.system.WindowState;
import droidagent.device.web.WebViews;
import droidagent.helper.Host;
import droidagent.helper.HostWindow;
import droidagent.helper.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import org.json.JSONObject;

/** The helper's view of the JVM device. */
final class JvmHost implements Host {
  /** Virtual time costs little, so wait longer than most transitions and debounces take. */
  private static final long QUIET_MILLIS = 700;

  private static final int MAX_QUIET_PERIODS = 5;
  private static final long FRAME_MILLIS = 16;

  /** A longer pause passes in one jump, as it does for a phone that sleeps. */
  private static final long LONGEST_STEPPED_PAUSE_MILLIS = 60_000;

  private final AppProcess process;
  private final SystemServer system;
  private final Pacer pacer;
  private final Commands commands;
  private final List<InputEvent> undelivered = new ArrayList<>();

  /** Of the latest reading. */
  private Sources sources;

  JvmHost(AppProcess process, SystemServer system) {
    this.process = process;
    this.system = system;
    this.pacer = process.pacer();
    commands = new Commands(process, system);
  }

  @Override
  public <T> T withNodes(Callable<T> work) throws Exception {
    if (WebViews.readPages()) {
      pacer.advance(0);
    }
    return process.callOnMainThread(work, () -> Refusal.stale("the app's process ended"));
  }

  @Override
  public List<HostWindow> windows() {
    sources = new Sources(process.code());
    List<HostWindow> windows = new ArrayList<>();
    for (Rect bar : system.windows().barFrames()) {
      // The app's windows have positive ids.
      windows.add(new HostWindow(-1 - windows.size(), AccessibilityWindowInfo.TYPE_SYSTEM, false, bar, null));
    }
    Rect keyboard = system.windows().keyboard().frame();
    if (!keyboard.isEmpty()) {
      windows.add(new HostWindow(-1 - windows.size(), AccessibilityWindowInfo.TYPE_INPUT_METHOD, false, keyboard, null));
    }
    windows.addAll(withTrees(system.windows().reachable()));
    return windows;
  }

  @Override
  public List<HostWindow> backgroundWindows() {
    List<WindowState> background = new ArrayList<>(system.windows().visible());
    background.removeAll(system.windows().reachable());
    Collections.reverse(background);
    return withTrees(background);
  }

  private List<HostWindow> withTrees(List<WindowState> states) {
    List<HostWindow> windows = new ArrayList<>();
    for (WindowState window : states) {
      View view = window.view();
      AccessibilityNodeInfo root = view.createAccessibilityNodeInfo();
      root.setQueryFromAppProcessEnabled(view, true);
      // Only a queried node lists the children that are not important for accessibility.
      root.refresh();
      boolean focused = window == system.windows().focused();
      windows.add(new HostWindow(window.id(), AccessibilityWindowInfo.TYPE_APPLICATION, focused, window.frame(), root));
    }
    return windows;
  }

  @Override
  public Point displaySize() {
    return system.display().size();
  }

  @Override
  public int density() {
    return system.display().configuration().densityDpi;
  }

  @Override
  public boolean isTextCut(AccessibilityNodeInfo node) {
    return TextViews.isCut(node);
  }

  @Override
  public int textColor(AccessibilityNodeInfo node) {
    return TextViews.colorOf(node);
  }

  @Override
  public void addSource(JsonWriter json, AccessibilityNodeInfo node) throws IOException {
    sources.write(json, node);
  }

  @Override
  public String foregroundActivity() {
    ComponentName activity = system.activities().foreground();
    return activity == null ? null : activity.flattenToString();
  }

  @Override
  public List<String> drainOpenedActivities() {
    return system.activities().drainOpened();
  }

  @Override
  public List<String> drainToasts() {
    return system.toasts().drain();
  }

  @Override
  public void inject(InputEvent event) {
    if (event instanceof KeyEvent key && key.getKeyCode() == KeyEvent.KEYCODE_HOME) {
      deliverInput();
      system.activities().goHome();
    } else {
      undelivered.add(event);
    }
  }

  /** Events that come within one frame are all queued before the app reacts to the first, as on a phone. */
  private void deliverInput() {
    List<InputEvent> events = List.copyOf(undelivered);
    undelivered.clear();
    if (!events.isEmpty()) {
      process.post(() -> events.forEach(system.input()::dispatch));
      pacer.advance(0);
    }
  }

  @Override
  public void pause(long millis) {
    if (millis < FRAME_MILLIS && !undelivered.isEmpty()) {
      return;
    }
    deliverInput();
    if (!process.isRunning()) {
      system.alarmQueue().resume();
    }
    if (millis > LONGEST_STEPPED_PAUSE_MILLIS) {
      pacer.jump(millis);
    } else {
      pacer.advance(millis);
    }
    Timeline.save();
  }

  @Override
  public void addToSnapshot(JsonWriter json) throws IOException {
    long lastAlarm = system.alarmQueue().millisToLast();
    if (lastAlarm >= 0) {
      json.name("last_alarm").value(lastAlarm);
    }
    json.name("used_dates").value(DateUse.drain());
    json.name("api_levels_used").beginArray();
    for (int level : OlderAndroid.drainLevelsUsed()) {
      json.value(level);
    }
    json.endArray();
    OutsideWriter.writeEntries(json, system.entries());
    OutsideWriter.writeSentIntents(json, system.activities().sentIntents().drain());
  }

  @Override
  public boolean settle() {
    deliverInput();
    pacer.advance(0);
    // Time passes only while the app runs, so it does not show whether the JVM or only the process was replaced.
    boolean atRest = !process.isRunning();
    for (int period = 0; period < MAX_QUIET_PERIODS && !atRest; period++) {
      long before = system.windows().changeCount();
      if (system.windows().keyboard().isInUse()) {
        process.post(system.windows()::updateKeyboard);
      }
      pacer.advance(QUIET_MILLIS);
      atRest = system.windows().changeCount() == before;
    }
    // Many apps change their page only once a drawer has closed, which takes nearly all of the period.
    if (system.windows().visible().stream().anyMatch(WindowState::awaitsLayout)) {
      pacer.advance(Frames.SLOW_MILLIS);
    }
    Timeline.save();
    Probes.report();
    MethodHits.report();
    return atRest;
  }

  @Override
  public byte[] screenshot() throws Exception {
    Bitmap picture = drawDisplay();
    int width = picture.getWidth();
    // The order of the bitmap's own bytes depends on the host.
    int[] colors = new int[width * picture.getHeight()];
    picture.getPixels(colors, 0, width, 0, 0, width, picture.getHeight());
    byte[] png = Png.encode(colors, width, picture.getHeight());
    picture.recycle();
    return png;
  }

  private Bitmap drawDisplay() throws Exception {
    Point size = displaySize();
    if (WebViews.drawPages()) {
      pacer.advance(0);
    }
    return withNodes(
        () -> {
          RenderNode display = new RenderNode("display");
          display.setPosition(0, 0, size.x, size.y);
          Canvas canvas = display.beginRecording();
          canvas.drawColor(Color.BLACK);
          system.windows().visible().forEach(window -> window.paint(canvas));
          system.windows().keyboard().paint(canvas);
          SystemBars.paint(system.windows().barFrames(), canvas);
          display.endRecording();
          return Rendering.toBitmap(display, size.x, size.y);
        });
  }

  @Override
  public void rotate() {
    deliverInput();
    system.activities().rotate();
  }

  @Override
  public boolean command(String op, JSONObject request) throws Exception {
    return commands.run(op, request);
  }
}
