package io.leakchaser.tracker.live;

/** Makes the record of an object that a hook has chosen, and decides whether it gets a stack. */
final class RecordMaker {
  /** A short test gets a stack for every object. */
  private static final int FIRST_CHECKED_STACKS = 20_000;

  private static final Tracker.Sizes TYPICAL_SIZES =
      new Tracker.Sizes() {
        @Override
        public long of(Object object) {
          return 32;
        }
      };

  private final Clock clock;
  private final Sites sites;
  private final RecordInbox inbox;
  private final MemoryBudget budget;

  Tracker.Sizes sizes = TYPICAL_SIZES;

  /** Each leak test starts the count again. */
  int checkedStacks;

  RecordMaker(Clock clock, Sites sites, RecordInbox inbox, MemoryBudget budget) {
    this.clock = clock;
    this.sites = sites;
    this.inbox = inbox;
    this.budget = budget;
  }

  /** The thread must be marked as being in the agent's code. */
  void track(ThreadState thread, Object object, Site site, float weight) {
    // Some objects pass two hooks, such as a clone in each of its superclasses.
    if (thread.lastTracked != null && thread.lastTracked.refersTo(object)) {
      return;
    }
    Frame frame = thread.top();
    int oneIn = site.isSparing(object) ? 1 : overload();
    if (oneIn > 1) {
      inbox.refuse(frame);
      if (thread.nextInt(oneIn) != 0) {
        return;
      }
    }
    boolean shared = frame != null && frame.shared;
    Owner owner = frame == null || shared ? null : frame.owner;
    Tracked record = site.record(object, owner, weight * oneIn, clock);
    record.size = sizes.of(object);
    record.shared = shared;
    record.sample = !thread.tracksEveryObject();
    site.samples = Math.min(1 << 30, site.samples + 1);
    if (site.samples == 1 || object instanceof Thread || object instanceof Class) {
      takeStack(record, true);
    } else if (sites.wantsStack(site, thread)) {
      takeStack(record, false);
    } else if (record.isExact() && checkedStacks < FIRST_CHECKED_STACKS) {
      checkedStacks++;
      takeStack(record, false);
    }
    thread.lastTracked = record;
    inbox.add(thread, record);
  }

  /**
   * While the ledger is over its limit, only one in this many objects is tracked. The number
   * doubles with each further 32nd of the limit.
   */
  private int overload() {
    int excess = inbox.outstanding() - budget.records();
    return excess <= 0 ? 1 : 2 << Math.min(20, excess / (1 + budget.records() / 32));
  }

  /**
   * Tracks a long array as the successor of the one in the slot. The thread must be marked as being
   * in the agent's code.
   *
   * @param home the site that keeps this array's history
   */
  void trackLongArray(
      ThreadState thread, Object array, int length, Site site, Site home, int slot) {
    if (inbox.outstanding() >= budget.records() / 4 * 5) {
      return;
    }
    Frame frame = thread.top();
    Owner owner = frame == null ? null : frame.owner;
    GrowingArray before = ArrayHistories.at(home, slot);
    GrowingArray record = new GrowingArray(array, length, before, site, owner, clock.now());
    record.size = sizes.of(array);
    record.sample = true;
    if (record.isNewStep()) {
      takeStack(record, true);
    } else if (before != null && before.hasOwnStack()) {
      record.stack = before.stack;
      record.frameBytes = before.frameBytes;
    }
    ArrayHistories.put(home, slot, record);
    site.longestArray = Math.max(site.longestArray, length);
    inbox.add(thread, record);
  }

  private void takeStack(Tracked record, boolean needed) {
    if (inbox.unreadStacks.get() < budget.unreadStacks() * (needed ? 2 : 1)) {
      inbox.unreadStacks.incrementAndGet();
      record.stack = new Throwable();
    }
  }
}
