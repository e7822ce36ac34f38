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

  /** Mixes the threads up, and unmounts a virtual one. No result depends on it. */
  @SuppressWarnings("ThreadPriorityCheck")
  static void giveWay() {
    Thread.yield();
  }

  static void waitForEver() {
    while (true) {
      LockSupport.park();
    }
  }
}
