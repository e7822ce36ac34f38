package io.leakchaser.agent.tracking;

import io.leakchaser.hook.LeakChaserHook;
import io.leakchaser.instrumentation.Instrumenter;
import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.run.Warnings;
import io.leakchaser.tracker.track.HookGate;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Puts the allocation hooks in when they are first armed. The callers wait for a thread of ours,
 * since they may have too little stack left to rewrite a class.
 */
public final class HookSwitch implements HookGate.Switch, Runnable {
  private static final String THREAD_NAME = "LeakChaser hooks";

  private final Instrumenter instrumenter;
  private final ThreadStates threads;
  private final Warnings warnings;
  private final RarePathPreloader rarePaths;
  private final Duration patience;
  private @Nullable Thread installer;
  private volatile boolean settled;

  public HookSwitch(
      Instrumenter instrumenter,
      ThreadStates threads,
      Warnings warnings,
      RarePathPreloader rarePaths,
      Duration patience) {
    this.rarePaths = rarePaths;
    this.instrumenter = instrumenter;
    this.threads = threads;
    this.warnings = warnings;
    this.patience = patience;
  }

  @Override
  public void set(boolean armed) {
    if (armed && !settled) {
      await(installer());
      settled = true;
    }
    LeakChaserHook.armed = armed;
  }

  @Override
  public void hookConstructors(Class<?> type) {
    // No lambda: linking one fails at the edge of the stack, and then fails for good.
    Runnable work =
        new Runnable() {
          @Override
          public void run() {
            instrumenter.hookConstructors(type);
          }
        };
    await(threads.start(THREAD_NAME, work));
  }

  private synchronized Thread installer() {
    if (installer == null) {
      installer = threads.start(THREAD_NAME, this);
    }
    return installer;
  }

  @Override
  public void run() {
    try {
      instrumenter.hookAllocations();
    } catch (RuntimeException | Error e) {
      warnings.add("rewrite-failed", "The allocation hooks could not all be put in: " + e);
    }
    // The application is waiting anyway, and may fill the heap as soon as it goes on.
    rarePaths.await();
  }

  /** Not for ever: the caller may hold a class loader's lock, which rewriting may need. */
  private void await(Thread thread) {
    if (!ThreadStates.awaitEnd(thread, patience)) {
      warnings.add(
          "hook-skipped",
          "The allocation hooks were not in within the timeout, so some of what the application"
              + " created just then is not tracked.");
    }
  }
}
