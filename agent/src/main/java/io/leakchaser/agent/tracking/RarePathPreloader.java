package io.leakchaser.agent.tracking;

import io.leakchaser.agent.report.TextReport;
import io.leakchaser.tracker.regions.ThreadState;
import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.run.Warnings;
import io.leakchaser.tracker.track.Asserted;
import io.leakchaser.tracker.track.Tracker;
import io.leakchaser.tracker.watch.HeapLevel;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs the hooks' rarely used code once, on a tracker of its own, to initialise its classes. The
 * application might first reach that code with no stack or heap left, and a class whose initialiser
 * fails stays unusable, even one of the JDK's.
 */
public final class RarePathPreloader implements Runnable {
  private final ThreadStates threads;
  private final Duration patience;
  private @Nullable Thread runner;
  private volatile boolean settled;

  public RarePathPreloader(ThreadStates threads, Duration patience) {
    this.threads = threads;
    this.patience = patience;
  }

  /**
   * The first callers wait for a thread of ours, since they may have next to no stack left.
   *
   * @throws OutOfMemoryError if the heap is too full for that code's first run
   */
  public void await() {
    if (!settled) {
      if (!HeapLevel.makeRoom()) {
        throw new OutOfMemoryError("the heap has next to nothing free");
      }
      ThreadStates.awaitEnd(runner(), patience);
      settled = true;
    }
  }

  private synchronized Thread runner() {
    if (runner == null) {
      runner = threads.start("LeakChaser preloader", this);
    }
    return runner;
  }

  @Override
  public void run() {
    Tracker tracker = new Tracker(new ThreadStates(), new Warnings(), armed -> {}, 1 << 20, true);
    ThreadState thread = new ThreadState();
    Object unnamed = tracker.regions().enterTransaction(thread, null, true, tracker);
    // The same name again, which asks whether the caller is recursive.
    tracker.regions().enterTransaction(thread, null, true, tracker);
    for (Asserted.Form form : Asserted.Form.values()) {
      tracker.assertions().add(thread, form, tracker, RarePathPreloader.class, null);
    }
    // Left open, so that the transaction is closed out of order.
    tracker.regions().enterShare(thread);
    tracker.regions().exit(thread, Objects.requireNonNull(unnamed));
    // The first warning is often that memory has run out.
    PrintStream nowhere =
        new PrintStream(OutputStream.nullOutputStream(), true, StandardCharsets.UTF_8);
    tracker.warnings().all().forEach(warning -> nowhere.println(TextReport.render(warning)));
    initialiseWhatStandardErrorNeeds();
  }

  private static void initialiseWhatStandardErrorNeeds() {
    try {
      Class.forName("jdk.internal.misc.Blocker");
    } catch (ClassNotFoundException e) {
      // This JDK is older than virtual threads, and prints without that class.
    }
  }
}
