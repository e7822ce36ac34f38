package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapGraph;
import java.util.BitSet;

/**
 * Chooses among an object's references to others of its class. A cache's entries are in a table and
 * in one list or two, and a sample that went along all of these would take them for a vast tree.
 */
final class Siblings {
  /** Two objects with one hash pass for one that was met twice. */
  private static final int MOST_BY_CHANCE = 12;

  private final LiveGraph graph;
  private final BitSet inTables = new BitSet();
  private final BitSet behindMembers = new BitSet();

  Siblings(LiveGraph graph) {
    this.graph = graph;
  }

  void isInATable(int object) {
    mark(object, inTables, behindMembers);
  }

  /** A member of a table, or another behind one, refers to it. */
  void isBehindAMember(int object) {
    mark(object, behindMembers, inTables);
  }

  private void mark(int object, BitSet these, BitSet others) {
    if (object != HeapGraph.NONE) {
      if (others.get(object) && !these.get(object)) {
        LiveClass type = graph.liveClassOf(object);
        // An entry also moves to the front of its bucket when its map is resized.
        type.linksItsMembers |= !type.liesInBuckets && ++type.membersMetTwice > MOST_BY_CHANCE;
      }
      these.set(object);
    }
  }

  /** The sibling in this field has been copied already. */
  void metAgain(Object object, LiveClass type, int field, Object sibling, boolean isFromATable) {
    if (sibling != object && fieldTo(object, sibling, type) < 0) {
      if (isFromATable) {
        isBehindAMember(graph.find(sibling, type));
      } else {
        type.formsANet |= isFollowed(object, type, field, false);
      }
    }
  }

  /** The index among the type's references of the field by which one object refers to another. */
  static int fieldTo(Object target, Object from, LiveClass type) {
    for (int i = 0; i < type.offsets.length; i++) {
      if (RawAccess.reference(from, type.offsets[i]) == target) {
        return i;
      }
    }
    return -1;
  }

  /** An entry from a table goes on in its bucket. Any other keeps to its first list or tree. */
  static boolean isFollowed(Object object, LiveClass type, int field, boolean isFromATable) {
    int back = backField(object, type, field);
    if (isFromATable) {
      return back < 0 || !isInAList(object, type, field, back);
    }
    for (int first = 0; first < type.offsets.length; first++) {
      int itsBack = first == field ? back : backField(object, type, first);
      if (itsBack >= 0) {
        return field == first || field == itsBack || back == first || back == itsBack;
      }
    }
    return true;
  }

  /** By which field the sibling in this one refers back; negative if there is none. */
  private static int backField(Object object, LiveClass type, int field) {
    Object sibling = RawAccess.reference(object, type.offsets[field]);
    return sibling != null && sibling != object && sibling.getClass() == object.getClass()
        ? fieldTo(object, sibling, type)
        : -1;
  }

  private static boolean isInAList(Object object, LiveClass type, int field, int back) {
    Object previous = RawAccess.reference(object, type.offsets[back]);
    return previous != null
        && previous.getClass() == object.getClass()
        && RawAccess.reference(previous, type.offsets[field]) == object;
  }
}
