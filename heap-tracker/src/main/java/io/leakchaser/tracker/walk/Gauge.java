package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.Route;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a holder has now by following a route through the live heap. It needs no search and
 * no marks, and it keeps neither objects nor classes alive.
 */
public final class Gauge {
  private static final long ITSELF = -1;

  /** A route that needs more open objects than this has gone astray. */
  private static final int DEEPEST = 1 << 14;

  private static final int LEAST_FALL = 100;
  private static final long NANOS_TO_RESIZE_EACH = 500;
  private static final long LONGEST_WAIT_NANOS = 200_000_000;

  private record Start(WeakReference<Object> object, long offset) {}

  private record Link(WeakReference<Class<?>> declarer, long offset) {}

  /** A count, and how many of the witnesses were among the counted. */
  public record Reading(long count, int witnessesFound, int witnesses) {}

  private final List<Start> starts = new ArrayList<>();
  private final List<Link> links = new ArrayList<>();
  private final WeakReference<Class<?>> memberClass;
  private final Route.Counting counting;
  private List<WeakReference<Object>> witnesses;

  public Gauge(LiveGraph graph, Route route) {
    for (Route.Start start : route.starts()) {
      starts.add(
          new Start(
              new WeakReference<>(graph.object(start.object())),
              start.field() < 0 ? ITSELF : graph.classes.offset(start.field())));
    }
    for (int field : route.fields()) {
      LiveClass declarer = (LiveClass) graph.field(field).declarer();
      links.add(new Link(new WeakReference<>(declarer.type), graph.classes.offset(field)));
    }
    memberClass = new WeakReference<>(graph.classes.all().get(route.memberClass()).type);
    counting = route.counting();
    witnesses = route.witnesses().stream().map(graph::object).map(WeakReference::new).toList();
  }

  /** Takes over the older witnesses of the gauge that this one replaces. */
  public void keepWitnessesOf(Gauge earlier) {
    if (earlier.memberClass.refersTo(memberClass.get()) && !earlier.witnesses.isEmpty()) {
      witnesses = earlier.witnesses;
    }
  }

  /**
   * Null if the route has led in a circle, or is no longer a tree. A map has only some of its
   * entries in reach while it resizes, so a count far below the last one is taken again.
   */
  public @Nullable Reading read(long lastCount, Pace pace) {
    Reading reading = readOnce(pace);
    if (reading == null || lastCount - reading.count() < Math.max(LEAST_FALL, lastCount / 10)) {
      return reading;
    }
    LockSupport.parkNanos(Math.min(LONGEST_WAIT_NANOS, NANOS_TO_RESIZE_EACH * lastCount));
    Reading again = readOnce(pace);
    return again == null || again.count() > reading.count() ? again : reading;
  }

  private @Nullable Reading readOnce(Pace pace) {
    Count count = new Count(pace);
    for (Start start : starts) {
      Object object = start.object().get();
      if (object != null
          && !count.from(
              start.offset() == ITSELF ? object : RawAccess.reference(object, start.offset()))) {
        return null;
      }
    }
    return new Reading(count.members, count.witnessesFound, witnesses.size());
  }

  /** One traversal, depth first. */
  private final class Count {
    private final Pace pace;
    private final @Nullable Class<?> member = memberClass.get();
    private final IdentityHashMap<Class<?>, long[]> offsetsByClass = new IdentityHashMap<>();
    private final @Nullable Object[] wanted = witnesses.stream().map(Reference::get).toArray();
    private final List<Object> open = new ArrayList<>();
    private int[] positions = new int[16];

    // Brent's method: a circle comes back to the object that was noted at the last power of two.
    private @Nullable Object milestone;
    private long opened;

    long members;
    int witnessesFound;

    Count(Pace pace) {
      this.pace = pace;
    }

    boolean from(@Nullable Object start) {
      boolean isTree = visit(start);
      while (isTree && !open.isEmpty()) {
        int top = open.size() - 1;
        Object object = open.get(top);
        int position = positions[top]++;
        int length;
        Object child;
        if (object instanceof Object[] elements) {
          length = elements.length;
          child = elements[position];
        } else {
          long[] offsets = offsetsOf(object.getClass());
          length = offsets.length;
          child = RawAccess.reference(object, offsets[position]);
        }
        if (position == length - 1) {
          // Before the child is opened, so that a chain needs no depth.
          open.remove(top);
        }
        isTree = visit(child);
      }
      return isTree;
    }

    private boolean visit(@Nullable Object object) {
      pace.step();
      if (object == null) {
        return true;
      }
      if (object.getClass() == member) {
        count(object);
        if (counting != Route.Counting.LINKS) {
          return true;
        }
      }
      int length =
          object instanceof Object[] elements
              ? elements.length
              : offsetsOf(object.getClass()).length;
      if (length == 0) {
        return true;
      }
      if (object == milestone || open.size() == DEEPEST) {
        return false;
      }
      if (Long.bitCount(++opened) == 1) {
        milestone = object;
      }
      if (open.size() == positions.length) {
        positions = Arrays.copyOf(positions, 2 * positions.length);
      }
      positions[open.size()] = 0;
      open.add(object);
      return true;
    }

    private void count(Object object) {
      if (counting == Route.Counting.ELEMENTS) {
        members += object instanceof String text ? text.length() : usedElements(object);
        return;
      }
      members++;
      for (int i = 0; i < wanted.length; i++) {
        if (wanted[i] == object) {
          wanted[i] = null;
          witnessesFound++;
        }
      }
    }

    /** Zeros may be data, so an array of primitives counts as at least half full. */
    private int usedElements(Object array) {
      int least = array instanceof Object[] ? 0 : Array.getLength(array) / 2;
      return Math.max(least, ArrayUse.of(array, pace));
    }

    private long[] offsetsOf(Class<?> type) {
      long[] offsets = offsetsByClass.get(type);
      if (offsets == null) {
        offsets =
            links.stream()
                .filter(
                    link -> {
                      Class<?> declarer = link.declarer().get();
                      return declarer != null && declarer.isAssignableFrom(type);
                    })
                .mapToLong(Link::offset)
                .toArray();
        offsetsByClass.put(type, offsets);
      }
      return offsets;
    }
  }
}
