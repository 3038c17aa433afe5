package droidagent.device.process;

import android.content.Intent;
import android.os.Handler;
import android.os.Looper;
import android.util.Log;
import droidagent.device.Gaps;
import droidagent.device.Logcat;
import droidagent.device.system.SystemServer;
import droidagent.device.time.Pacer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.robolectric.shadows.ShadowProcess;

/**
 * The app's process, started and ended many times within one JVM. Each life has a class loader of
 * its own. The main thread and its looper are kept, because the framework's singletons hold them.
 */
public final class AppProcess {
  /** The JVM gave up on its main thread, and a new JVM is needed. */
  private static final int EXIT_STUCK = 70;

  private static final long BOOT_SECONDS = 120;
  private static final long MAIN_STACK_BYTES = 16 << 20;

  private static AppProcess current;

  private final Path classes;
  private final Thread main;
  private final Pacer pacer;
  private final CompletableFuture<SystemServer> booted = new CompletableFuture<>();
  private List<Path> apks;
  private SystemServer system;
  private Handler handler;
  private int pid = 4000;

  /** Null while the app is not running. */
  private volatile AppClassLoader loader;

  private volatile boolean remainsToClear;

  public AppProcess(Path classes) {
    this.classes = classes;
    main = new Thread(new ThreadGroup("app"), this::runMainThread, "main", MAIN_STACK_BYTES);
    pacer = new Pacer(main, this::onHang);
  }

  public static AppProcess current() {
    return current;
  }

  /** Starts the main thread and the system's services, with the app installed but not running. The base APK comes first. */
  public SystemServer boot(List<Path> apks) throws InterruptedException, ExecutionException, TimeoutException {
    this.apks = apks;
    current = this;
    Thread.setDefaultUncaughtExceptionHandler(this::onUncaught);
    main.start();
    return booted.get(BOOT_SECONDS, TimeUnit.SECONDS);
  }

  public Pacer pacer() {
    return pacer;
  }

  public ClassLoader classLoader() {
    ClassLoader alive = loader;
    if (alive == null) {
      throw new ProcessEnded();
    }
    return alive;
  }

  /** As a tap on the app's icon: starts the process if need be, and brings its task to the front. */
  public void launch(Intent intent) throws IOException {
    pacer.advance(0);
    if (loader == null) {
      ShadowProcess.setPid(++pid);
      Logcat.write(Log.INFO, "ActivityManager", "Start proc " + pid + ":" + system.app().packageName());
      loader = new AppClassLoader(classes.toUri().toURL(), apks.get(0).toUri().toURL());
      handler.post(() -> ApplicationBinder.bind(system));
    }
    handler.post(() -> system.activities().launch(intent));
  }

  public void stop() {
    end();
    pacer.advance(0);
  }

  /** The app ends its own process. Never returns. */
  public void exit(int status) {
    Logcat.write(Log.INFO, "ActivityManager", "Process " + pid + " exited with status " + status);
    end();
    throw new ProcessEnded();
  }

  /**
   * Runs the work between two of the app's messages. An unchecked exception is the app's crash, as
   * it is when an accessibility query meets one on a phone; the caller then gets {@code ifEnded}.
   */
  public <T> T callOnMainThread(Callable<T> work, Supplier<Exception> ifEnded) throws Exception {
    CompletableFuture<T> result = new CompletableFuture<>();
    handler.post(
        () -> {
          try {
            result.complete(work.call());
          } catch (RuntimeException crash) {
            throw crash;
          } catch (Exception refusal) {
            result.completeExceptionally(refusal);
          }
        });
    pacer.advance(0);
    if (!result.isDone()) {
      throw ifEnded.get();
    }
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw (Exception) e.getCause();
    }
  }

  @SuppressWarnings("deprecation") // Deprecated for apps only.
  private void runMainThread() {
    try {
      Looper.prepareMainLooper();
      handler = Handler.createAsync(Looper.getMainLooper());
      system = new SystemServer(apks);
      booted.complete(system);
    } catch (Throwable failure) {
      booted.completeExceptionally(failure);
      return;
    }
    while (true) {
      try {
        if (remainsToClear) {
          remainsToClear = false;
          ProcessRemains.clear(system, pacer.appThreads());
        }
        Looper.loop();
      } catch (Throwable failure) {
        onUncaught(main, failure);
      }
    }
  }

  private void onUncaught(Thread thread, Throwable failure) {
    if (Failures.comesFromEndedProcess(failure)) {
      return;
    }
    if (loader != null) {
      Failures.log(system.app().packageName(), thread, failure);
      end();
    } else {
      Log.w("ActivityManager", "after the process had ended", failure);
    }
  }

  private void onHang(Duration waited) {
    Throwable where = new IllegalStateException("the main thread did not answer for " + waited.toSeconds() + " s");
    where.setStackTrace(main.getStackTrace());
    Gaps.fatal("the app's main thread hung", where);
    // Whatever it waits for or holds, only a new JVM is sure to be rid of it.
    Runtime.getRuntime().halt(EXIT_STUCK);
  }

  private synchronized void end() {
    AppClassLoader ending = loader;
    if (ending == null) {
      return;
    }
    loader = null;
    ending.endLife();
    remainsToClear = true;
    handler.postAtFrontOfQueue(
        () -> {
          throw new ProcessEnded();
        });
    pacer.appThreads().forEach(Thread::interrupt);
  }
}
