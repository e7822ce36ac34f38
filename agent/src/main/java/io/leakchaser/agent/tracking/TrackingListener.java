package io.leakchaser.agent.tracking;

import io.leakchaser.agent.report.ReportJson;
import io.leakchaser.hook.LeakChaserHook;
import io.leakchaser.hook.LeakChaserListener;
import io.leakchaser.instrumentation.Instrumenter;
import io.leakchaser.tracker.explain.UseWatch;
import io.leakchaser.tracker.regions.Regions;
import io.leakchaser.tracker.regions.ThreadState;
import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Warnings;
import io.leakchaser.tracker.track.Allocations;
import io.leakchaser.tracker.track.Asserted;
import io.leakchaser.tracker.track.AssertionRecorder;
import io.leakchaser.tracker.track.RareObjects;
import io.leakchaser.tracker.track.Tracker;
import java.lang.reflect.InvocationTargetException;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Passes the hook's calls to the tracker, and lets no failure of ours reach the application. */
public final class TrackingListener extends LeakChaserListener {
  /** What the application asks of the agent as a whole, by a call or by exiting. */
  public interface Requests {
    void expectTests();

    Runnable beginTest(boolean check, boolean alone);

    Report check(@Nullable Object test);

    void checkAtExit() throws ReflectiveOperationException;
  }

  private final Requests agent;
  private final ThreadStates threads;
  private final Allocations allocations;
  private final RareObjects rareObjects;
  private final Regions regions;
  private final AssertionRecorder assertions;
  private final UseWatch useWatch;
  private final Warnings warnings;
  private final LedgerLimiter room;
  private final Instrumenter instrumenter;
  private final RarePathPreloader rarePaths;

  /** Kept for the housekeeper, since a hook is no place to build a message. */
  private volatile @Nullable Throwable failure;

  /**
   * Let go after the check at exit. In a full heap, the classes that the check loads would
   * otherwise take the little memory that the application's shutdown hooks need.
   */
  @SuppressWarnings("UnusedVariable")
  private byte @Nullable [] reserve = new byte[256 << 10];

  public TrackingListener(
      Requests agent,
      Tracker tracker,
      UseWatch useWatch,
      LedgerLimiter room,
      Instrumenter instrumenter,
      RarePathPreloader rarePaths) {
    this.rarePaths = rarePaths;
    this.agent = agent;
    this.useWatch = useWatch;
    this.room = room;
    this.instrumenter = instrumenter;
    threads = tracker.threads();
    warnings = tracker.warnings();
    allocations = tracker.allocations();
    rareObjects = tracker.rareObjects();
    regions = tracker.regions();
    assertions = tracker.assertions();
  }

  public @Nullable Throwable takeFailure() {
    Throwable taken = failure;
    failure = null;
    // The JDK wraps an error that it meets inside its own reflection, as in a stack walk.
    while (taken instanceof InternalError || taken instanceof InvocationTargetException) {
      if (taken.getCause() == null) {
        break;
      }
      taken = taken.getCause();
    }
    if (taken instanceof StackOverflowError || taken instanceof OutOfMemoryError) {
      warnings.add(
          "hook-skipped",
          "The application ran out of "
              + (taken instanceof StackOverflowError ? "stack" : "memory")
              + ", and some of what it created or asserted just then is not tracked.");
    }
    return taken;
  }

  @Override
  public boolean isActive() {
    return true;
  }

  @Override
  public void allocated(Object object, int site) {
    try {
      allocations.allocated(object, site);
    } catch (Throwable e) {
      failure = e;
      LeakChaserHook.hasFailed = true;
    }
  }

  @Override
  public void allocatedLong(Object array, int length, int site) {
    try {
      allocations.allocatedLong(array, length, site);
    } catch (Throwable e) {
      failure = e;
    }
  }

  @Override
  public void constructed(Object object) {
    try {
      assertions.allocated(object);
    } catch (Throwable e) {
      failure = e;
    }
  }

  @Override
  public void threadCreated(Thread thread) {
    try {
      rareObjects.threadCreated(thread);
    } catch (Throwable e) {
      failure = e;
    }
  }

  @Override
  public void classDefined(Class<?> type) {
    try {
      rareObjects.classDefined(type);
    } catch (Throwable e) {
      failure = e;
    }
  }

  @Override
  public void enterLinkage() {
    try {
      threads.get().enterLinkage();
    } catch (Throwable e) {
      failure = e;
    }
  }

  @Override
  public void exitLinkage() {
    try {
      threads.get().exitLinkage();
    } catch (Throwable e) {
      failure = e;
    }
  }

  @Override
  public void nameTransaction(String name) {
    try {
      regions.nameNext(threads.get(), name);
    } catch (Throwable e) {
      failure = e;
    }
  }

  @Override
  public @Nullable Object enterTransaction(
      @Nullable String name, boolean check, @Nullable Object identifier) {
    try {
      ThreadState thread = threads.get();
      if (thread.enter()) {
        try {
          if (name == null) {
            rarePaths.await();
          }
          return regions.enterTransaction(thread, name, check, identifier);
        } finally {
          thread.exit();
        }
      }
    } catch (Throwable e) {
      failure = e;
      LeakChaserHook.hasFailed = true;
    }
    return null;
  }

  @Override
  public @Nullable Object enterShare() {
    try {
      ThreadState thread = threads.get();
      if (thread.enter()) {
        try {
          return regions.enterShare(thread);
        } finally {
          thread.exit();
        }
      }
    } catch (Throwable e) {
      failure = e;
      LeakChaserHook.hasFailed = true;
    }
    return null;
  }

  @Override
  public void exitRegion(Object token) {
    try {
      ThreadState thread = threads.get();
      if (thread.enter()) {
        try {
          if (regions.exit(thread, token)) {
            room.makeIfCrowded();
          }
        } finally {
          thread.exit();
        }
      }
    } catch (Throwable e) {
      failure = e;
      LeakChaserHook.hasFailed = true;
      Regions.abandon(token);
    }
  }

  @Override
  public void assertDies(Object object, @Nullable String message) {
    record(Asserted.Form.DIES, object, null, message);
  }

  @Override
  public void assertDiesBefore(Object first, Object second, @Nullable String message) {
    record(Asserted.Form.DIES_BEFORE, first, second, message);
  }

  @Override
  public void assertDiesBeforeAlloc(Object object, Class<?> type, @Nullable String message) {
    record(Asserted.Form.DIES_BEFORE_ALLOC, object, type, message);
  }

  private void record(
      Asserted.Form form, Object object, @Nullable Object other, @Nullable String message) {
    // No lambda: the first assertion may come at the edge of the stack, where linking one fails.
    try {
      ThreadState thread = threads.get();
      boolean entered = thread.enter();
      try {
        rarePaths.await();
        assertions.add(thread, form, object, other, message);
        room.makeIfCrowded();
      } finally {
        if (entered) {
          thread.exit();
        }
      }
    } catch (Throwable e) {
      failure = e;
    }
  }

  @Override
  public void expectTests() {
    untracked(
        () -> {
          agent.expectTests();
          return null;
        });
  }

  @Override
  public @Nullable Runnable beginTest(boolean check, boolean alone) {
    return untracked(() -> agent.beginTest(check, alone));
  }

  @Override
  public @Nullable Map<String, Object> check(@Nullable Object transaction) {
    return untracked(() -> ReportJson.tree(agent.check(transaction)));
  }

  @Override
  public void used(Object object) {
    try {
      useWatch.used(object);
    } catch (Throwable e) {
      failure = e;
    }
  }

  @Override
  public byte[] rewriteLambda(byte[] classFile) {
    try {
      return instrumenter.rewriteLambda(classFile);
    } catch (Throwable e) {
      failure = e;
      return classFile;
    }
  }

  @Override
  public void exiting() {
    try {
      untracked(
          () -> {
            agent.checkAtExit();
            return null;
          });
    } finally {
      reserve = null;
    }
  }

  /** For the rare calls, which can afford a lambda. */
  private <T> @Nullable T untracked(Callable<@Nullable T> work) {
    ThreadState thread = threads.get();
    boolean entered = thread.enter();
    try {
      return work.call();
    } catch (Throwable e) {
      failure = e;
      return null;
    } finally {
      if (entered) {
        thread.exit();
      }
    }
  }
}
