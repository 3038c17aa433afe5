package droidagent.device;

import android.util.Log;
import droidagent.device.time.VirtualClock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Reports what this stand-in lacks, under a log tag of its own, so that it is never taken for a crash. */
public final class Gaps {
  private static final String TAG = "DeviceGap";
  private static final long REPEAT_MILLIS = 500;
  private static final Map<String, Long> LAST_NOTED = new ConcurrentHashMap<>();

  private Gaps() {}

  /** The app asked for something that a phone has and this device has not. The app runs on. */
  public static void note(String cause) {
    long now = VirtualClock.uptimeMillis();
    Long last = LAST_NOTED.put(cause, now);
    // A gap that is met on every frame is one occurrence.
    if (last == null || now - last > REPEAT_MILLIS) {
      Logcat.write(Log.WARN, TAG, "GAP: " + cause.replace('\n', ' '));
    }
  }

  /** The app's process has ended for a reason that is the device's. */
  public static void fatal(String cause, Throwable failure) {
    Logcat.write(Log.ERROR, TAG, "GAP: " + cause.replace('\n', ' ') + "\n" + Traces.format(failure));
  }
}
