package io.leakchaser.agent.tracking;

import io.leakchaser.agent.jvm.ClassList;
import io.leakchaser.agent.options.OptionException;
import io.leakchaser.agent.options.Options;
import io.leakchaser.instrumentation.Instrumenter;
import io.leakchaser.instrumentation.core.Monitor;
import io.leakchaser.instrumentation.probes.Coverage;
import io.leakchaser.instrumentation.regions.MethodPattern;
import io.leakchaser.tracker.explain.UseWatch;
import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.run.Stalls;
import io.leakchaser.tracker.run.StartUp;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.run.Warnings;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Connects the instrumenter to the tracker. */
public final class Rewriting implements Monitor, UseWatch.Probes, Supplier<List<Warning>> {
  /** Catching up lists every loaded class, so a program with many classes does it less often. */
  private static final int CLASSES_LISTED_PER_SECOND = 500;

  /**
   * To rewrite even one class, the JVM stops and visits all classes and their compiled code. This
   * is the processor time for each, with a margin.
   */
  private static final Duration PAUSE_PER_LOADED_CLASS = Duration.ofNanos(6_000);

  private final Instrumentation instrumentation;
  private final ThreadStates threads;
  private final Warnings warnings;
  private final Instrumenter instrumenter;
  private final Stalls stalls;
  private @Nullable StartUp startUp;
  private int classesListed;
  private int secondsSinceCatchUp;
  private int classesASecondAgo;
  private volatile boolean loadsClasses;

  public Rewriting(
      Options options, Instrumentation instrumentation, ThreadStates threads, Warnings warnings) {
    this.instrumentation = instrumentation;
    this.threads = threads;
    this.warnings = warnings;
    stalls = new Stalls(options.maxPause());
    instrumenter =
        new Instrumenter(
            instrumentation,
            patterns("transaction", options.transactions()),
            patterns("share", options.shares()),
            options.entryPoints(),
            this);
  }

  public Instrumenter instrumenter() {
    return instrumenter;
  }

  public Stalls stalls() {
    return stalls;
  }

  /** To be called before the instrumenter is installed. */
  public void reportClassesTo(StartUp listener) {
    startUp = listener;
  }

  @Override
  public void loading(String name, boolean ofJdk, int fileBytes) {
    if (startUp != null) {
      startUp.classLoaded(name, ofJdk, fileBytes);
    }
  }

  /** To be called about once a second, by one thread. */
  public void catchUpWhenDue() {
    loadsClasses = instrumenter.classesLoaded() != classesASecondAgo;
    classesASecondAgo = instrumenter.classesLoaded();
    if (++secondsSinceCatchUp >= instrumenter.classesLoaded() / CLASSES_LISTED_PER_SECOND) {
      secondsSinceCatchUp = 0;
      if (mayChange()) {
        long began = System.nanoTime();
        if (instrumenter.catchUp()) {
          stalled(began);
        }
      }
    }
  }

  private static List<MethodPattern> patterns(String option, List<String> texts) {
    List<MethodPattern> patterns = new ArrayList<>();
    for (String text : texts) {
      try {
        patterns.add(MethodPattern.parse(text));
      } catch (IllegalArgumentException e) {
        throw new OptionException("bad value for " + option + ": " + e.getMessage());
      }
    }
    return patterns;
  }

  /** A warning for each pattern that has matched nothing. */
  @Override
  public List<Warning> get() {
    return instrumenter.unmatched().stream()
        .map(
            pattern ->
                new Warning(
                    "unmatched-pattern", pattern + " has matched no method of a loaded class."))
        .toList();
  }

  @Override
  public boolean enter() {
    return threads.get().enter();
  }

  @Override
  public void exit() {
    threads.get().exit();
  }

  @Override
  public void warn(String code, String message) {
    warnings.add(code, message);
  }

  @Override
  public boolean mayChange() {
    // A program that keeps loading classes may need its dead loaders collected at any moment.
    return (!loadsClasses || ClassList.isSafeToList()) && predictedPauseNanos() <= stalls.allowed();
  }

  private long predictedPauseNanos() {
    if (classesListed == 0) {
      classesListed = instrumentation.getAllLoadedClasses().length - instrumenter.classesLoaded();
    }
    return stalls.onThisMachine(
        PAUSE_PER_LOADED_CLASS.toNanos() * (classesListed + instrumenter.classesLoaded()));
  }

  /** Most of a retransformation stops nobody, but the pause in it cannot be timed from here. */
  private void stalled(long began) {
    stalls.ended(Math.min(System.nanoTime() - began, predictedPauseNanos()));
  }

  @Override
  public void change(Runnable retransformation) {
    long began = System.nanoTime();
    retransformation.run();
    stalled(began);
  }

  @Override
  public Map<Class<?>, Boolean> putOn(Set<Class<?>> classes) {
    long began = System.nanoTime();
    Map<Class<?>, Boolean> seesEveryUse = new HashMap<>();
    instrumenter
        .probe(classes)
        .forEach(
            (type, coverage) -> {
              if (coverage != Coverage.NONE) {
                seesEveryUse.put(type, coverage == Coverage.ALL_USES);
              }
            });
    stalled(began);
    return seesEveryUse;
  }
}
