package io.leakchaser.hook;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Receives the calls that {@link LeakChaserHook} passes on. This class ignores it all, and stands
 * in while no agent runs. A listener must not throw.
 */
public class LeakChaserListener {
  public boolean isActive() {
    return false;
  }

  public void allocated(Object object, int site) {}

  /** A long array or string. */
  public void allocatedLong(Object array, int length, int site) {}

  /** An instance of a class that an assertion waits for. Its site may report it too. */
  public void constructed(Object object) {}

  public void threadCreated(Thread thread) {}

  public void classDefined(Class<?> type) {}

  public void enterLinkage() {}

  public void exitLinkage() {}

  /** Gives the name of the transaction that this thread is about to open through the API. */
  public void nameTransaction(String name) {}

  /** Returns a token for {@link #exitRegion}. A null name stands for the method calling the API. */
  public @Nullable Object enterTransaction(
      @Nullable String name, boolean check, @Nullable Object identifier) {
    return null;
  }

  /** Returns a token for {@link #exitRegion}. */
  public @Nullable Object enterShare() {
    return null;
  }

  public void exitRegion(Object token) {}

  public void assertDies(Object object, @Nullable String message) {}

  public void assertDiesBefore(Object first, Object second, @Nullable String message) {}

  public void assertDiesBeforeAlloc(Object object, Class<?> type, @Nullable String message) {}

  /** Makes hooks the sampler, as a test must see a few small objects among much garbage. */
  public void expectTests() {}

  /**
   * Begins the judged calls of a leak test on this thread. Returns the test's token, which is run
   * to end them.
   *
   * @param check whether every object counts, and not just growth
   * @param alone whether no other test runs meanwhile, so that other threads work for this one
   */
  public @Nullable Runnable beginTest(boolean check, boolean alone) {
    return null;
  }

  /**
   * Returns the tree of report.json, with the text report under "text". Given a test's token, it
   * judges only what that test caused.
   */
  public @Nullable Map<String, Object> check(@Nullable Object test) {
    return null;
  }

  public void used(Object object) {}

  /** The JVM shows no transformer the classes that it spins for lambdas, so they come this way. */
  public byte[] rewriteLambda(byte[] classFile) {
    return classFile;
  }

  /** The JVM is about to run the application's shutdown hooks. */
  public void exiting() {}
}
