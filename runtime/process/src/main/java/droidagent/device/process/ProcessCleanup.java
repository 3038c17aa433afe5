package droidagent.device.process;

import android.app.QueuedWork;
import android.app.ResourcesManager;
import android.appwidget.AppWidgetManager;
import android.database.sqlite.SQLiteDatabase;
import android.os.AsyncTask;
import android.os.HandlerThread;
import android.os.Looper;
import android.os.MessageQueue;
import android.util.Log;
import android.view.ViewRootImpl;
import android.view.WindowManagerGlobal;
import droidagent.device.clock.Threads;
import droidagent.device.jvm.ProcessScope;
import droidagent.device.jvm.Reflect;
import droidagent.device.system.SystemServer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import libcore.net.event.NetworkEventDispatcher;
import org.robolectric.shadows.ShadowAccessibilityManager;
import org.robolectric.shadows.ShadowClipboardManager;
import org.robolectric.shadows.ShadowLocationManager;
import org.robolectric.shadows.ShadowSensorManager;

/** Clears what an ended process left in the framework, which a phone discards with its memory. */
final class ProcessCleanup {
  /** Static maps that hold the app's classes or objects by name. */
  private static final List<String> CACHES =
      List.of(
          "android.app.LoadedApk#sApplications",
          "android.view.LayoutInflater#sConstructorMap",
          "android.graphics.drawable.DrawableInflater#CONSTRUCTOR_MAP",
          "android.transition.TransitionInflater#sConstructors",
          "android.preference.GenericInflater#sConstructorMap",
          "android.widget.RemoteViewsService#sRemoteViewFactories",
          "android.app.Fragment#sClassMap",
          "android.net.ConnectivityManager#sCallbacks",
          "android.os.Parcel#mCreators",
          "android.os.Parcel#sPairedCreators");

  private ProcessCleanup() {}

  /** Call on the main thread, outside its loop. */
  static void run(SystemServer system) {
    ProcessScope.end().forEach(failure -> Log.w("ActivityManager", "a resource of the ended process did not close", failure));
    boolean threadsStopped = Threads.awaitEnded();
    Thread.interrupted();
    // The app was told that these preferences were saved.
    QueuedWork.waitToFinish();
    dropBackgroundWork();
    system.processEnded();
    resetMainThread();
    if (threadsStopped) {
      closeDatabases();
    }
    for (String cache : CACHES) {
      String[] parts = cache.split("#");
      Reflect.<Map<?, ?>>get(Reflect.type(parts[0]), parts[1]).clear();
    }
    Reflect.<Collection<?>>get(ViewRootImpl.class, "sConfigCallbacks").clear();
    Reflect.set(Reflect.type("android.app.ContextImpl"), "sSharedPrefsCache", null);
    Reflect.set(WindowManagerGlobal.class, "sDefaultWindowManager", null);
    Reflect.set(ResourcesManager.class, "sResourcesManager", null);
    // These shadows keep listeners in statics, and would call the dead ones from the next process.
    ShadowAccessibilityManager.reset();
    ShadowClipboardManager.reset();
    ShadowLocationManager.reset();
    ShadowSensorManager.reset();
    // Drops HttpURLConnection's pool, whose sockets and thread have ended.
    NetworkEventDispatcher.getInstance().dispatchNetworkConfigurationChange();
    Locale.setDefault(Locale.US);
  }

  /** The framework's own loopers and executors stay, and must not run what the ended process gave them. */
  @SuppressWarnings("deprecation") // Apps still use AsyncTask.
  private static void dropBackgroundWork() {
    for (Thread thread : Threads.ofApp()) {
      Looper looper = thread instanceof HandlerThread ? Reflect.get(thread, "mLooper") : null;
      if (looper != null) {
        dropMessages(looper.getQueue());
      }
    }
    Object serial = Reflect.get(AsyncTask.class, "SERIAL_EXECUTOR");
    Reflect.<Collection<?>>get(serial, "mTasks").clear();
    Reflect.set(serial, "mActive", null);
    Reflect.set(AsyncTask.class, "sBackupExecutor", null);
    Reflect.set(AppWidgetManager.class, "sUpdateExecutor", null);
  }

  private static void dropMessages(MessageQueue queue) {
    synchronized (queue) {
      Reflect.call(queue, "removeAllMessagesLocked");
      Reflect.<Collection<?>>get(queue, "mIdleHandlers").clear();
    }
  }

  /** Drops pending messages, what the app set on the thread, and thread-locals such as the choreographer and running animations. */
  private static void resetMainThread() {
    Looper looper = Looper.getMainLooper();
    dropMessages(looper.getQueue());
    looper.setMessageLogging(null);
    Reflect.set(looper, "mInLoop", false);
    Thread main = Thread.currentThread();
    main.setName("main");
    main.setPriority(Thread.NORM_PRIORITY);
    main.setUncaughtExceptionHandler(null);
    Reflect.set(main, "inheritableThreadLocals", null);
    Reflect.set(main, "threadLocals", null);
    Reflect.<ThreadLocal<Looper>>get(Looper.class, "sThreadLocal").set(looper);
  }

  /** An open transaction would lock the next process out. Not safe while a thread may be in SQLite. */
  private static void closeDatabases() {
    Map<SQLiteDatabase, ?> open = Reflect.get(SQLiteDatabase.class, "sActiveDatabases");
    for (SQLiteDatabase database : new ArrayList<>(open.keySet())) {
      Object pool = Reflect.get(database, "mConnectionPoolLocked");
      if (pool != null) {
        Map<?, ?> inUse = Reflect.get(pool, "mAcquiredConnections");
        inUse.keySet().forEach(connection -> Reflect.call(connection, "close"));
        inUse.clear();
        Reflect.call(database, "dispose", false);
      }
    }
    open.clear();
  }
}
