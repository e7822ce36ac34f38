package io.leakchaser.tracker.live;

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

  public ThreadState get() {
    return states.get();
  }

  /** Forgets the current thread. */
  public void remove() {
    states.remove();
  }

  /** Starts a daemon thread whose allocations are never tracked. */
  public Thread start(String name, Runnable work) {
    Runnable untracked =
        () -> {
          get().enter();
          work.run();
        };
    // In the application's group it would change activeCount(), and be interrupted with the rest.
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    // It must keep neither the starter's inheritable thread-locals nor its class loader.
    Thread thread = new Thread(root, untracked, name, 0, false);
    // The application's default handler may end the JVM.
    thread.setUncaughtExceptionHandler((failed, e) -> {});
    thread.setContextClassLoader(ThreadStates.class.getClassLoader());
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
