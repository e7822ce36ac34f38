package io.leakchaser.it.programs;

/** Does to one of the agent's threads what the JVM does when a thread ends by an exception. */
public final class FailingThread {
  public static void main(String[] args) {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("LeakChaser watcher")) {
        thread.getUncaughtExceptionHandler().uncaughtException(thread, new Error("broken"));
      }
    }
  }
}
