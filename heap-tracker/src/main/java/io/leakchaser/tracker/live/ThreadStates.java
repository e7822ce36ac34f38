package io.leakchaser.tracker.live;

/** Each thread's state. ThreadLocal has no hooks, so asking for it cannot re-enter the tracker. */
public final class ThreadStates extends ThreadLocal<ThreadState> {
  @Override
  protected ThreadState initialValue() {
    return new ThreadState();
  }

  /** Starts a daemon thread whose allocations are never tracked. */
  public Thread start(String name, Runnable work) {
    Runnable untracked =
        () -> {
          get().enter();
          work.run();
        };
    // It must keep neither the starter's inheritable thread-locals nor its class loader.
    Thread thread = new Thread(null, untracked, name, 0, false);
    thread.setContextClassLoader(ThreadStates.class.getClassLoader());
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
