package io.leakchaser.tracker.census;

import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.paths.PathTree;
import java.util.BitSet;
import java.util.Collection;

/**
 * Labels each object with the row that a reader would call its holder: the last one that is
 * measured or, above those, the last that is no part of some container's members.
 */
final class RowLabels implements Territories.Labels {
  /** With so many threads or classes of one kind, what each has is a part of the crowd. */
  private static final int LARGE_CROWD = 100;

  private final Census census;
  private final PathTree tree;
  private final IntTable labels;
  private final BitSet measured = new BitSet();

  RowLabels(Census census, Collection<Row> toMeasure) {
    this.census = census;
    tree = census.heap.tree();
    labels = census.spareTable();
    toMeasure.forEach(row -> measured.set(of(row)));
    for (int position = 0; position < tree.size(); position++) {
      int parent = tree.parentRankAt(position) - 1;
      int above = parent < 0 ? 0 : labels.get(parent);
      boolean begins = census.isTop(position) && begins(census.rowAt(position), above);
      labels.set(position, begins ? of(census.rowAt(position)) : above);
    }
  }

  static int of(Row row) {
    return row.number + 1;
  }

  static boolean isLargeCrowd(Row row) {
    return row.isCrowd() && row.entries >= LARGE_CROWD;
  }

  Row row(int label) {
    return census.rows.all.get(label - 1);
  }

  @Override
  public boolean isLink(int field) {
    return census.rows.links.has(field);
  }

  private boolean begins(Row row, int above) {
    if (above == 0 || measured.get(of(row))) {
      return true;
    }
    if (measured.get(above)) {
      return false;
    }
    Row outer = row(above);
    // Each of a pool's threads may have the same local variable, field or thread-local.
    boolean ofFewThreads = outer.form == Holding.Form.THREAD && !isLargeCrowd(outer);
    return !row.isPartOfMembers() || (ofFewThreads && !row.isInside());
  }

  @Override
  public int at(int position) {
    return labels.get(position);
  }

  @Override
  public boolean isMeasured(int label) {
    return measured.get(label);
  }

  @Override
  public boolean isCore(int position) {
    return census.rowAt(position).outermost == row(at(position)).outermost
        && (!census.isInMember(position) || census.isMember(position));
  }

  @Override
  public float weightAt(int position) {
    return census.weightAt(position);
  }

  @Override
  public float bytesBelow(int position) {
    return census.bytesBelow(position);
  }
}
