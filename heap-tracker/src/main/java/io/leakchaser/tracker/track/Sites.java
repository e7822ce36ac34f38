package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.ThreadState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sites that have run, in a table of fixed size, and how densely each is sampled. */
final class Sites {
  private static final int PROBES = 8;

  /** A site is hot once it has made this many objects lately. */
  private static final int HOT = 64;

  /** The hot sites share this many samples, each time that their heat grows by a factor of e. */
  private static final int SAMPLES = 20_000;

  /** The same at the start, as a short run has no time to wait for its samples. */
  private static final int FIRST_SAMPLES = 100_000;

  /** A leak test must see one call in twenty leak, among a framework's thousands of hot sites. */
  private static final int SAMPLES_IN_TESTS = 1_500_000;

  private static final int STACKS = 2_000;

  private final MemoryBudget budget;
  private final @Nullable Site[] table;
  private final Site[] overflow = new Site[256];
  private int hot;
  private int samples = FIRST_SAMPLES;
  private int fewestSamples = SAMPLES;

  Sites(MemoryBudget budget) {
    this.budget = budget;
    table = new Site[Integer.highestOneBit(budget.sites())];
    for (int i = 0; i < overflow.length; i++) {
      overflow[i] = new Site(i, true);
    }
  }

  Site get(int key) {
    Site site = table[key & (table.length - 1)];
    return site != null && site.key == key ? site : find(key);
  }

  private Site find(int key) {
    for (int probe = 0; probe < PROBES; probe++) {
      int slot = (key + probe) & (table.length - 1);
      Site site = table[slot];
      if (site == null) {
        site = new Site(key, false);
        table[slot] = site;
        budget.siteMade();
      }
      if (site.key == key) {
        return site;
      }
    }
    return overflow[(key >>> 16) & (overflow.length - 1)];
  }

  /** Accounts for the countdown that has run out, and starts the next. */
  void restart(Site site, ThreadState thread, boolean byApplication) {
    if (byApplication) {
      if (site.heat < HOT && site.heat + site.stride >= HOT) {
        hot++;
      }
      site.heat += site.stride;
    }
    int quota = Math.max(HOT, Math.min(16_384, samples / Math.max(1, hot)));
    site.restart(thread, quota);
  }

  /** Whether the site's next tracked object should get a stack. */
  boolean wantsStack(Site site, ThreadState thread) {
    if (site.owesStack) {
      site.owesStack = false;
      return true;
    }
    int quota = Math.max(1, Math.min(256, STACKS / Math.max(1, hot)));
    return thread.nextInt(Math.max(1, site.samples)) < quota;
  }

  /** Halves every site's heat, so that a long run keeps yielding samples. */
  void cool() {
    int stillHot = 0;
    for (Site site : all()) {
      site.heat /= 2;

      site.thinnedTo = Math.max(1, site.thinnedTo / 2);
      stillHot += site.heat >= HOT ? 1 : 0;
    }
    hot = stillHot;

    samples = Math.max(fewestSamples, samples / 2);
  }

  /** Gives each leak test the same dense sample, whatever ran before it. */
  void startAfreshForTest() {
    samples = SAMPLES_IN_TESTS;
    fewestSamples = SAMPLES_IN_TESTS;
    forgetHeat();
  }

  void forgetHeat() {
    for (Site site : all()) {
      site.heat = 0;
      site.countdown = 0;
      site.stride = 1;
      site.samples = 0;
      site.thinnedTo = 1;
    }
    hot = 0;
  }

  private List<Site> all() {
    List<Site> all = new ArrayList<>(Arrays.asList(overflow));
    for (Site site : table) {
      if (site != null) {
        all.add(site);
      }
    }
    return all;
  }
}
