package io.leakchaser.offheap.memory;

import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.offheap.Origins;
import io.leakchaser.tracker.regions.ThreadState;
import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.report.Corruption;
import io.leakchaser.tracker.report.Finding;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The corruption found so far: one finding for each kind of fault and each allocating method. */
public final class Faults {
  private static final int MOST_FINDINGS = 200;

  enum Kind {
    OVERRUN(Corruption.OVERRUN, 1),
    UNDERRUN(Corruption.UNDERRUN, 2),
    DOUBLE_FREE(Corruption.DOUBLE_FREE, 4),
    WRITE_AFTER_FREE(Corruption.WRITE_AFTER_FREE, 8);

    final String label;
    final int bit;

    Kind(String label, int bit) {
      this.label = label;
      this.bit = bit;
    }
  }

  /** The finding describes the first block that had the fault. */
  private static final class Fault {
    final String id;
    final List<String> stack;
    final Corruption first;
    long blocks;
    long bytes;
    boolean announced;
    boolean claimed;

    Fault(String id, List<String> stack, Corruption first) {
      this.id = id;
      this.stack = stack;
      this.first = first;
    }
  }

  private final ThreadStates threads;
  private final List<String> ignores;
  private final Runnable onNew;
  private final Map<String, Fault> byId = new LinkedHashMap<>();

  public Faults(ThreadStates threads, List<String> ignores, Runnable onNew) {
    this.threads = threads;
    this.ignores = ignores;
    this.onNew = onNew;
  }

  void add(Kind kind, GuardedBlock block, Canaries.@Nullable Damage damage, Checkpoint now) {
    ThreadState thread = threads.get();
    boolean entered = thread.enter();
    try {
      List<String> stack = CapturedStack.read(block.allocated);
      Corruption corruption = describe(kind, block, damage, now);
      file(new Fault(id(kind, stack), stack, corruption));
    } finally {
      if (entered) {
        thread.exit();
      }
    }
  }

  private static Corruption describe(
      Kind kind, GuardedBlock block, Canaries.@Nullable Damage damage, Checkpoint now) {
    // If the rate limit gave this free no stack, it can still be taken now, as the free is running.
    boolean freeing = now.event().equals(Corruption.FREE);
    Corruption.Point found =
        freeing && now.trace() == null
            ? new Checkpoint(now.event(), now.allocations(), new CapturedStack()).describe()
            : now.describe();
    List<String> free = block.freed == null ? List.of() : CapturedStack.read(block.freed.trace());
    return new Corruption(
        kind.label,
        block.size,
        damage == null ? null : damage.first(),
        damage == null ? null : damage.last(),
        freeing && kind != Kind.DOUBLE_FREE ? found.stack() : free,
        block.lastIntact().describe(),
        found);
  }

  private synchronized void file(Fault seen) {
    if (byId.size() < MOST_FINDINGS && byId.putIfAbsent(seen.id, seen) == null) {
      onNew.run();
    }
    Fault fault = byId.get(seen.id);
    if (fault != null) {
      fault.blocks++;
      fault.bytes += seen.first.size();
      fault.claimed = false;
    }
  }

  public synchronized List<Finding> all() {
    return byId.values().stream().map(this::write).toList();
  }

  /** What has happened since the last call, so that one test's fault fails no later test. */
  public synchronized List<Finding> claimRecent() {
    List<Finding> recent = new ArrayList<>();
    for (Fault fault : byId.values()) {
      if (!fault.claimed) {
        fault.claimed = true;
        recent.add(write(fault));
      }
    }
    return recent;
  }

  /** Returns each finding only once. */
  public synchronized List<Finding> takeUnannounced() {
    List<Finding> news = new ArrayList<>();
    for (Fault fault : byId.values()) {
      if (!fault.announced) {
        fault.announced = true;
        news.add(write(fault));
      }
    }
    return news;
  }

  private Finding write(Fault fault) {
    String reason =
        ignores.stream()
            .filter(fault.id::equalsIgnoreCase)
            .findFirst()
            .map(ignore -> "excused by ignore=" + ignore)
            .orElse(null);
    String explanation =
        fault.stack.isEmpty()
            ? "Blocks came too fast for each to get its stacks. From now on all do, and with"
                + " guardStacks=all they do from the start."
            : null;
    return Finding.builder(fault.id, Finding.CORRUPTION, Block.NAME)
        .count(fault.blocks)
        .bytes(fault.bytes)
        .stack(fault.stack)
        .explanation(explanation)
        .reason(reason)
        .corruption(fault.first)
        .pool(Finding.MALLOC)
        .build();
  }

  private static String id(Kind kind, List<String> stack) {
    CRC32 hash = new CRC32();
    hash.update((kind.label + "\n" + Origins.of(stack)).getBytes(StandardCharsets.UTF_8));
    return HexFormat.of().toHexDigits((int) hash.getValue());
  }
}
