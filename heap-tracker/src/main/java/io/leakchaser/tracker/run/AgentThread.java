package io.leakchaser.tracker.run;

/**
 * A daemon thread of the agent, which stays out of the application's way. In a snapshot, this class
 * tells the agent's threads from the application's.
 */
public final class AgentThread extends Thread implements Thread.UncaughtExceptionHandler {
  private final Warnings failures;

  public AgentThread(String name, Runnable work, Warnings failures) {
    // It must keep neither the starter's inheritable thread-locals nor its class loader.
    super(rootGroup(), work, name, 0, false);
    this.failures = failures;
    setContextClassLoader(AgentThread.class.getClassLoader());
    // The application's default handler may end the JVM.
    setUncaughtExceptionHandler(this);
    setDaemon(true);
  }

  @Override
  public void uncaughtException(Thread failed, Throwable cause) {
    // A warning needs memory, and the application has an error of its own to show for that.
    if (!(cause instanceof OutOfMemoryError)) {
      failures.add("internal-error", "The thread '" + failed.getName() + "' has failed: " + cause);
    }
  }

  /** In the application's group it would change activeCount(), and be interrupted with the rest. */
  private static ThreadGroup rootGroup() {
    ThreadGroup root = currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    return root;
  }
}
