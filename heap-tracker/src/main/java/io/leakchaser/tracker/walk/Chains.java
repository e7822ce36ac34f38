package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapGraph;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Copies long chains. A part of a chain is no even sample of it, so each is first followed to its
 * end, with no marks. Then as many of its links are copied as there is room for, at even distances.
 */
final class Chains {
  private static final double SHARE_OF_THE_TABLES = 0.98;

  /** Most that wait are the same chain, met at other links. */
  private static final int SHARES = 4;

  private static final int MOST_WAITING = 1 << 12;

  /** From one link to the next there are at most so many fields. */
  private static final int LONGEST_ROUTE = 3;

  /** Links that only share their hash with a copied one lie further apart than this. */
  private static final int LINKS_BETWEEN_COPIES = 512;

  private static final int MOST_TRIES = 200;
  private static final int LINKS_THAT_PROVE_A_ROUTE = 4;
  private static final int LINKS_AT_ONCE = 1 << 12;
  private static final long MOST_LINKS = 1 << 26;

  /** A chain that waits, and the fields from one of its links to the next. */
  private static final class Chain {
    final Pending first;
    final int[] fields = new int[LONGEST_ROUTE];
    final int[] offsets = new int[LONGEST_ROUTE];

    /** The class of the object that each field is read from. */
    final LiveClass[] owners = new LiveClass[LONGEST_ROUTE];

    int steps;
    int tries;

    /** How many followed the first when it was met. The application may have added more since. */
    long links;

    /** A copied link ends the chain if it comes within so many more. */
    int linksToTheNextCopy;

    boolean isBeingCopied;

    Chain(Pending first) {
      this.first = first;
    }
  }

  private final Walk walk;
  private final Deque<Chain> waiting = new ArrayDeque<>();

  private long linksToCountAtOnce = 1 << 18;
  private boolean hasMetAnother;

  /** Where the last call of {@link #advance} stopped. */
  private WeakReference<@Nullable Object> reached = new WeakReference<>(null);

  Chains(Walk walk) {
    this.walk = walk;
  }

  /** Keeps the object for later, if it is a link of a chain that goes on. */
  boolean claim(Pending pending, Object object) {
    hasMetAnother = true;
    if (waiting.size() == MOST_WAITING || pending.skipped != null) {
      return false;
    }
    Chain chain = new Chain(pending);
    for (chain.steps = 1; chain.steps <= LONGEST_ROUTE; chain.steps++) {
      if (findRoute(chain, object, object, 0)) {
        long counted = advance(chain, pending, linksToCountAtOnce);
        chain.links = counted < linksToCountAtOnce ? counted : MOST_LINKS;
        linksToCountAtOnce -= counted;
        return waiting.add(chain);
      }
    }
    return false;
  }

  private boolean findRoute(Chain chain, Object start, Object at, int step) {
    if (step == chain.steps) {
      Object link = start;
      chain.linksToTheNextCopy = LINKS_BETWEEN_COPIES;
      for (int i = 0; i < LINKS_THAT_PROVE_A_ROUTE && link != null; i++) {
        link = next(chain, link);
      }
      return link != null && link != start;
    }
    LiveClass type = walk.graph.classes.ofInstance(at);
    for (int i = 0; i < type.offsets.length && chain.tries++ < MOST_TRIES; i++) {
      Object target = RawAccess.reference(at, type.offsets[i]);
      chain.fields[step] = type.references[i];
      chain.offsets[step] = type.offsets[i];
      chain.owners[step] = type;
      if (target != null && findRoute(chain, start, target, step + 1)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Null at the end of the chain, and where its links have been copied some other way: from its
   * other end, or from a table that has them all. One such link may only have another's hash.
   */
  private @Nullable Object next(Chain chain, Object link) {
    Object next = follow(chain, link);
    boolean isCopied =
        next != null
            && !chain.isBeingCopied
            && walk.graph.find(next, chain.owners[0]) != HeapGraph.NONE;
    boolean isTheSecond = chain.linksToTheNextCopy > 0;
    chain.linksToTheNextCopy = isCopied ? LINKS_BETWEEN_COPIES : chain.linksToTheNextCopy - 1;
    return next != null && isCopied && (isTheSecond || follow(chain, next) == null) ? null : next;
  }

  private static @Nullable Object follow(Chain chain, Object link) {
    Object at = link;
    for (int step = 0; step < chain.steps && at != null; step++) {
      boolean fits = chain.owners[step].type.refersTo(at.getClass());
      at = fits ? RawAccess.reference(at, chain.offsets[step]) : null;
    }
    return at == null || at == link || at.getClass() != link.getClass() ? null : at;
  }

  /** Returns whether there were any. */
  boolean copyAll() {
    boolean any = !waiting.isEmpty();
    for (Chain chain; (chain = waiting.poll()) != null; ) {
      copy(chain, walk.roomForChains(SHARE_OF_THE_TABLES) / Math.min(SHARES, 1 + waiting.size()));
    }
    return any;
  }

  private void copy(Chain chain, int room) {
    LiveGraph graph = walk.graph;
    Pending link = chain.first;
    long left = advance(chain, link, chain.links);
    boolean hasGrown = left == chain.links && advance(chain, link, left + 1) > left;
    if (left == MOST_LINKS) {
      graph.setCut(link.number);
    }
    chain.isBeingCopied = true;
    int sizeAtFirst = graph.size();
    long stride = 1;
    for (int copied = 0; left > 0; copied++) {
      int used = graph.size() - sizeAtFirst;
      // The first links may lead to much else, so they say little of what a link costs.
      long affordable =
          used <= Math.max(0, room / 4) ? left : Math.max(1, (long) (room - used) * copied / used);
      long next = (left + affordable - 1) / affordable;
      if (advance(chain, link, next) < next) {
        graph.setCut(link.number);
        break;
      }
      Pending following = addReached(chain);
      if (following == null) {
        break;
      }
      graph.setStride(following.number, (int) next);
      if (next > 1) {
        graph.addEdge(chain.fields[chain.steps - 1], following.number);
        graph.endRun(link.number);
      }
      // The links that are passed over must not be reached from those that are copied.
      expand(link, next > 1 || stride > 1 ? chain.owners[0] : null);
      left -= next;
      stride = next;
      link = following;
    }
    expand(link, stride > 1 || hasGrown ? chain.owners[0] : null);
  }

  private @Nullable Pending addReached(Chain chain) {
    Object object = reached.get();
    return object == null || walk.graph.isFull()
        ? null
        : new Pending(object, walk.add(object, chain.owners[0]), walk.level - LONGEST_ROUTE);
  }

  private void expand(Pending link, @Nullable LiveClass skipped) {
    int first = walk.graph.size();
    hasMetAnother = false;
    link.skipped = skipped;
    walk.open(link);
    walk.drain();
    // A second chain that runs beside this one is every link's, and is there only once.
    for (int object = first; hasMetAnother && object < walk.graph.size(); object++) {
      walk.graph.setStride(object, 1);
    }
  }

  /** Goes on by at most so many links, and returns by how many it did. */
  private long advance(Chain chain, Pending from, long most) {
    reached = new WeakReference<>(from.get());
    chain.linksToTheNextCopy = 0;
    long done = 0;
    for (int more = LINKS_AT_ONCE; more == LINKS_AT_ONCE && done < most; done += more) {
      walk.step();
      more = advanceSome(chain, (int) Math.min(LINKS_AT_ONCE, most - done));
    }
    return done;
  }

  /** One link keeps all that follow it, so it is held only for a moment. */
  private int advanceSome(Chain chain, int most) {
    Object start = reached.get();
    Object link = start;
    int done = 0;
    for (Object next;
        link != null && done < most && (next = next(chain, link)) != null && next != start;
        done++) {
      link = next;
    }
    reached.clear();
    reached = new WeakReference<>(link);
    return done;
  }
}
