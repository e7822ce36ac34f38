package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import org.jspecify.annotations.Nullable;

/** Takes an array's elements in an order whose every beginning is spread evenly over the array. */
final class ArraySampler {
  /** Steps of the golden ratio keep in step with no pattern in the array. */
  private static final long GOLDEN = 0x9E3779B9L;

  private static final int BATCH = 64;
  private static final int MOST_SLOTS_AT_ONCE = 1 << 12;

  /** A long array's elements count as narrower by this, so that each is copied whole. */
  private static final int CREDIT_OF_A_MEMBER = 3;

  private static final int LONG = 64;
  private static final int PROBED_ELEMENTS = 8;

  /** An array that changes by less than this while it is copied counts as it was copied. */
  private static final double SAME = 0.03;

  /** For all arrays together. Past it, how many slots are filled is estimated. */
  private static final long MOST_SLOTS_COUNTED = 1 << 24;

  private static final int SHORTEST_WITNESSED = 20;
  private static final int MEMBERS_WITNESSED = 4;
  private static final int CLASSES_OF_A_REGISTRY = 5;
  private static final int LARGEST_REGISTRY = 1 << 13;

  private static final String FORWARDING_NODE =
      "java.util.concurrent.ConcurrentHashMap$ForwardingNode";

  private final Walk walk;

  private long slotsCounted;

  /** Of the array that was read last; negative if it has died. */
  private int length;

  /** Whether that array was a map's table, and now leads to a larger one. */
  private boolean hasMoved;

  ArraySampler(Walk walk) {
    this.walk = walk;
  }

  /** Takes a batch, and comes back for the next when all that hangs from this one is copied. */
  void takeMore(Pending array) {
    long allowed =
        Math.max(
            isRegistry(array) ? LARGEST_REGISTRY : 0,
            1L << Math.max(0, Math.min(Integer.SIZE, walk.level - array.width)));
    if (array.taken > 0 && (array.taken >= allowed || !walk.hasRoom())) {
      walk.postpone(array);
      return;
    }
    if (array.cursor == 0 && array.taken == 0) {
      countFilled(array);
    }
    // What the elements open lies above this, and is copied first.
    walk.open(array);
    long most = Math.min(array.taken + BATCH, allowed);
    long end = (long) array.cursor + MOST_SLOTS_AT_ONCE;
    hasMoved = false;
    while (array.taken < most && takeOne(array, end)) {}
    boolean isDone =
        length < 0
            || hasMoved
            || array.cursor >= span(length)
            || (array.taken == array.filled && array.filled <= LONG);
    walk.graph.endRun(array.number);
    if (isDone) {
      if (length < 0
          || (!hasMoved
              && array.filled > LONG
              && Math.abs(array.filled - array.taken) > SAME * array.filled)) {
        scale(array);
      }
      array.clear();
      array.isDone = true;
    }
  }

  /** Members of many classes, as a container's beans, cannot stand for one another. */
  private static boolean isRegistry(Pending array) {
    int classes = Long.bitCount(array.classes);
    return array.filled <= LARGEST_REGISTRY
        && classes >= CLASSES_OF_A_REGISTRY
        && 2 * classes >= Math.min(array.taken, Long.SIZE / 2);
  }

  /** Returns false if there is none before the cursor gets to the end. */
  private boolean takeOne(Pending array, long end) {
    Object element = next(array, end);
    // One such node fills every slot that has moved. It is no sample, and the new table is all.
    if (element != null && element.getClass().getName().equals(FORWARDING_NODE)) {
      walk.link(array, HeapGraph.ELEMENT, element, 0, 0);
      hasMoved = true;
      return false;
    }
    if (element != null) {
      if (length >= SHORTEST_WITNESSED && array.taken < Long.SIZE) {
        note(array, element);
      }
      int wider =
          Integer.SIZE
              - Integer.numberOfLeadingZeros(array.taken)
              - (length >= LONG ? CREDIT_OF_A_MEMBER : 0);
      int flags =
          Pending.ELEMENT
              | Pending.INDEXED
              | (array.taken++ < PROBED_ELEMENTS ? Pending.PROBED : 0);
      walk.siblings.isInATable(
          walk.link(array, HeapGraph.ELEMENT, element, Math.max(0, wider), flags));
    }
    return element != null;
  }

  /** The member is the element or, if that is a map's entry, its value. A set's has none. */
  private void note(Pending array, Object element) {
    LiveClasses classes = walk.graph.classes;
    HeapField value = classes.ofInstance(element).value;
    Object member =
        value == null ? element : RawAccess.reference(element, classes.place(value.number()));
    if (member != null) {
      LiveClass type = classes.of(member.getClass());
      array.classes |= type.isJdk ? 0 : 1L << type.index();
      if (array.taken < (array.filled > LONG ? MEMBERS_WITNESSED : 1)) {
        boolean isOfASet = member.getClass() == Object.class || member instanceof Boolean;
        walk.graph.noteFirstMember(array.number, isOfASet ? element : member);
      }
    }
  }

  /** Only this method holds the array, which may be most of the heap, and only for a moment. */
  private @Nullable Object next(Pending pending, long most) {
    if (!(pending.get() instanceof Object[] array)) {
      length = -1;
      return null;
    }
    length = array.length;
    long span = span(length);
    long step = ((GOLDEN * (span / 2)) >>> Integer.SIZE) | 1;
    Object element = null;
    for (long end = Math.min(span, most);
        element == null && pending.cursor < end;
        pending.cursor++) {
      // In pairs, which shows at once if each element leads to its neighbour.
      int index = (int) ((pending.cursor / 2 * 2L * step + pending.cursor % 2) & (span - 1));
      element = index < length ? array[index] : null;
    }
    return element;
  }

  /** The least power of two that is not below the length, as far as a cursor can count. */
  private static long span(int length) {
    return Math.min(1L << 30, Long.highestOneBit(2L * length - 1));
  }

  /** At once, since the application may add to the array or replace it before all is copied. */
  private void countFilled(Pending array) {
    int from = 0;
    do {
      walk.step();
      array.filled += filledFrom(array, from);
      from += MOST_SLOTS_AT_ONCE;
    } while (from < length && from > 0 && slotsCounted + length <= MOST_SLOTS_COUNTED);
    slotsCounted += Math.min(from, Math.max(0, length));
    array.filled = length >= 0 && (from >= length || from < 0) ? array.filled : -1;
  }

  /** Makes the elements that were taken stand for all. */
  void scale(Pending array) {
    if (array.taken > 0 && array.filled > 0) {
      walk.graph.setScale(array.number, (float) array.filled / array.taken);
    } else if (array.taken > 0 && array.get() instanceof Object[] whole) {
      walk.graph.setScale(array.number, (float) span(whole.length) / array.cursor);
    } else {
      walk.graph.setCut(array.number);
    }
  }

  private int filledFrom(Pending pending, int from) {
    if (!(pending.get() instanceof Object[] array)) {
      length = -1;
      return 0;
    }
    length = array.length;
    return ArrayUse.filled(array, from, (int) Math.min(length, (long) from + MOST_SLOTS_AT_ONCE));
  }
}
