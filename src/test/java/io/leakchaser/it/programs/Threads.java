package io.leakchaser.it.programs;

import java.util.concurrent.locks.LockSupport;

/** Threads for the scenarios. */
final class Threads {
  private Threads() {}

  static Thread start(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  static void waitForEver() {
    while (true) {
      LockSupport.park();
    }
  }
}
