package io.leakchaser.tracker.verdict;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.census.Piles;
import io.leakchaser.tracker.census.Reading;
import io.leakchaser.tracker.graph.HeapGraph;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One bug is one finding: the holders that keep the same objects, or grow in one object.
 *
 * @param head the holder that names it
 * @param decisive the verdict that makes it a finding or a note
 * @param others the further holders, with most objects first
 */
public record Bug(Verdict head, Verdict decisive, List<Verdict> others) {

  public static List<Bug> of(List<Verdict> verdicts) {
    List<List<Verdict>> merged = new ArrayList<>();
    for (Verdict verdict : verdicts) {
      List<Verdict> joined = new ArrayList<>();
      for (Iterator<List<Verdict>> earlier = merged.iterator(); earlier.hasNext(); ) {
        List<Verdict> bug = earlier.next();
        if (bug.stream().anyMatch(other -> areOneBug(verdict, other))) {
          joined.addAll(bug);
          earlier.remove();
        }
      }
      joined.add(verdict);
      merged.add(joined);
    }
    return merged.stream().map(Bug::named).toList();
  }

  private static boolean areOneBug(Verdict one, Verdict other) {
    Evidence.Claim claim = one.evidence().holder().claim();

    if (claim != other.evidence().holder().claim() || claim == Evidence.Claim.ASSERTION) {
      return false;
    }
    Pile.Place place = one.pile().place();
    Pile.Place itsPlace = other.pile().place();
    boolean sameHolder =
        place.holder() != null
            && place.holder().equals(itsPlace.holder())
            && one.pile().nature() != Pile.Nature.THREADS;
    boolean sameOwner =
        claim != Evidence.Claim.SIZE
            && place.owner() != HeapGraph.NONE
            && place.owner() == itsPlace.owner();
    return one.pile().size().group().equals(other.pile().size().group())
        || (sameHolder
            && (one.pile().nature() == Pile.Nature.CLASSES)
                == (other.pile().nature() == Pile.Nature.CLASSES))
        || (sameOwner && one.isSuspect() && other.isSuspect());
  }

  /**
   * The unbounded holder that has most and, of equals, the first by name. No id depends on the run.
   */
  private static Bug named(List<Verdict> all) {
    Comparator<Verdict> standing =
        Comparator.comparing((Verdict one) -> one.isSuspect() && one.rule() != Rule.SMALL)
            .thenComparing(one -> one.rule() == Rule.REPORTED)
            .thenComparing(one -> one.pile().nature() == Pile.Nature.THREADS)
            .thenComparing(one -> one.pile().bound() == null)
            .thenComparing(one -> !isWeak(one) && one.pile().nature() != Pile.Nature.THREAD_LOCAL);
    Verdict best = Collections.max(all, standing.thenComparingLong(Bug::sizeOf));
    Verdict head =
        all.stream()
            .filter(one -> standing.compare(one, best) == 0)
            .filter(one -> sizeOf(one) >= (1 - Piles.EQUAL_COUNTS) * sizeOf(best))
            .min(Comparator.comparing(one -> one.pile().key()))
            .orElse(best);
    return new Bug(
        head,
        head.isFinding() ? head : all.stream().filter(Verdict::isFinding).findFirst().orElse(head),
        all.stream()
            .filter(one -> !one.pile().key().equals(head.pile().key()))
            .sorted(Comparator.comparingLong(one -> -one.pile().count()))
            .toList());
  }

  /** One array has as many objects as it has slots in use. */
  private static long sizeOf(Verdict verdict) {
    Pile pile = verdict.pile();
    return pile.nature() == Pile.Nature.ARRAY
        ? Math.max(pile.count(), verdict.evidence().growth().latest().entries())
        : pile.count();
  }

  private static boolean isWeak(Verdict verdict) {
    Reading now = verdict.evidence().growth().latest();
    return 2 * now.weak().references() > now.entries();
  }

  public boolean isFinding() {
    return decisive.isFinding();
  }

  /** The head first. */
  public List<Verdict> all() {
    return Stream.concat(Stream.of(head), others.stream()).toList();
  }

  /** What the holders retain together. */
  public long bytes() {
    Map<String, Long> byGroup = new HashMap<>();
    for (Verdict one : all()) {
      if (one.isSuspect() == head.isSuspect()) {
        byGroup.put(one.pile().size().group(), one.pile().size().bytes());
      }
    }
    return byGroup.values().stream().mapToLong(Long::longValue).sum();
  }
}
