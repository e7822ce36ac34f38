package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.Frame;
import io.leakchaser.tracker.regions.ThreadState;
import org.jspecify.annotations.Nullable;

/** What the tracking of off-heap blocks needs of the ledger. */
public final class BlockRecords {
  private final Sites sites;
  private final RecordInbox inbox;
  private final MemoryBudget budget;

  BlockRecords(Sites sites, RecordInbox inbox, MemoryBudget budget) {
    this.sites = sites;
    this.inbox = inbox;
    this.budget = budget;
  }

  public Site site(int key) {
    return sites.get(key);
  }

  /** Returns null if the memory limit leaves no room. The thread must be marked as in our code. */
  public @Nullable Tracked add(ThreadState thread, Object block, Site site, float weight) {
    Frame frame = thread.top();
    if (inbox.outstanding() > budget.records()) {
      inbox.refuse(frame);
      return null;
    }
    Tracked record =
        new Tracked(block, site, frame == null ? null : frame.owner(), weight, System.nanoTime());
    record.sort = Tracked.Sort.BLOCK;
    record.sample = !thread.tracksEveryObject();
    inbox.add(thread, record);
    return record;
  }
}
