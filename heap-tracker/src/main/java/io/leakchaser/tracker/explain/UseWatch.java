package io.leakchaser.tracker.explain;

import io.leakchaser.tracker.run.Clock;
import io.leakchaser.tracker.run.Moment;
import io.leakchaser.tracker.run.Rewrites;
import io.leakchaser.tracker.verdict.Evidence;
import java.lang.ref.Reference;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Watches some suspects for use, to tell the stale from those that are still in use. */
public final class UseWatch {

  private static final float LEAST_SECONDS_WATCHED = 60;

  /** Puts use probes on classes, and takes them off all others. */
  public interface Probes extends Rewrites {
    /** Tells for each class that got probes whether they see every use. */
    Map<Class<?>, Boolean> putOn(Set<Class<?>> classes);
  }

  /** Whether objects are used and, if they are stale, for how many transactions. */
  public record Usage(Evidence.Usage kind, long staleness) {
    public static final Usage UNKNOWN = new Usage(Evidence.Usage.UNKNOWN, 0);
  }

  private static final class Watch {
    final Reference<?> member;
    final int hash;
    final boolean seesEveryUse;
    boolean used;

    /** The transaction count at the last use, or when watching began. */
    long lastUse;

    Watch(Reference<?> member, int hash, boolean seesEveryUse, long now) {
      this.member = member;
      this.hash = hash;
      this.seesEveryUse = seesEveryUse;
      lastUse = now;
    }
  }

  private final Clock clock;
  private final Probes probes;
  private final long staleAfter;

  /** Open addressing by identity hash, replaced as a whole, so that probes need no lock. */
  private volatile @Nullable Watch[] table = new Watch[1];

  private Map<String, List<Watch>> watches = new HashMap<>();
  private Moment began = Moment.START;

  /** Whether probes that watch nothing any more are still in the code. */
  private boolean probesLinger;

  /** The transaction count when the probes came off, or null while they are on. */
  private @Nullable Long stopped = 0L;

  public UseWatch(Clock clock, Probes probes, long staleAfter) {
    this.clock = clock;
    this.probes = probes;
    this.staleAfter = staleAfter;
  }

  /** Called by the probes. */
  @SuppressWarnings("unchecked") // It only compares.
  public void used(Object object) {
    @Nullable Watch[] slots = table;
    int mask = slots.length - 1;
    int hash = System.identityHashCode(object);
    for (Watch watch; (watch = slots[hash & mask]) != null; hash++) {
      if (((Reference<Object>) watch.member).refersTo(object)) {
        watch.used = true;
        watch.lastUse = clock.transactions();
      }
    }
  }

  /** The usage of most of a pile's members that have been watched. */
  public synchronized Usage usage(String pile) {
    long now = stopped == null ? clock.transactions() : stopped;
    List<Watch> watched = watches.getOrDefault(pile, List.of());
    long[] stale =
        watched.stream()
            .filter(watch -> watch.seesEveryUse)
            .mapToLong(watch -> now - watch.lastUse)
            .filter(staleness -> staleness >= staleAfter)
            .sorted()
            .toArray();
    if (2 * stale.length > watched.size()) {
      return new Usage(Evidence.Usage.STALE, stale[stale.length / 2]);
    }
    boolean used =
        watched.stream()
            .anyMatch(
                watch -> watch.used && (!watch.seesEveryUse || now - watch.lastUse < staleAfter));
    return used ? new Usage(Evidence.Usage.IN_USE, 0) : Usage.UNKNOWN;
  }

  /**
   * Watches the members of these piles and no others, and returns false if that would stop the
   * application for too long. A pile that was watched without a break keeps its members.
   */
  public synchronized boolean watch(List<Sighting> piles, boolean asked) {
    Set<Class<?>> classes =
        piles.stream()
            .flatMap(pile -> pile.members().stream())
            .map(Reference::get)
            .filter(Objects::nonNull)
            .map(Object::getClass)
            .collect(Collectors.toSet());
    if (classes.isEmpty() && stopped != null && !probesLinger) {
      return true;
    }
    if (!asked && !probes.mayChange()) {
      return false;
    }
    probesLinger = false;
    Map<Class<?>, Boolean> coverage = probes.putOn(classes);
    began = clock.now();
    Map<String, List<Watch>> next = new HashMap<>();
    for (Sighting pile : piles) {
      List<Watch> old =
          stopped == null ? watches.getOrDefault(pile.pile().key(), List.of()) : List.of();
      boolean goesOn = old.stream().anyMatch(watch -> !watch.member.refersTo(null));
      next.put(
          pile.pile().key(),
          goesOn
              ? old
              : pile.members().stream()
                  .flatMap(member -> newWatch(member, coverage).stream())
                  .toList());
    }
    watches = next;
    List<Watch> all = next.values().stream().flatMap(List::stream).toList();
    stopped = all.isEmpty() ? began.transactions() : null;
    publish(all);
    return true;
  }

  private Optional<Watch> newWatch(Reference<?> member, Map<Class<?>, Boolean> coverage) {
    Object object = member.get();
    return Optional.ofNullable(object == null ? null : coverage.get(object.getClass()))
        .map(
            seesEveryUse ->
                new Watch(
                    member, System.identityHashCode(object), seesEveryUse, began.transactions()));
  }

  /** Takes the probes off once they have had ample time. The next check reads what they saw. */
  public synchronized void stopWhenSettled() {
    long transactions = clock.transactions();
    if (stopped == null
        && clock.seconds() - began.seconds() >= LEAST_SECONDS_WATCHED
        && (transactions == 0 || transactions - began.transactions() >= 10 * staleAfter)) {
      stopped = transactions;
      publish(List.of());
      probesLinger = true;
    }
    if (probesLinger && probes.mayChange()) {
      probesLinger = false;
      probes.putOn(Set.of());
    }
  }

  private void publish(Collection<Watch> all) {
    @Nullable Watch[] slots = new Watch[Integer.highestOneBit(1 + 8 * all.size())];
    for (Watch watch : all) {
      int slot = watch.hash;
      while (slots[slot & (slots.length - 1)] != null) {
        slot++;
      }
      slots[slot & (slots.length - 1)] = watch;
    }
    table = slots;
  }
}
