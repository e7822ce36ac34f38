package com.acme.work;

import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.util.concurrent.CountDownLatch;

/** Counts the calls of a program's handlers, and ends the program after the last. */
public final class Work {
  public static final int CALLS = 20;

  private static final CountDownLatch left = new CountDownLatch(CALLS);

  private Work() {}

  static void done() {
    left.countDown();
  }

  static void get(int port, String path) throws IOException {
    URI.create("http://127.0.0.1:" + port + path)
        .toURL()
        .openConnection(Proxy.NO_PROXY)
        .getInputStream()
        .close();
  }

  static void exitWhenDone() throws InterruptedException {
    left.await();
    System.exit(0);
  }
}
