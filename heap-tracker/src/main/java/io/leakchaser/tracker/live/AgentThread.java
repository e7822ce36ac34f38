package io.leakchaser.tracker.live;

/**
 * A daemon thread of the agent, which stays out of the application's way. In a snapshot, this class
 * tells the agent's threads from the application's.
 */
final class AgentThread extends Thread {
  AgentThread(String name, Runnable work) {
    // It must keep neither the starter's inheritable thread-locals nor its class loader.
    super(rootGroup(), work, name, 0, false);
    setContextClassLoader(AgentThread.class.getClassLoader());
    // The application's default handler may end the JVM.
    setUncaughtExceptionHandler((failed, e) -> {});
    setDaemon(true);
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
