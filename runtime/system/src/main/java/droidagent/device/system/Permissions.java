package droidagent.device.system;

import android.content.pm.PackageInfo;
import android.content.pm.PermissionInfo;
import android.content.pm.permission.SplitPermissionInfoParcelable;
import android.os.Build;
import android.provider.Settings;
import droidagent.device.jvm.Traces;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowPackageManager;

/** Which permissions the app holds. Their names are given without {@code android.permission.} where that says so. */
@SuppressWarnings("deprecation") // A manifest has the protection level and its flags in one number.
public final class Permissions {
  private static final String PREFIX = "android.permission.";
  private static final int EVERY_TARGET = Build.VERSION_CODES.CUR_DEVELOPMENT + 1;

  /** An app that asks for the first gets the others too, if its target SDK is below the number. */
  static final List<SplitPermissionInfoParcelable> IMPLIED =
      List.of(
          implying("ACCESS_FINE_LOCATION", EVERY_TARGET, "ACCESS_COARSE_LOCATION"),
          implying("WRITE_EXTERNAL_STORAGE", EVERY_TARGET, "READ_EXTERNAL_STORAGE"),
          implying("READ_CONTACTS", 16, "READ_CALL_LOG"),
          implying("WRITE_CONTACTS", 16, "WRITE_CALL_LOG"),
          implying("ACCESS_COARSE_LOCATION", 29, "ACCESS_BACKGROUND_LOCATION"),
          implying("READ_EXTERNAL_STORAGE", 29, "ACCESS_MEDIA_LOCATION"),
          implying("BLUETOOTH", 31, "BLUETOOTH_SCAN", "BLUETOOTH_CONNECT", "BLUETOOTH_ADVERTISE"),
          implying("BLUETOOTH_ADMIN", 31, "BLUETOOTH_SCAN", "BLUETOOTH_CONNECT", "BLUETOOTH_ADVERTISE"),
          implying("BODY_SENSORS", 33, "BODY_SENSORS_BACKGROUND"),
          implying("READ_EXTERNAL_STORAGE", 33, "READ_MEDIA_AUDIO", "READ_MEDIA_VIDEO", "READ_MEDIA_IMAGES"),
          implying("READ_MEDIA_IMAGES", EVERY_TARGET, "READ_MEDIA_VISUAL_USER_SELECTED"),
          implying("READ_MEDIA_VIDEO", EVERY_TARGET, "READ_MEDIA_VISUAL_USER_SELECTED"));

  /** The permissions for media took their place in Android 13. */
  private static final Set<String> STORAGE = Set.of(PREFIX + "READ_EXTERNAL_STORAGE", PREFIX + "WRITE_EXTERNAL_STORAGE");

  /** The special access that the user gives on each page of the settings. */
  private static final Map<String, String> ACCESS_BY_PAGE =
      Map.of(
          Settings.ACTION_REQUEST_SCHEDULE_EXACT_ALARM, "SCHEDULE_EXACT_ALARM",
          Settings.ACTION_MANAGE_ALL_FILES_ACCESS_PERMISSION, "MANAGE_EXTERNAL_STORAGE",
          Settings.ACTION_MANAGE_APP_ALL_FILES_ACCESS_PERMISSION, "MANAGE_EXTERNAL_STORAGE",
          Settings.ACTION_MANAGE_OVERLAY_PERMISSION, "SYSTEM_ALERT_WINDOW",
          Settings.ACTION_MANAGE_WRITE_SETTINGS, "WRITE_SETTINGS");

  public enum Mode {
    GRANT,
    /** A permission is granted once the app has asked for it. */
    ASK,
    DENY
  }

  private final PackageInfo app;
  private final List<String> declared;
  private final Map<String, Integer> timesAsked = new ConcurrentHashMap<>();
  private volatile Mode mode = Mode.GRANT;
  private volatile Map<String, Mode> exceptions = Map.of();

  Permissions(PackageInfo app) {
    this.app = app;
    declared = app.requestedPermissions == null ? List.of() : List.of(app.requestedPermissions);
    updateFlags();
  }

  /** Throws as the system does unless the app holds one of these, which have no prefix. */
  public void enforceAny(String what, String... names) {
    if (!holdsAny(names)) {
      throw Traces.asFromAndroid(new SecurityException("Permission Denial: " + what + " requires " + PREFIX + String.join(" or " + PREFIX, names)));
    }
  }

  /** With no prefix. */
  public boolean holdsAny(String... names) {
    return Stream.of(names).anyMatch(name -> holds(PREFIX + name));
  }

  /** With no prefix. */
  public boolean declaresAny(String... names) {
    return Stream.of(names).anyMatch(name -> declared.contains(PREFIX + name));
  }

  /** For a permission, with no prefix, that the user gives in the settings and not in a dialog. */
  public boolean hasSpecialAccess(String name) {
    return declaresAny(name) && isGivenByUser(PREFIX + name);
  }

  public boolean allowsNotifications() {
    boolean mustDeclare = app.applicationInfo.targetSdkVersion >= Build.VERSION_CODES.TIRAMISU;
    return mustDeclare ? holdsAny("POST_NOTIFICATIONS") : modeOf(PREFIX + "POST_NOTIFICATIONS") != Mode.DENY;
  }

  /** Tells the package manager of one of the platform's permissions. They are many, and apps ask about few. */
  public void declare(String permission) {
    ShadowPackageManager packages = Shadow.extract(InstalledApp.packageManager());
    Optional.ofNullable(PlatformManifest.permissionInfo(permission)).ifPresent(packages::addPermissionInfo);
  }

  /** After a second refusal, Android no longer asks the user. */
  public boolean needsRationale(String permission) {
    return modeOf(permission) == Mode.DENY && isAskedFor(permission) && timesAsked.getOrDefault(permission, 0) == 1;
  }

  /** The exceptions are by a permission's full name. */
  public void setModes(Mode wanted, Map<String, Mode> wantedExceptions) {
    if (mode != wanted || !exceptions.equals(wantedExceptions)) {
      mode = wanted;
      exceptions = wantedExceptions;
      forgetAnswers();
    }
  }

  void forgetAnswers() {
    timesAsked.clear();
    updateFlags();
  }

  boolean holds(String permission) {
    if (isAskedFor(permission)) {
      return app.applicationInfo.targetSdkVersion < Build.VERSION_CODES.M || isGivenByUser(permission);
    }
    int level = PlatformManifest.protectionLevel(permission);
    boolean isForOldApps = (level & PermissionInfo.PROTECTION_FLAG_PRE23) != 0 && app.applicationInfo.targetSdkVersion < Build.VERSION_CODES.M;
    return declared.contains(permission) && ((level & PermissionInfo.PROTECTION_MASK_BASE) == PermissionInfo.PROTECTION_NORMAL || isForOldApps);
  }

  /** Returns the user's answer. */
  boolean request(String permission) {
    timesAsked.merge(permission, 1, Integer::sum);
    updateFlags();
    return holds(permission);
  }

  /** The app has sent the user to another app, which may be a page of the settings. */
  void onPageOpened(String action) {
    if (action != null && ACCESS_BY_PAGE.containsKey(action)) {
      request(PREFIX + ACCESS_BY_PAGE.get(action));
    }
  }

  /** Whether Android would show its dialog for the permission. */
  private boolean isAskedFor(String permission) {
    boolean isObsolete = STORAGE.contains(permission) && app.applicationInfo.targetSdkVersion >= Build.VERSION_CODES.TIRAMISU;
    int base = PlatformManifest.protectionLevel(permission) & PermissionInfo.PROTECTION_MASK_BASE;
    return declared.contains(permission) && base == PermissionInfo.PROTECTION_DANGEROUS && !isObsolete;
  }

  private boolean isGivenByUser(String permission) {
    Mode own = modeOf(permission);
    return own == Mode.GRANT || (own == Mode.ASK && timesAsked.containsKey(permission));
  }

  private Mode modeOf(String permission) {
    return exceptions.getOrDefault(permission, mode);
  }

  private void updateFlags() {
    for (int i = 0; app.requestedPermissionsFlags != null && i < declared.size(); i++) {
      app.requestedPermissionsFlags[i] = holds(declared.get(i)) ? PackageInfo.REQUESTED_PERMISSION_GRANTED : 0;
    }
  }

  private static SplitPermissionInfoParcelable implying(String name, int belowTarget, String... implied) {
    return new SplitPermissionInfoParcelable(PREFIX + name, Stream.of(implied).map(PREFIX::concat).toList(), belowTarget);
  }
}
