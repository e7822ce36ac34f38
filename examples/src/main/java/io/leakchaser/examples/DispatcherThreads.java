package io.leakchaser.examples;

import io.leakchaser.Transaction;
import java.util.concurrent.CountDownLatch;

/**
 * After the Mckoi case: closing a database leaves its dispatcher thread waiting, and the thread
 * keeps the database.
 */
public final class DispatcherThreads {
  private DispatcherThreads() {}

  public static void main(String[] args) throws InterruptedException {
    boolean fixed = Arguments.isFixed(args);
    for (int i = 0; i < 400; i++) {
      useDatabase(fixed);
    }
  }

  @Transaction
  private static void useDatabase(boolean fixed) throws InterruptedException {
    Database database = new Database();
    Thread dispatcher = database.startDispatcher();
    database.pages[0] = 1;
    if (fixed) {
      database.disposed.countDown();
      dispatcher.join();
    }
  }

  static final class Database {
    final byte[] pages = new byte[16_384];
    final CountDownLatch disposed = new CountDownLatch(1);

    Thread startDispatcher() {
      Thread dispatcher = new Thread(this::dispatch, "dispatcher");
      dispatcher.setDaemon(true);
      dispatcher.start();
      return dispatcher;
    }

    private void dispatch() {
      try {
        disposed.await();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
