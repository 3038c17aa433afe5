package droidagent.device.time;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Moves the virtual clock from one deadline to the next, each time the app's threads have come to rest. */
public final class Pacer {
  /** A background thread that works for longer than this is no longer waited for. */
  private static final Duration BACKGROUND_PATIENCE = Duration.ofSeconds(3);

  /** Android's own limit for input, applied to a main thread that waits while nothing else runs. */
  private static final Duration BLOCKED_PATIENCE = Duration.ofSeconds(5);

  /** Far more than a phone allows, since the first run through any code here is slow. */
  private static final Duration WORKING_PATIENCE = Duration.ofSeconds(25);

  /** An app that keeps every frame busy gets the rest of its time in one jump. */
  private static final Duration STEPPING_PATIENCE = Duration.ofSeconds(2);

  private static final long POLL_NANOS = 200_000;

  private final Thread main;
  private final Consumer<Duration> onHang;
  private final Set<Thread> restless = Collections.newSetFromMap(new WeakHashMap<>());
  private long endedAtLastRest = -1;

  /** What the background threads are doing. */
  private enum Background {
    WORKING,
    /** Waiting outside virtual time, where a wake-up shows only once the thread has been scheduled. */
    PARKED,
    ASLEEP
  }

  /** The app's threads are those in the group of its main thread. */
  public Pacer(Thread main, Consumer<Duration> onHang) {
    this.main = main;
    this.onHang = onHang;
  }

  /** Lets the app do all that falls due within this much virtual time. */
  public void advance(long millis) {
    Waiter.observe();
    Frames.hurry();
    long end = VirtualClock.peek() + millis;
    awaitRest();
    long stepUntil = System.nanoTime() + STEPPING_PATIENCE.toNanos();
    while (VirtualClock.peek() < end) {
      VirtualClock.moveTo(System.nanoTime() < stepUntil ? Math.min(Waiter.nextDeadline(), end) : end);
      awaitRest();
    }
  }

  /** Moves the clock in one step, so that what repeats within this time happens only once. */
  public void jump(long millis) {
    advance(0);
    VirtualClock.moveTo(VirtualClock.peek() + millis);
    awaitRest();
  }

  public List<Thread> appThreads() {
    ThreadGroup group = main.getThreadGroup();
    Thread[] threads = new Thread[group.activeCount() * 2 + 8];
    return Arrays.asList(threads).subList(0, group.enumerate(threads));
  }

  /** Whether the thread is doing nothing, and so is surely outside native code. */
  public static boolean isResting(Thread thread) {
    Waiter waiter = Waiter.of(thread);
    if (waiter != null) {
      return waiter.isAsleep();
    }
    // One that waits for a lock rests too: the lock's holder may be asleep until the clock moves.
    return thread.getState() != Thread.State.RUNNABLE;
  }

  private void awaitRest() {
    long began = System.nanoTime();
    long lastWork = began;
    boolean confirming = false;
    while (true) {
      long now = System.nanoTime();
      long wakes = Waiter.wakeCount();
      Waiter mainWait = Waiter.of(main);
      boolean mainIdle = mainWait != null && mainWait.isLooper() && mainWait.isAsleep();
      Background background = background(mainIdle && now - began > BACKGROUND_PATIENCE.toNanos());
      if (mainIdle && background != Background.WORKING && wakes == Waiter.wakeCount()) {
        long ended = Waiter.endedCount();
        // If no thread has worked since the last rest, none can have woken a parked one.
        if (confirming || background == Background.ASLEEP || ended == endedAtLastRest) {
          endedAtLastRest = ended;
          return;
        }
        confirming = true;
      } else {
        confirming = false;
        endedAtLastRest = -1;
        if (background == Background.WORKING || !isResting(main)) {
          lastWork = now;
        } else if (!mainIdle && Waiter.nextDeadline() != Waiter.NEVER) {
          // The main thread sleeps, or waits for a thread that does.
          VirtualClock.moveTo(Math.min(Waiter.nextDeadline(), VirtualClock.peek() + 1000));
        }
        if (now - lastWork > BLOCKED_PATIENCE.toNanos() || now - began > WORKING_PATIENCE.toNanos()) {
          onHang.accept(Duration.ofNanos(now - began));
          return;
        }
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  private Background background(boolean outOfPatience) {
    Background all = Background.ASLEEP;
    for (Thread thread : appThreads()) {
      if (thread == main) {
        continue;
      }
      if (isResting(thread)) {
        restless.remove(thread);
        if (all == Background.ASLEEP && Waiter.of(thread) == null) {
          all = Background.PARKED;
        }
      } else if (outOfPatience) {
        restless.add(thread);
      } else if (!restless.contains(thread)) {
        all = Background.WORKING;
      }
    }
    return all;
  }
}
