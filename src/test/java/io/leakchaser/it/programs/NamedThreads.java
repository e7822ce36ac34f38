package io.leakchaser.it.programs;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.leakchaser.LeakChaser;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Its threads are named after requests, and hold much. It checks, and then dumps its heap. */
public final class NamedThreads {
  public static final String SECRET = "s3cret";

  private static final int THREADS = 30;

  public static void main(String[] args) throws IOException, InterruptedException {
    CountDownLatch running = new CountDownLatch(THREADS);
    for (int i = 0; i < THREADS; i++) {
      new Worker(running).start();
    }
    running.await();
    System.out.println(LeakChaser.check());
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpHeap("threads.hprof", true);
  }

  static final class Worker extends Thread {
    final byte[] body = new byte[200_000];
    private final CountDownLatch running;

    Worker(CountDownLatch running) {
      super("GET /pay?token=" + SECRET);
      this.running = running;
      setDaemon(true);
    }

    @Override
    public void run() {
      LeakChaser.assertDies(body);
      running.countDown();
      while (!interrupted()) {
        LockSupport.park();
      }
    }
  }
}
