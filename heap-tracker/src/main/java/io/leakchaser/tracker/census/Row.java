package io.leakchaser.tracker.census;

import io.leakchaser.tracker.paths.Holding;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One line of a census: all that one field holds, in all of the objects that have it. An object
 * belongs to the last such field on its path. Containers that lie inside a container's members have
 * a row of their own, since a bound on a cache says nothing of a list in one of its entries.
 */
final class Row {
  /** Ends the holder's name in a key. */
  static final char SEPARATOR = '\t';

  private static final int DEEPEST_INSIDE = 4;
  private static final int MOST_HASHES = 256;

  /** A field with no more owners than this is no part of some container's members. */
  private static final int FEW_OWNERS = 3;

  final int number;
  final Holding.Form form;
  final boolean inJdk;

  /** The row of the field itself, which is this one unless this lies inside its members. */
  final Row outermost;

  private final String declarer;
  private final String name;
  private final int depth;
  @Nullable Row inside;

  // Sums in which each object counts for as many as it stands for.
  double entries;
  double owners;
  double dataBytes;
  double arrays;
  double bytes;
  double references;
  double cleared;

  /**
   * The entries that were found by sampling within an owner, and from how many they were scaled.
   */
  double scaledEntries;

  int samples;
  double ownersVariance;
  double dataVariance;

  int copiedOwners;
  double entriesOfCopiedOwners;
  double largest;
  double largestBytes;

  /** The position in the tree of what the owner with most bytes holds. */
  int largestTop;

  // The numbers of the first and the last object that gave entries or data.
  private int firstRead = Integer.MAX_VALUE;
  private int lastRead;

  int keysSeen;
  int keysKept;

  /**
   * Whether its field is a container's own, and so is the holder only where the JDK alone holds.
   */
  boolean isInContainer;

  boolean isCut;
  boolean isLocal;
  boolean isRecursive;
  @Nullable ClassTally classes;
  private @Nullable TreeSet<Long> clearedHashes;

  /** The holder is {@code declarer.name}, or the declarer alone. A crowd's name is its kind. */
  Row(int number, String declarer, String name, Holding.Form form, boolean inJdk) {
    this.number = number;
    this.declarer = declarer;
    this.name = name;
    this.form = form;
    this.inJdk = inJdk;
    outermost = this;
    depth = 0;
  }

  Row(int number, Row outer) {
    this.number = number;
    declarer = outer.declarer;
    name = outer.name;
    form = outer.form;
    inJdk = outer.inJdk;
    outermost = outer.outermost;
    depth = outer.depth + 1;
  }

  boolean mayHaveRowInside() {
    return depth < DEEPEST_INSIDE && !isCrowd();
  }

  boolean isInside() {
    return depth > 0;
  }

  /** The constants of the classes that are roots. They come with the code that has run. */
  boolean isOfConstants() {
    return form == Holding.Form.ROOT && declarer.equals("java.lang.Class");
  }

  boolean isDeclaredBeside(Row other) {
    return declarer.equals(other.declarer);
  }

  boolean isCrowd() {
    return form == Holding.Form.THREAD || form == Holding.Form.CLASSES;
  }

  String holder() {
    return name.isEmpty() || isCrowd() ? declarer : declarer + "." + name;
  }

  /** The same in every census. */
  String key() {
    return isCrowd()
        ? declarer + SEPARATOR + name
        : depth == 0 ? holder() : holder() + SEPARATOR + depth;
  }

  /** Whether it is a field of many like objects, which some other holder keeps. */
  boolean isPartOfMembers() {
    return isInside() || (copiedOwners > FEW_OWNERS && 2 * largestBytes < bytes);
  }

  /** A lone object in a sampled container stands for itself, and not for many like it. */
  double correction() {
    return copiedOwners <= FEW_OWNERS && entries > 0 && !isCrowd()
        ? entriesOfCopiedOwners / entries
        : copiedOwners <= FEW_OWNERS && owners > 0 && !isCrowd() ? copiedOwners / owners : 1;
  }

  void wasReadAt(int object) {
    firstRead = Math.min(firstRead, object);
    lastRead = Math.max(lastRead, object);
  }

  void hasCleared(long hash) {
    clearedHashes = clearedHashes == null ? new TreeSet<>() : clearedHashes;
    if (clearedHashes.add(hash) && clearedHashes.size() > MOST_HASHES) {
      clearedHashes.pollLast();
    }
  }

  ClassTally classes() {
    if (classes == null) {
      classes = new ClassTally();
    }
    return classes;
  }

  Reading read() {
    double scale = correction();
    boolean few = copiedOwners <= FEW_OWNERS;
    double variance =
        (samples == 0 ? 0 : scaledEntries * scaledEntries / samples) + (few ? 0 : ownersVariance);
    return new Reading(
        Math.round(scale * entries),
        few && !isCrowd() ? copiedOwners : Math.round(owners),
        Math.round(largest),
        Math.round(scale * dataBytes),
        Math.round(scale * arrays),
        Math.round(scale * bytes),
        (float) (Math.sqrt(variance) / Math.max(1, entries)),
        few && samples == 0 && entries <= copiedOwners
            ? 0
            : (float) (Math.sqrt(dataVariance) / Math.max(1, dataBytes)),
        references == 0
            ? Reading.Weak.NONE
            : new Reading.Weak(
                Math.round(scale * references),
                Math.round(scale * cleared),
                keepsItsKeys(),
                clearedHashes == null ? List.of() : List.copyOf(clearedHashes)),
        isCrowd()
            ? Reading.Shape.CROWD
            : isCut
                ? Reading.Shape.CUT
                : isRecursive
                    ? Reading.Shape.RECURSIVE
                    : isLocal ? Reading.Shape.LOCAL : Reading.Shape.PLAIN,
        classes == null ? List.of() : classes.commonest(scale),
        Math.min(firstRead, lastRead),
        lastRead);
  }

  private boolean keepsItsKeys() {
    return keysKept > 1 && 2 * keysKept >= keysSeen;
  }
}
