package com.acme.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.leakchaser.LeakChaser;
import io.leakchaser.Region;
import io.leakchaser.junit.LeakTest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.RepeatedTest;

/** Tests as a user writes them, of which some leak. */
public final class Suites {
  private Suites() {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Session(byte[] token) {}

  static final class Pool {
    final List<Session> sessions = new ArrayList<>();

    synchronized Session open() {
      Session session = new Session(new byte[100]);
      sessions.add(session);
      return session;
    }

    synchronized void close(Session session) {
      sessions.remove(session);
    }
  }

  public static class Single {
    private final Pool pool = new Pool();
    Session last;

    @LeakTest
    void closes() {
      pool.close(pool.open());
      assertEquals(List.of(), pool.sessions);
    }

    @LeakTest
    void forgetsToClose() {
      pool.open();
    }

    @LeakTest
    void keepsInItsOwnField() {
      last = new Session(new byte[1]);
    }

    @LeakTest
    void shares() {
      LeakChaser.share(pool::open);
    }

    @LeakTest(repeat = 2_000)
    void closesEveryTime() {
      pool.close(pool.open());
    }

    @LeakTest(repeat = 2_000)
    void pilesUp() {
      pool.open();
    }
  }

  /** The barrier has the leak happen while the other test's transaction is open. */
  public static class Parallel {
    static final Pool pool = new Pool();
    static final CyclicBarrier both = new CyclicBarrier(2);

    static void meet() throws Exception {
      try (Region barriersOwnState = LeakChaser.share()) {
        both.await(1, TimeUnit.MINUTES);
      }
    }

    @LeakTest
    void guilty() throws Exception {
      meet();
      pool.open();
      meet();
    }

    @LeakTest
    void innocent() throws Exception {
      meet();
      Session session = pool.open();
      meet();
      pool.close(session);
    }
  }

  public static class Existing {
    static final Pool pool = new Pool();

    @RepeatedTest(1_000)
    void opens() {
      Session session = pool.open();
      if (!Boolean.getBoolean("leak")) {
        pool.close(session);
      }
    }
  }
}
