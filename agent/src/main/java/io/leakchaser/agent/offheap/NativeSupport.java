package io.leakchaser.agent.offheap;

import io.leakchaser.agent.options.Options;
import io.leakchaser.tracker.live.Tracker;
import java.lang.instrument.Instrumentation;

/** The parts behind the options native, models and peers. It is loaded only if one is given. */
public final class NativeSupport implements AutoCloseable {
  private NativeSupport() {}

  /** Must come before the instrumenter is installed, so that models' bodies get its hooks too. */
  public static NativeSupport start(
      Options options, Instrumentation instrumentation, Tracker tracker) {
    return new NativeSupport();
  }

  @Override
  public void close() {}
}
