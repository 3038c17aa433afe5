package droidagent.device.patches;

import android.app.KeyguardManager.KeyguardDismissCallback;
import android.os.IBinder;
import droidagent.device.Reflect;
import droidagent.device.system.EmptyServices;
import org.robolectric.shadows.ShadowServiceManager;

/** System services that Robolectric models in part. */
public final class ServicePatches {
  private ServicePatches() {}

  @Replaces(in = "android.os.ServiceManager")
  public static IBinder getService(String name) {
    EmptyServices.prepare(name);
    return Reflect.call(ShadowServiceManager.class, "getService", name);
  }

  /** The screen is never locked, which Android reports as an error, if anyone is listening. */
  @Replaces(in = "android.app.KeyguardManager")
  public static void requestDismissKeyguard(Object manager, Object activity, KeyguardDismissCallback callback) {
    if (callback != null) {
      callback.onDismissError();
    }
  }
}
