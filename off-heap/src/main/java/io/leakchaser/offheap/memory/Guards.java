package io.leakchaser.offheap.memory;

import io.leakchaser.tracker.report.Corruption;
import io.leakchaser.tracker.run.Warnings;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Hands out blocks between zones of canaries, and verifies those zones and what has been freed. */
public final class Guards {
  /**
   * What the options ask for.
   *
   * @param every how many allocations pass between verifications of all blocks; 0 for never
   * @param mostBlocks how many blocks may be guarded at once
   */
  public record Settings(
      int zone, long every, long quarantine, boolean allStacks, int mostBlocks) {}

  private final Memory memory;
  private final Settings settings;
  private final Faults faults;
  private final Warnings warnings;
  private final Canaries canaries;
  private final Quarantine quarantine;
  private final StackRateLimit stacks;
  private final AddressTable<GuardedBlock> table = new AddressTable<>();
  private final AtomicLong allocations = new AtomicLong();
  private volatile boolean full;

  public Guards(Memory memory, Settings settings, Faults faults, Warnings warnings) {
    this.memory = memory;
    this.settings = settings;
    this.faults = faults;
    this.warnings = warnings;
    canaries = new Canaries(memory, settings.zone, settings.quarantine);
    quarantine = new Quarantine(settings.quarantine, settings.mostBlocks / 2);
    stacks = new StackRateLimit(settings.allStacks);
  }

  /** Returns 0 if there is no room. */
  public long allocate(long size) {
    long ordinal = allocations.incrementAndGet();
    if (settings.every > 0 && ordinal % settings.every == 0) {
      verifyAll(new Checkpoint(Corruption.PERIODIC, ordinal, new CapturedStack()));
    }
    if (table.size() >= settings.mostBlocks) {
      full = true;
      return memory.allocate(size);
    }
    CapturedStack trace = stacks.allows(size) ? new CapturedStack() : null;
    long base = memory.allocate(size + 2L * canaries.zone);
    if (base == 0) {
      return 0;
    }
    long address = base + canaries.zone;
    canaries.surround(address, size);
    table.add(new GuardedBlock(address, size, ordinal, trace));
    return address;
  }

  public boolean owns(long address) {
    return table.get(address) != null;
  }

  /** Moves a block that it {@link #owns}. Returns 0, and leaves it alone, if there is no room. */
  public long reallocate(long address, long size) {
    GuardedBlock block = table.get(address);
    long moved = allocate(size);
    if (moved != 0 && block != null) {
      synchronized (block) {
        if (!block.released) {
          memory.copy(address, moved, Math.min(size, block.size));
        }
      }
      free(block);
    }
    return moved;
  }

  /** Returns false if the block has no guards, and is the caller's to free. */
  public boolean free(long address) {
    GuardedBlock block = table.get(address);
    if (block != null) {
      free(block);
    }
    return block != null;
  }

  private void free(GuardedBlock block) {
    try {
      if (condemn(block)) {
        GuardedBlock leaving = quarantine.add(block);
        for (; leaving != null; leaving = quarantine.takeExcess(1)) {
          release(leaving);
        }
      }
    } catch (StackOverflowError | OutOfMemoryError e) {
      // A free must not fail. At worst a block stays allocated.
    }
  }

  /** Returns false for a double free. */
  private boolean condemn(GuardedBlock block) {
    CapturedStack trace = block.allocated == null ? null : new CapturedStack();
    Checkpoint now = new Checkpoint(Corruption.FREE, allocations.get(), trace);
    synchronized (block) {
      if (block.freed != null) {
        report(block, Faults.Kind.DOUBLE_FREE, null, now);
        return false;
      }
      block.freed = now;
      verifyZones(block, now);
      canaries.poison(block);
      block.verified = now;
      return true;
    }
  }

  private void release(GuardedBlock block) {
    synchronized (block) {
      verify(block, new Checkpoint(Corruption.RELEASE, allocations.get(), null));
      block.released = true;
    }
    table.remove(block);
    // The C library would abort the process on finding its own data damaged.
    if (!block.breached) {
      memory.free(block.address - canaries.zone);
    }
  }

  /** For LeakChaser.checkGuards(), whose caller's stack is kept. */
  public void verifyOnRequest() {
    verifyAll(new Checkpoint(Corruption.REQUEST, allocations.get(), new CapturedStack()));
  }

  /** Also reads the stacks, which would otherwise keep classes alive in the snapshot. */
  public void verifyForCheck() {
    verifyAll(new Checkpoint(Corruption.CHECK, allocations.get(), null));
    table.forEach(GuardedBlock::readStacks);
    warnIfFull();
  }

  /** To be called about once a second. */
  public void tidy() {
    stacks.secondPassed();
    // A block larger than the whole quarantine is held only until now, to catch an immediate second
    // free.
    for (GuardedBlock leaving; (leaving = quarantine.takeExcess(0)) != null; ) {
      release(leaving);
    }
    table.forEach(GuardedBlock::readStacks);
    warnIfFull();
  }

  /** Whether some blocks went without guards, because too many were allocated at once. */
  public boolean hasMissedBlocks() {
    return full;
  }

  private void warnIfFull() {
    if (full) {
      warnings.add(
          "guard-limit",
          "More than "
              + settings.mostBlocks
              + " off-heap blocks existed at once, and the rest got no guards."
              + " The option memory raises the limit.");
    }
  }

  private void verifyAll(Checkpoint now) {
    table.forEach(
        block -> {
          synchronized (block) {
            if (!block.released) {
              verify(block, now);
              block.verified = now;
            }
          }
        });
  }

  private void verify(GuardedBlock block, Checkpoint now) {
    verifyZones(block, now);
    Canaries.Damage damage = block.freed == null ? null : canaries.inPoison(block);
    if (damage != null) {
      report(block, Faults.Kind.WRITE_AFTER_FREE, damage, now);
    }
  }

  private void verifyZones(GuardedBlock block, Checkpoint now) {
    Canaries.Damage before = canaries.before(block);
    if (before != null) {
      block.breached |= before.first() < Long.BYTES - canaries.zone;
      report(block, Faults.Kind.UNDERRUN, before, now);
    }
    Canaries.Damage after = canaries.after(block);
    if (after != null) {
      block.breached |= after.last() >= block.size + canaries.zone - Long.BYTES;
      report(block, Faults.Kind.OVERRUN, after, now);
    }
  }

  private void report(
      GuardedBlock block, Faults.Kind kind, Canaries.@Nullable Damage damage, Checkpoint now) {
    if ((block.reported & kind.bit) == 0) {
      block.reported |= kind.bit;
      if (block.allocated == null) {
        stacks.lift();
      }
      faults.add(kind, block, damage, now);
    }
  }
}
