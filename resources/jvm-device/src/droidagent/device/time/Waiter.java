package droidagent.device.time;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A thread's wait in virtual time: a looper with nothing due, or a sleep. */
public final class Waiter {
  static final long NEVER = Long.MAX_VALUE;

  private static final Map<Thread, Waiter> WAITING = new ConcurrentHashMap<>();
  private static final AtomicLong WAKES = new AtomicLong();
  private static final AtomicLong ENDED = new AtomicLong();
  private static volatile Thread observer;

  private final boolean looper;
  private volatile Thread thread;
  private volatile boolean woken;
  private volatile long deadline;

  private Waiter(boolean looper) {
    this.looper = looper;
  }

  public static Waiter forLooper() {
    return new Waiter(true);
  }

  public static void sleep(long millis) throws InterruptedException {
    if (millis < 0) {
      throw new IllegalArgumentException("millis < 0: " + millis);
    }
    new Waiter(false).await(millis);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  /** Returns when woken or after the timeout, of which a negative one means never. */
  public void await(long timeoutMillis) {
    thread = Thread.currentThread();
    long now = VirtualClock.peek();
    deadline = timeoutMillis < 0 || timeoutMillis > NEVER - now ? NEVER : now + timeoutMillis;
    // A looper takes no notice of interrupts, but its thread keeps the flag.
    boolean interrupted = looper && Thread.interrupted();
    WAITING.put(thread, this);
    LockSupport.unpark(observer);
    while (isAsleep()) {
      LockSupport.park(this);
      interrupted |= looper && Thread.interrupted();
    }
    ENDED.incrementAndGet();
    WAITING.remove(thread);
    woken = false;
    if (interrupted) {
      thread.interrupt();
    }
  }

  public void wake() {
    woken = true;
    WAKES.incrementAndGet();
    LockSupport.unpark(thread);
  }

  boolean isAsleep() {
    return !woken && VirtualClock.peek() < deadline && (looper || !thread.isInterrupted());
  }

  boolean isLooper() {
    return looper;
  }

  /** The wait that the thread is in, or null. */
  static Waiter of(Thread thread) {
    return WAITING.get(thread);
  }

  /** Changes whenever one thread gives another work. */
  static long wakeCount() {
    return WAKES.get();
  }

  /** Changes whenever a thread goes back to work. */
  static long endedCount() {
    return ENDED.get();
  }

  /** Has the calling thread unparked whenever a wait begins. */
  static void observe() {
    observer = Thread.currentThread();
  }

  static long nextDeadline() {
    long next = NEVER;
    for (Waiter waiter : WAITING.values()) {
      next = Math.min(next, waiter.deadline);
    }
    return next;
  }

  static void wakeThoseDue() {
    for (Waiter waiter : WAITING.values()) {
      if (!waiter.isAsleep()) {
        LockSupport.unpark(waiter.thread);
      }
    }
  }
}
