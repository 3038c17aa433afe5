package droidagent.device.patches;

import android.os.Environment;
import droidagent.device.Storage;
import java.io.File;

/** Storage is always unlocked, with one shared volume that is always mounted. */
public final class StoragePatches {
  private static final String ENVIRONMENT = "android.os.Environment";

  private StoragePatches() {}

  @Replaces(in = "android.os.UserManager")
  public static boolean isUserUnlockingOrUnlocked(Object manager, int user) {
    return true;
  }

  @Replaces(in = ENVIRONMENT + "$UserEnvironment")
  public static File[] getExternalDirs(Object user) {
    return new File[] {Storage.shared()};
  }

  @Replaces(in = ENVIRONMENT)
  public static File[] buildExternalStorageAppCacheDirs(String packageName) {
    return new File[] {new File(Storage.shared(), "Android/data/" + packageName + "/cache")};
  }

  @Replaces(in = ENVIRONMENT)
  public static File getExternalStorageDirectory() {
    return Storage.shared();
  }

  @Replaces(in = ENVIRONMENT)
  public static File getExternalStoragePublicDirectory(String type) {
    return new File(Storage.shared(), type);
  }

  @Replaces(in = ENVIRONMENT)
  public static String getExternalStorageState() {
    return Environment.MEDIA_MOUNTED;
  }

  @Replaces(in = ENVIRONMENT)
  public static String getExternalStorageState(File path) {
    return Environment.MEDIA_MOUNTED;
  }

  @Replaces(in = ENVIRONMENT)
  public static String getStorageState(File path) {
    return Environment.MEDIA_MOUNTED;
  }

  @Replaces(in = ENVIRONMENT)
  public static boolean isExternalStorageManager(File path) {
    return true;
  }
}
