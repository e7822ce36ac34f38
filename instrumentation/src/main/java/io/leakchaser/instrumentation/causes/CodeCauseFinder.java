package io.leakchaser.instrumentation.causes;

import io.leakchaser.tracker.code.CauseFinder;
import io.leakchaser.tracker.code.Inquiry;
import io.leakchaser.tracker.code.LivePath;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Opens inquiries in this JVM. The class LeakChaserCounters must be defined before the first. */
public final class CodeCauseFinder implements CauseFinder {
  private final Instrumentation instrumentation;
  private final Supplier<Stream<Class<?>>> loadedClasses;
  private final LongSupplier nanoTime;

  public CodeCauseFinder(
      Instrumentation instrumentation,
      Supplier<Stream<Class<?>>> loadedClasses,
      LongSupplier nanoTime) {
    this.instrumentation = instrumentation;
    this.loadedClasses = loadedClasses;
    this.nanoTime = nanoTime;
  }

  @Override
  public Inquiry open(LivePath path, Duration patience) {
    return new CountedInquiry(path, instrumentation, loadedClasses, nanoTime, patience);
  }
}
