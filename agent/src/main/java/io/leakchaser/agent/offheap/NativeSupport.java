package io.leakchaser.agent.offheap;

import io.leakchaser.agent.jvm.JdkAccess;
import io.leakchaser.agent.options.Options;
import io.leakchaser.tracker.live.Tracker;
import java.io.IOException;
import java.lang.instrument.Instrumentation;

/**
 * The way into the options native, models and peers. It is loaded only if one is given, and defines
 * their hook, which has to exist before any class that names it.
 */
public final class NativeSupport implements AutoCloseable {
  private static final String HOOK = "java.lang.LeakChaserNativeHook";

  private final NativeWatch watch;

  private NativeSupport(NativeWatch watch) {
    this.watch = watch;
  }

  /** Must come before the instrumenter is installed, so that models' bodies get its hooks too. */
  public static NativeSupport start(
      Options options, Instrumentation instrumentation, JdkAccess jdk, Tracker tracker) {
    try {
      jdk.defineInJavaBase(HOOK);
      jdk.open(Object.class.getModule(), "jdk.internal.misc");
      NativeWatch watch = new NativeWatch(options, instrumentation, tracker);
      watch.start();
      return new NativeSupport(watch);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("cannot watch what lies beyond the heap: " + e, e);
    }
  }

  @Override
  public void close() {
    watch.stop();
  }
}
