package io.leakchaser.tracker.paths;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.live.ThreadStates;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Set;
import java.util.concurrent.Phaser;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PathSearchTest {
  private static final class HeldByTheAgent {}

  private static final class HeldByTheApplication {}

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
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .dumpHeap(file.toString(), true);
    } finally {
      meeting.arrive();
    }

    try (HeapDump dump = HeapDump.open(file, folder)) {
      PathTree tree = PathSearch.run(dump, new Roles(dump, Set.of()), new BitSet());
      assertThat(tree.isAlive(instanceOf(HeldByTheApplication.class, dump))).isTrue();
      assertThat(tree.isAlive(instanceOf(HeldByTheAgent.class, dump))).isFalse();
    }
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
