package io.leakchaser.tracker.live;

import org.jspecify.annotations.Nullable;

/** Decides which of the objects that the hooks report are tracked. */
public final class Allocations {
  /** A short test gets a stack for every object. */
  private static final int FIRST_CHECKED_STACKS = 20_000;

  private static final int MOST_SPARED_THREADS = 2_000;

  private static final Tracker.Sizes TYPICAL_SIZES =
      new Tracker.Sizes() {
        @Override
        public long of(Object object) {
          return 32;
        }
      };

  private final ThreadStates threads;
  private final Clock clock;
  private final Gate gate;
  private final Sites sites;
  private final Inbox inbox;
  private final Assertions assertions;
  private final Budget budget;
  private final boolean sampling;

  /** Each leak test starts the count again. */
  int checkedStacks;

  /** Null unless the JVM samples. */
  volatile @Nullable SampleSource source;

  Tracker.Sizes sizes = TYPICAL_SIZES;

  /** Whether objects that should all have been tracked were sampled, for lack of memory. */
  volatile boolean droppedChecked;

  volatile boolean droppedAny;

  Allocations(
      ThreadStates threads,
      Clock clock,
      Gate gate,
      Sites sites,
      Inbox inbox,
      Assertions assertions,
      Budget budget,
      boolean sampling) {
    this.threads = threads;
    this.clock = clock;
    this.gate = gate;
    this.sites = sites;
    this.inbox = inbox;
    this.assertions = assertions;
    this.budget = budget;
    this.sampling = sampling;
  }

  public void allocated(Object object, int key) {
    if ((gate.hearsEverything() && takeUnsampled(object, key)) || !gate.samples) {
      return;
    }
    Site site = sites.get(key);
    if (--site.countdown <= 0) {
      takeSample(object, site);
    }
  }

  public void allocatedLong(Object array, int length, @Nullable Object source, int key) {
    Site site = sites.get(key);
    // A known source may have been made at another site, so its lineage is filed by its type.
    Site home = source == null ? site : sites.get(source.getClass().getName().hashCode());
    int slot = Lineages.slotOfPredecessor(home, length, source);
    if (slot != Lineages.NONE || length > site.longestArray) {
      follow(array, length, site, home, slot);
    }
    allocated(array, key);
  }

  /** Hooks that sample hear of a thread where it is allocated. */
  public void threadCreated(Thread created) {
    SampleSource samples = source;
    if (samples != null && !gate.samples) {
      Site kind = sites.get(created.getClass().getName().hashCode());
      if (--kind.countdown <= 0) {
        float weight = kind.stride;
        kind.heat += kind.stride;
        kind.restart(threads.get(), MOST_SPARED_THREADS);
        samples.add(created, weight);
      }
    }
  }

  /** Classes are few, and one that is generated may leak, so they are not sampled. */
  public void classDefined(Class<?> type) {
    SampleSource samples = source;
    if (samples != null && !gate.samples) {
      samples.add(type, 1);
      return;
    }
    ThreadState thread = threads.get();
    if (thread.enter()) {
      try {
        Frame frame = thread.top();
        boolean checked = frame != null && frame.type != null && frame.type.isCheck();
        if (thread.linkage == 0 && !checked && (frame == null || !frame.shared)) {
          track(thread, type, sites.get(Class.class.getName().hashCode()), 1);
        }
      } finally {
        thread.exit();
      }
    }
  }

  boolean samplesByHooks() {
    return gate.samples;
  }

  public void enterLinkage() {
    threads.get().linkage++;
  }

  public void exitLinkage() {
    ThreadState thread = threads.get();
    thread.linkage = Math.max(0, thread.linkage - 1);
  }

  /** Returns false if the object is left to sampling. */
  private boolean takeUnsampled(Object object, int key) {
    ThreadState thread = threads.get();
    if (!thread.enter()) {
      return true;
    }
    try {
      if (assertions.awaitsAllocations()) {
        assertions.allocated(object);
      }
      Frame frame = thread.top();
      if (frame == null || frame.type == null || frame.shared || frame.sampled) {
        return false;
      }
      if (!isExempt(thread, frame)) {
        Site site = sites.get(key);
        // A record that the ledger would only thin away is not worth making.
        int weight = frame.type.isCheck() ? 1 : site.thinnedTo;
        if (weight == 1 || thread.nextInt(weight) == 0) {
          clock.allocated(weight);
          track(thread, object, site, weight);
        }
      }
      return true;
    } finally {
      thread.exit();
    }
  }

  /** Only CHECK counts class loading as shared: look-ups that fail can leak there. */
  private static boolean isExempt(ThreadState thread, @Nullable Frame frame) {
    return frame != null
        && (frame.shared || (thread.linkage > 0 && frame.type != null && frame.type.isCheck()));
  }

  private void takeSample(Object object, Site site) {
    ThreadState thread = threads.get();
    float weight = site.stride;
    boolean byApplication = !thread.busy;
    sites.restart(site, thread, byApplication);
    if (object instanceof Thread && site.samples < MOST_SPARED_THREADS) {
      site.stride = 1;
      site.countdown = 1;
    }
    if (byApplication) {
      thread.enter();
      try {
        clock.allocated(weight);
        track(thread, object, site, weight);
      } finally {
        thread.exit();
      }
    }
  }

  private void follow(Object array, int length, Site site, Site home, int slot) {
    ThreadState thread = threads.get();
    if (!thread.enter()) {
      return;
    }
    try {
      Frame frame = thread.top();
      boolean forHooks = gate.samples || (frame != null && !frame.sampled);
      if (forHooks && !isExempt(thread, frame) && inbox.outstanding() < budget.records() / 4 * 5) {
        Owner owner = frame == null ? null : frame.owner();
        GrowingArray before = Lineages.at(home, slot);
        GrowingArray record = new GrowingArray(array, length, before, site, owner, clock.now());
        record.size = sizes.of(array);
        if (record.isNewStep()) {
          takeStack(record, true);
        } else if (before != null && before.hasOwnStack()) {
          record.stack = before.stack;
          record.frameBytes = before.frameBytes;
        }
        Lineages.put(home, slot, record);
        site.longestArray = Math.max(site.longestArray, length);
        inbox.add(thread, record);
      }
    } finally {
      thread.exit();
    }
  }

  private void track(ThreadState thread, Object object, Site site, float weight) {
    // Some objects pass two hooks, such as a clone in each of its superclasses.
    if (thread.lastTracked != null && thread.lastTracked.refersTo(object)) {
      return;
    }
    Frame frame = thread.top();
    boolean shared = frame != null && frame.shared;
    Owner owner = frame == null || shared ? null : frame.owner();
    boolean checked = owner != null && owner.type().isCheck();
    int excess = inbox.outstanding() - budget.records();
    // Threads are few and dear, and a gap in their sample would hide a leak of them.
    boolean spared = object instanceof Thread && site.samples < MOST_SPARED_THREADS;
    if (excess > 0 && !spared) {
      // The ledger has fallen behind. Each further 32nd of the limit halves the sample.
      int stride = 2 << Math.min(20, excess / (1 + budget.records() / 32));
      droppedAny |= checked || (!sampling && owner != null);
      droppedChecked |= checked;
      if (thread.nextInt(stride) != 0) {
        return;
      }
      weight *= stride;
    }
    Tracked record = site.record(object, owner, weight, clock);
    record.size = sizes.of(object);
    record.shared = shared;
    site.samples = Math.min(1 << 30, site.samples + 1);
    if (site.samples == 1 || object instanceof Thread) {
      takeStack(record, true);
    } else if (sites.wantsStack(site, thread)) {
      takeStack(record, false);
    } else if (checked && checkedStacks < FIRST_CHECKED_STACKS) {
      checkedStacks++;
      takeStack(record, false);
    }
    thread.lastTracked = record;
    inbox.add(thread, record);
  }

  private void takeStack(Tracked record, boolean needed) {
    if (inbox.unreadStacks.get() < budget.unreadStacks() * (needed ? 2 : 1)) {
      inbox.unreadStacks.incrementAndGet();
      record.stack = new Throwable();
    }
  }
}
