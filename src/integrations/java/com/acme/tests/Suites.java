package com.acme.tests;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.net.httpserver.HttpServer;
import io.leakchaser.LeakChaser;
import io.leakchaser.Region;
import io.leakchaser.Transaction;
import io.leakchaser.junit.LeakTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.TestMethodOrder;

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

  /** Each session is in a field of the test too, by a shorter path than the pool's. */
  public static class Remembering {
    private final Pool pool = new Pool();
    final List<Session> opened = new ArrayList<>();
    Session last;

    @LeakTest
    void closes() {
      last = pool.open();
      opened.add(last);
      pool.close(last);
    }

    @LeakTest
    void forgetsWhatIsInAField() {
      last = pool.open();
    }

    @LeakTest
    void forgetsWhatIsInAList() {
      opened.add(pool.open());
    }

    @org.junit.jupiter.api.Nested
    class Inside {
      @LeakTest
      void forgetsWhatIsInAnOuterField() {
        last = pool.open();
      }
    }
  }

  public static class Brief {
    private final Pool pool = new Pool();

    @LeakTest(repeat = 3)
    void isTooShortToTell() {
      pool.open();
    }

    @LeakTest(repeat = 6)
    void leaksMany() {
      for (int i = 0; i < 10; i++) {
        pool.open();
      }
    }

    @LeakTest(repeat = 24)
    void leaksOne() {
      pool.open();
    }

    @LeakTest(repeat = 6)
    void staysHealthy() {
      pool.close(pool.open());
    }
  }

  /** The code under test opens transactions of its own, as a controller does. */
  static final class Desk {
    final Pool pool = new Pool();
    private int visits;

    @Transaction
    void serve(int forgetEvery) {
      Session session = pool.open();
      if (forgetEvery == 0 || ++visits % forgetEvery != 0) {
        pool.close(session);
      }
    }
  }

  @TestMethodOrder(MethodOrderer.MethodName.class)
  public static class Nested {
    static final Desk desk = new Desk();
    static final Desk lazy = new Desk();

    @LeakTest(repeat = 100_000)
    void aHealthyTestHeatsTheSites() {
      desk.serve(0);
    }

    @LeakTest(repeat = 2_000)
    void forgetsRarely() {
      desk.serve(20);
    }

    @LeakTest
    void forgetsOnce() {
      desk.serve(1);
    }

    @LeakTest(repeat = 2_000)
    void isHealthyAfterThoseThatLeaked() {
      desk.serve(0);
    }

    /** JDK 17 generates a class for the sixteenth reflective call. */
    @LeakTest(warmup = 15)
    void keepsOnlyWhileWarmingUp() {
      lazy.serve(lazy.pool.sessions.size() < 15 ? 1 : 0);
    }
  }

  /** The work is done on a server's thread, while a timer leaks whatever the tests do. */
  public static class OverHttp {
    static final Desk desk = new Desk();
    static final Desk timersDesk = new Desk();
    static final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    static HttpServer server;

    @BeforeAll
    static void start() throws IOException {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      server.createContext(
          "/",
          exchange -> {
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
            // After the answer, so the test has to wait for it.
            open(exchange.getRequestURI().getPath());
          });
      server.start();
      var unused = timer.scheduleWithFixedDelay(() -> timersDesk.serve(1), 0, 1, MILLISECONDS);
    }

    static void open(String path) {
      Session session = desk.pool.open();
      if (path.equals("/closes")) {
        desk.pool.close(session);
      }
    }

    @AfterAll
    static void stop() {
      server.stop(0);
      timer.shutdownNow();
    }

    /** The client and the server keep the connection for the next request. */
    static void get(String path) throws IOException {
      try (Region connection = LeakChaser.share()) {
        URI.create("http://127.0.0.1:" + server.getAddress().getPort() + path)
            .toURL()
            .openConnection(Proxy.NO_PROXY)
            .getInputStream()
            .close();
      }
    }

    @LeakTest(repeat = 1_000, warmup = 10)
    void closesEveryTime() throws IOException {
      get("/closes");
    }

    @LeakTest(repeat = 1_000, warmup = 10)
    void pilesUp() throws IOException {
      get("/forgets");
    }

    @LeakTest
    void forgetsOnce() throws IOException {
      get("/forgets");
    }
  }

  @TestMethodOrder(MethodOrderer.MethodName.class)
  public static class Overflow {
    final Pool pool = new Pool();

    @LeakTest
    void floods() {
      for (int i = 0; i < 100_000; i++) {
        pool.open();
      }
    }

    @LeakTest
    void isClean() {
      pool.close(pool.open());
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

  /** The agent that was given options is gone before the first test. */
  public static class Stopped {
    @BeforeAll
    static void stopTheAgent() throws IOException, InterruptedException {
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      String pid = Long.toString(ProcessHandle.current().pid());
      new ProcessBuilder(java, "-jar", System.getProperty("agent"), "stop", pid).start().waitFor();
    }

    @LeakTest
    void isClean() {}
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

  /** The leak of {@link Existing}, at its pace and above it. */
  public static class Known {
    private final Pool pool = new Pool();

    @LeakTest(repeat = 1_000)
    void asBefore() {
      pool.open();
    }

    @LeakTest(repeat = 1_000)
    void faster() {
      for (int i = 0; i < 5; i++) {
        pool.open();
      }
    }
  }
}
