package droidagent.device.system;

import android.accounts.IAccountManager;
import android.app.ActivityThread;
import android.app.IActivityManager;
import android.app.IActivityTaskManager;
import android.app.IAlarmManager;
import android.app.IApplicationThread;
import android.app.ILocaleManager;
import android.app.INotificationManager;
import android.app.ISearchManager;
import android.app.IUriGrantsManager;
import android.app.job.IJobScheduler;
import android.content.Context;
import android.content.IContentService;
import android.content.pm.IPackageManager;
import android.content.pm.permission.SplitPermissionInfoParcelable;
import android.hardware.display.IDisplayManager;
import android.net.IConnectivityManager;
import android.net.Uri;
import android.os.Build;
import android.permission.IPermissionManager;
import android.view.IWindowManager;
import com.android.internal.appwidget.IAppWidgetService;
import droidagent.device.core.ActivityThreads;
import droidagent.device.core.ShadowContexts;
import droidagent.device.core.Storage;
import droidagent.device.jvm.Reflect;
import droidagent.device.net.Traffic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadows.ShadowServiceManager;

/**
 * The other side of the framework's binder calls: a small system server for one app. The app's side
 * (ActivityThread, ContextImpl, ViewRootImpl) is Android's own code.
 */
public final class SystemServer {
  private static SystemServer current;

  private final Client client;
  private final Display display = new Display();
  private final Toasts toasts = new Toasts();
  private final ContentObservers observers = new ContentObservers();
  private final AlarmQueue alarmQueue = new AlarmQueue();
  private final InstalledApp app;
  private final Windows windows;
  private final Input input;
  private final ActivityStack activities;
  private final Services services;
  private final Broadcasts broadcasts;
  private final PendingIntents pending;
  private final Jobs jobs;
  private final Alarms alarms;
  private final Connectivity connectivity;
  private final AppSettings appSettings;
  private final TimeSettings timeSettings;
  private final Notifications notifications;
  private final Widgets widgets;
  private final Shortcuts shortcuts;
  private final SystemEvents events;
  private final Accounts accounts;

  /** Call on the main thread. {@code processStarter} is run there too, and returns once the app's process has started. */
  public SystemServer(List<Path> apks, Runnable processStarter) throws IOException {
    client = new Client(processStarter);
    ShadowServiceManager.addBinderService("display", IDisplayManager.class, display);
    ShadowServiceManager.addBinderService("content", IContentService.class, observers);
    ShadowServiceManager.addBinderService("notification", INotificationManager.class, toasts);
    ShadowServiceManager.addBinderService("package", IPackageManager.class, new PackageBinder());
    ShadowServiceManager.addBinderService("permissionmgr", IPermissionManager.class, new PermissionBinder());
    SystemBars bars = new SystemBars(display);
    windows = new Windows(display, bars);
    input = new Input(windows);
    ShadowServiceManager.addBinderService("window", IWindowManager.class, new WindowBinder(windows));

    ActivityThread thread = ActivityThreads.create(display.configuration());
    ShadowContexts.setApp(ShadowContexts.system());
    // Parsing a manifest whose labels are styled needs a current application.
    Reflect.set(thread, "mInitialApplication", RuntimeEnvironment.getApplication());
    app = new InstalledApp(apks);
    bars.setTargetSdk(app.applicationInfo().targetSdkVersion);
    activities = new ActivityStack(client, app, new OtherApps(app), display, windows);
    notifications = new Notifications(client, app);
    services = new Services(client, app, alarmQueue, notifications);
    broadcasts = new Broadcasts(client, app);
    pending = new PendingIntents(activities, services, broadcasts);
    ShadowServiceManager.addBinderService(
        "activity", IActivityManager.class, new ActivityManagerBinder(app, activities, services, broadcasts, pending));
    ShadowServiceManager.addBinderService(
        "activity_task", IActivityTaskManager.class, new ActivityTaskBinder(activities, pending));
    connectivity = new Connectivity(app.permissions(), broadcasts);
    appSettings = new AppSettings(display, activities);
    jobs = new Jobs(client, alarmQueue, services, app, connectivity);
    alarms = new Alarms(client, alarmQueue, pending, app.permissions());
    timeSettings = new TimeSettings(broadcasts);
    widgets = new Widgets(client, app, broadcasts, activities);
    shortcuts = new Shortcuts(client, app, activities);
    events = new SystemEvents(client, app, broadcasts, widgets, timeSettings);
    ShadowServiceManager.addBinderService("appwidget", IAppWidgetService.class, widgets);
    ShadowServiceManager.addBinderService("connectivity", IConnectivityManager.class, connectivity);
    ShadowServiceManager.addBinderService("locale", ILocaleManager.class, appSettings);
    ShadowServiceManager.addBinderService("uri_grants", IUriGrantsManager.class, new UriGrants());
    ShadowServiceManager.addBinderService("alarm", IAlarmManager.class, alarms);
    ShadowServiceManager.addBinderService("jobscheduler", IJobScheduler.class, jobs);
    ShadowServiceManager.addBinderService("search", ISearchManager.class, new Searches());
    accounts = new Accounts(new Authenticators(services, app), broadcasts);
    ShadowServiceManager.addBinderService("account", IAccountManager.class, accounts);
    DeviceDefaults.apply(ShadowContexts.system(), app);
    Fonts.install();
    loadFromDisk();
    Storage.setScoped(() -> app.targetSdk() >= Build.VERSION_CODES.R && !app.permissions().hasSpecialAccess("MANAGE_EXTERNAL_STORAGE"));
    current = this;
  }

  /** For the framework's patches, which are static. */
  public static SystemServer current() {
    return current;
  }

  public static Permissions permissions() {
    return current.app.permissions();
  }

  /** Null unless the content is of one of Android's own providers. */
  public static String typeOf(Uri content) {
    return SystemProvider.typeOf(content);
  }

  public void processStarted(IApplicationThread thread, Context context) {
    client.attach(thread);
    activities.onProcessStart();
    alarmQueue.resume();
    ShadowContexts.setApp(context);
    Sensors.install(context);
    Traffic.onProcessStart();
  }

  public void processEnded() {
    client.attach(null);
    services.processEnded(activities.keepsTask());
    if (activities.clear()) {
      widgets.taskRemoved();
    }
    windows.clear();
    broadcasts.clear();
    observers.clear();
    jobs.processEnded();
    alarms.processEnded();
    connectivity.processEnded();
    Sensors.processEnded();
    display.setLandscape(false);
  }

  /** Unlike a crash or a kill, a force-stop also cancels the app's alarms, jobs and notifications. */
  public void forceStopped() {
    jobs.cancelAll();
    alarmQueue.cancelIf(key -> true);
    notifications.cancelAll();
    notifications.saveChannels();
  }

  /** Forgets what a phone does when it is switched off. */
  public void shutDown() {
    jobs.rebooted();
    notifications.cancelAll();
    pending.clear();
  }

  /** Call once the disk has been replaced or wiped. */
  public void loadFromDisk() {
    notifications.restoreChannels();
    widgets.load();
    Samples.lay();
  }

  /** Call on the main thread. */
  public List<Entry> entries() {
    return Stream.of(notifications.entries(), widgets.entries(), shortcuts.entries()).flatMap(List::stream).toList();
  }

  /** Forgets all that the app has left outside its own files. Call on the main thread, once the disk is as it is to be. */
  public void reset() {
    ShadowServices.reset();
    accounts.clear();
    observers.forgetSyncs();
    DeviceDefaults.apply(ShadowContexts.system(), app);
    app.permissions().forgetAnswers();
    broadcasts.forgetSticky();
    pending.clear();
    toasts.drain();
    activities.drainOpened();
    activities.sentIntents().drain();
    loadFromDisk();
  }

  public InstalledApp app() {
    return app;
  }

  public Display display() {
    return display;
  }

  public Windows windows() {
    return windows;
  }

  public Input input() {
    return input;
  }

  public ActivityStack activities() {
    return activities;
  }

  public AlarmQueue alarmQueue() {
    return alarmQueue;
  }

  public Alarms alarms() {
    return alarms;
  }

  public Connectivity connectivity() {
    return connectivity;
  }

  public AppSettings appSettings() {
    return appSettings;
  }

  public TimeSettings timeSettings() {
    return timeSettings;
  }

  public Notifications notifications() {
    return notifications;
  }

  public Widgets widgets() {
    return widgets;
  }

  public Shortcuts shortcuts() {
    return shortcuts;
  }

  public SystemEvents events() {
    return events;
  }

  public Toasts toasts() {
    return toasts;
  }

  private static final class PermissionBinder extends IPermissionManager.Default {
    @Override
    public List<SplitPermissionInfoParcelable> getSplitPermissions() {
      return Permissions.IMPLIED;
    }
  }
}
