package io.leakchaser.tracker.paths;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.live.ThreadStates;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Phaser;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PathSearchTest {
  private static final class HeldByTheAgent {}

  private static final class HeldByTheApplication {}

  // Soft, so that the dump's collection leaves them uncleared.
  private static final class KeyWithNoQueue extends SoftReference<Object> {
    KeyWithNoQueue() {
      super(new Object());
    }
  }

  private static final class KeyWithAQueue extends SoftReference<Object> {
    KeyWithAQueue() {
      super(new Object(), new ReferenceQueue<>());
    }
  }

  /** Two holding threads and the test meet before the dump, and again after it. */
  private final Phaser meeting = new Phaser(3);

  @Test
  void aLocalVariableKeepsAnObjectAliveUnlessItsThreadIsTheAgents(@TempDir Path folder)
      throws Exception {
    Path file = folder.resolve("heap.hprof");
    new ThreadStates().start("agent", () -> hold(HeldByTheAgent::new));
    new Thread(() -> hold(HeldByTheApplication::new)).start();
    meeting.arriveAndAwaitAdvance();
    try {
      dumpTo(file);
    } finally {
      meeting.arrive();
    }

    try (HeapDump dump = HeapDump.open(file, folder)) {
      PathTree tree = PathSearch.run(dump, new Roles(dump, Set.of()), new BitSet());
      assertThat(tree.isAlive(instanceOf(HeldByTheApplication.class, dump))).isTrue();
      assertThat(tree.isAlive(instanceOf(HeldByTheAgent.class, dump))).isFalse();
    }
  }

  @Test
  void aKeyThatNothingWillPurgeIsAliveBeforeItIsClearedToo(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("heap.hprof");
    Map<Object, String> map =
        new HashMap<>(Map.of(new KeyWithNoQueue(), "stays", new KeyWithAQueue(), "goes"));
    try {
      dumpTo(file);
    } finally {
      Reference.reachabilityFence(map);
    }

    try (HeapDump dump = HeapDump.open(file, folder)) {
      BitSet all = new BitSet();
      all.set(0, dump.size());
      PathTree tree = PathSearch.runThroughCleared(dump, new Roles(dump, Set.of()), all);
      assertThat(tree.isAlive(instanceOf(KeyWithNoQueue.class, dump))).isTrue();
      assertThat(tree.isAlive(instanceOf(KeyWithAQueue.class, dump))).isFalse();
    }
  }

  private static void dumpTo(Path file) throws IOException {
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .dumpHeap(file.toString(), true);
  }

  private void hold(Supplier<Object> maker) {
    Object local = maker.get();
    try {
      meeting.arriveAndAwaitAdvance();
      meeting.arriveAndAwaitAdvance();
    } finally {
      Reference.reachabilityFence(local);
    }
  }

  private static int instanceOf(Class<?> type, HeapDump dump) {
    return IntStream.range(0, dump.size())
        .filter(object -> dump.classOf(object).name().equals(type.getName()))
        .findFirst()
        .orElseThrow();
  }
}
