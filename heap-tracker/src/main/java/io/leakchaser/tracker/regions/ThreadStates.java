package io.leakchaser.tracker.regions;

import io.leakchaser.tracker.run.AgentThread;
import io.leakchaser.tracker.run.Warnings;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Each thread's state. ThreadLocal has no hooks, so asking for it cannot re-enter the tracker. */
public final class ThreadStates {
  @SuppressWarnings("ThreadLocalUsage") // There is one for each agent, and it must go with it.
  private final ThreadLocal<ThreadState> states =
      new ThreadLocal<>() {
        @Override
        protected ThreadState initialValue() {
          return new ThreadState();
        }
      };

  private Warnings failures = new Warnings();

  /** To be called before the first thread is started. */
  public void reportFailuresTo(Warnings warnings) {
    failures = warnings;
  }

  public ThreadState get() {
    return states.get();
  }

  /** For the native library, which reads it without calling a method. */
  public ThreadLocal<?> variable() {
    return states;
  }

  /** Forgets the current thread. */
  public void remove() {
    states.remove();
  }

  /** Starts a daemon thread whose allocations are never tracked. */
  public Thread start(String name, Runnable work) {
    // No lambda, as a hook may start a thread.
    Runnable untracked =
        new Runnable() {
          @Override
          public void run() {
            get().enter();
            work.run();
          }
        };
    Thread thread = new AgentThread(name, untracked, failures);
    thread.start();
    return thread;
  }

  /**
   * Returns whether the thread ended within the limit. An interrupt is the application's business,
   * so it is kept for later.
   */
  public static boolean awaitEnd(Thread thread, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    boolean interrupted = false;
    while (thread.isAlive() && deadline - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return !thread.isAlive();
  }
}
