package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.Frame;
import io.leakchaser.tracker.regions.ThreadState;
import org.jspecify.annotations.Nullable;

/** Makes the record of an object that a hook has chosen, and decides whether it gets a stack. */
public final class RecordMaker {
  /** A short test gets a stack for every object. */
  private static final int FIRST_CHECKED_STACKS = 20_000;

  private final Sites sites;
  private final RecordInbox inbox;
  private final MemoryBudget budget;

  /** Each leak test starts the count again. */
  int checkedStacks;

  RecordMaker(Sites sites, RecordInbox inbox, MemoryBudget budget) {

    this.sites = sites;
    this.inbox = inbox;
    this.budget = budget;
  }

  /** The thread must be marked as being in the agent's code. */
  void track(ThreadState thread, Object object, Site site, float weight, boolean needsStack) {
    if (thread.hasJustTracked(object)) {
      return;
    }
    int oneIn = overload();
    if (oneIn > 1) {
      inbox.refuse(thread.top());
      if (thread.nextInt(oneIn) != 0) {
        return;
      }
    }
    Tracked record = recordOf(thread, object, site, weight * oneIn);
    record.sample = !thread.tracksEveryObject();
    site.samples = Math.min(1 << 30, site.samples + 1);
    if (needsStack || site.samples == 1 || object instanceof Thread || object instanceof Class) {
      takeStack(record, true);
    } else if (sites.wantsStack(site, thread)) {
      takeStack(record, false);
    } else if (record.isExact() && checkedStacks < FIRST_CHECKED_STACKS) {
      checkedStacks++;
      takeStack(record, false);
    }
    thread.tracked(record);
    inbox.add(thread, record);
  }

  /** Makes a sample whose stack has been read. The thread must be marked likewise. */
  void trackWithStack(ThreadState thread, Object object, Site site, String[] stack) {
    Tracked record = recordOf(thread, object, site, 1);
    record.sample = true;
    record.keepStack(stack);
    inbox.add(thread, record);
  }

  /** Returns null if the memory limit leaves no room. The thread must be marked likewise. */
  public @Nullable Tracked trackBlock(ThreadState thread, Object block, Site site, float weight) {
    if (overload() > 1) {
      inbox.refuse(thread.top());
      return null;
    }
    Tracked record = recordOf(thread, block, site, weight);
    // It is no sample to the ledger, which would thin it: blocks are counted by their records.
    record.sort = Tracked.Sort.BLOCK;
    inbox.add(thread, record);
    return record;
  }

  public Site site(int key) {
    return sites.get(key);
  }

  private static Tracked recordOf(ThreadState thread, Object object, Site site, float weight) {
    Frame frame = thread.top();
    boolean shared = frame != null && frame.isShared();
    Tracked record =
        new Tracked(
            object,
            site,
            frame == null || shared ? null : frame.owner(),
            weight,
            System.nanoTime());
    record.shared = shared;
    record.sort = object instanceof Thread ? Tracked.Sort.THREAD : Tracked.Sort.OBJECT;
    return record;
  }

  /**
   * While the ledger is over its limit, only one in this many objects is tracked. The number
   * doubles with each further 32nd of the limit.
   */
  private int overload() {
    int excess = inbox.outstanding() - budget.records();
    return excess <= 0 ? 1 : 2 << Math.min(20, excess / (1 + budget.records() / 32));
  }

  private void takeStack(Tracked record, boolean needed) {
    if (inbox.unreadStacks.get() < budget.unreadStacks() * (needed ? 2 : 1)) {
      inbox.unreadStacks.incrementAndGet();
      record.stack = new Throwable();
    }
  }
}
