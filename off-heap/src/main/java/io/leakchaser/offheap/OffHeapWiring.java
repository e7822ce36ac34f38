package io.leakchaser.offheap;

import io.leakchaser.hook.LeakChaserNativeHook;
import io.leakchaser.offheap.memory.Blocks;
import io.leakchaser.offheap.rewriting.Models;
import io.leakchaser.tracker.offheap.NativeAllocations;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.run.Warning;
import io.leakchaser.tracker.track.Tracker;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Wires the tables of blocks, the guards, the models and the peers together, and runs the thread
 * that sweeps them.
 */
final class OffHeapWiring implements OffHeapSupport {
  private final OffHeapOptions options;
  private final Tracker tracker;
  private final Models models;
  private final NativeEdits edits;
  private final UnsafeMemory memory = new UnsafeMemory();
  private final Blocks blocks;
  private final Blocks handles;
  private final @Nullable GuardReports guardReports;
  private final LeakChaserNativeHook earlier = LeakChaserNativeHook.listener;
  private final NativeListener listener;
  private final Semaphore newFaults = new Semaphore(0);
  private @Nullable Thread thread;

  OffHeapWiring(
      OffHeapOptions options,
      Instrumentation instrumentation,
      Tracker tracker,
      OffHeapSupport.Host host)
      throws IOException {
    this.tracker = tracker;
    this.options = options;
    models = ModelFiles.read(options);
    edits = new NativeEdits(instrumentation, tracker, models);
    blocks = new Blocks(new NativeAllocations(tracker));
    handles = new Blocks(new NativeAllocations(tracker));
    guardReports =
        options.guard()
            ? new GuardReports(host, options, memory, tracker, newFaults::release)
            : null;
    URL[] path = new URL[options.peers().size()];
    for (int i = 0; i < path.length; i++) {
      path[i] = options.peers().get(i).toUri().toURL();
    }
    Peers peers = new Peers(models, path, tracker.threads());
    listener = new NativeListener(earlier, memory, blocks, handles, guardReports, peers);
  }

  void start() throws IOException {
    preload();
    LeakChaserNativeHook.listener = listener;
    boolean started = false;
    try {
      edits.applyModels();
      if (options.leaks()) {
        edits.editUnsafe();
      }
      started = true;
    } finally {
      if (!started) {
        stop();
      }
    }

    thread = tracker.threads().start("LeakChaser off-heap", this::tidy);
  }

  /** Links what the hook can reach, since it may later be called from inside class loading. */
  private void preload() {
    long address = memory.reallocate(memory.allocate(Long.BYTES), 2 * Long.BYTES);
    memory.putLong(address, 0);
    memory.copy(address, address + Long.BYTES, Long.BYTES);
    byte[] word = {memory.getByte(address), (byte) memory.getLong(address)};
    memory.write(address, word, word.length);
    memory.free(address);
    blocks.allocated(address, 1, null);
    NativeAllocations.read(new Throwable());
  }

  @Override
  public void stop() {
    listener.stop();
    edits.removeModels();
    // Guarded blocks may be freed at any later time, and only we know where they really begin.
    if (guardReports == null) {
      edits.restoreUnsafe();
      LeakChaserNativeHook.listener = earlier;
    }
    if (thread != null) {
      thread.interrupt();
    }
  }

  private void tidy() {
    try {
      while (true) {
        newFaults.tryAcquire(1, TimeUnit.SECONDS);
        tidyOnce();
      }
    } catch (InterruptedException e) {
      // The agent has stopped.
    }
  }

  private void tidyOnce() {
    try {
      if (guardReports != null) {
        guardReports.announce();
        guardReports.guards.tidy();
      }
      blocks.sweep();
      handles.sweep();
      reportFailure();
    } catch (OutOfMemoryError e) {
      // The application has filled the heap. The next round tries again.
    }
  }

  private void reportFailure() {
    Throwable failure = listener.failure;
    if (failure != null && !(failure instanceof VirtualMachineError)) {
      tracker
          .warnings()
          .add("internal-error", "A hook failed, and the application went on: " + failure);
    }
  }

  @Override
  public void prepare() {
    blocks.sweep();
    handles.sweep();
  }

  @Override
  public List<Finding> findings(boolean whole) {
    reportFailure();
    return guardReports == null ? List.of() : guardReports.forCheck(whole);
  }

  @Override
  public boolean isComplete() {
    return guardReports == null || !guardReports.guards.hasMissedBlocks();
  }

  @Override
  public List<Warning> warnings() {
    return models.unused().stream()
        .map(
            name ->
                new Warning(
                    "unmatched-model",
                    "There is a model or peer of " + name + ", but no such class has been loaded."))
        .toList();
  }
}
