package io.leakchaser.agent.offheap;

import io.leakchaser.agent.options.Options;
import io.leakchaser.tracker.live.Tracker;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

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
      Options options, Instrumentation instrumentation, Tracker tracker) {
    try {
      defineHook();
      Set<Module> us = Set.of(NativeSupport.class.getModule());
      Map<String, Set<Module>> opens = Map.of("jdk.internal.misc", us);
      instrumentation.redefineModule(
          Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
      NativeWatch watch = new NativeWatch(options, instrumentation, tracker);
      watch.start();
      return new NativeSupport(watch);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("cannot watch what lies beyond the heap: " + e, e);
    }
  }

  private static void defineHook() throws IOException, IllegalAccessException {
    if (Class.forName(Object.class.getModule(), HOOK) == null) {
      try (InputStream in =
          NativeSupport.class.getResourceAsStream("/" + HOOK.replace('.', '/') + ".class")) {
        MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
            .defineClass(Objects.requireNonNull(in, HOOK).readAllBytes());
      }
    }
  }

  @Override
  public void close() {
    watch.stop();
  }
}
