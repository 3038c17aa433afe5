package droidagent.device.jdk;

import android.os.HandlerThread;
import android.os.Looper;
import droidagent.device.clock.Threads;
import droidagent.device.jvm.ProcessLocal;
import droidagent.device.jvm.Reflect;
import droidagent.device.jvm.Stacks;
import java.lang.reflect.Constructor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** The threads that the JDK and the framework keep in statics, which would otherwise be lost with the first process. */
final class SharedThreads {
  private static final ProcessLocal<ForkJoinPool> COMMON_POOL = new ProcessLocal<>(SharedThreads::newCommonPool);
  private static final ProcessLocal<ScheduledThreadPoolExecutor> DELAYER = new ProcessLocal<>(() -> new ScheduledThreadPoolExecutor(1));

  /** Each of its instances has a thread. */
  private static final String INTENT_SERVICE = "android.app.IntentService";

  private SharedThreads() {}

  /** Each process has its own common pool, and its own executor for the delays of {@code CompletableFuture}. */
  static Object inPlaceOf(Object executor) {
    if (executor instanceof ForkJoinPool) {
      // CompletableFuture keeps the pool of whichever thread first used it.
      return Threads.isAppThread() ? COMMON_POOL.get() : Reflect.get(ForkJoinPool.class, "common");
    }
    return executor instanceof ScheduledThreadPoolExecutor && Threads.isAppThread() ? DELAYER.get() : executor;
  }

  private static ForkJoinPool newCommonPool() {
    try {
      Constructor<ForkJoinPool> forCommonPool = ForkJoinPool.class.getDeclaredConstructor(byte.class);
      forCommonPool.setAccessible(true);
      return forCommonPool.newInstance((byte) 0);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("ForkJoinPool's constructor for the common pool", e);
    }
  }

  /** A looper that the framework starts for itself, such as the one that writes preferences, serves every process. */
  static void onStart(Thread thread) {
    if (thread instanceof HandlerThread) {
      StackTraceElement starter = Stacks.caller(new Throwable().getStackTrace());
      if (starter != null && !Stacks.isApp(starter) && !starter.getClassName().equals(INTENT_SERVICE)) {
        Threads.keepAcrossProcesses(thread);
        thread.setUncaughtExceptionHandler(SharedThreads::reportAndLoopAgain);
      }
    }
  }

  /** An exception on such a thread ends the app's process, and the next process still needs the looper. */
  private static void reportAndLoopAgain(Thread thread, Throwable first) {
    Throwable failure = first;
    while (true) {
      Thread.getDefaultUncaughtExceptionHandler().uncaughtException(thread, failure);
      Looper looper = Looper.myLooper();
      if (looper == null) {
        return;
      }
      Reflect.set(looper, "mInLoop", false);
      try {
        Looper.loop();
        return;
      } catch (Throwable next) {
        failure = next;
      }
    }
  }
}
