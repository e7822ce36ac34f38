package io.leakchaser.tracker.dominators;

import io.leakchaser.tracker.graph.IntTable;
import java.util.Arrays;
import java.util.function.IntFunction;

/** A growing list of edges between numbered nodes. */
public final class Edges {
  // Chunks are never copied, and so leave no garbage in scratch space.
  private static final int CHUNK_BITS = 18;
  private static final int WITHIN_CHUNK = (1 << CHUNK_BITS) - 1;

  private final IntFunction<IntTable> tables;
  private IntTable[] chunks = new IntTable[1];
  private int size;

  /** {@code tables} gives a table of so many zeros. */
  public Edges(IntFunction<IntTable> tables) {
    this.tables = tables;
  }

  public void add(int from, int to) {
    if (size == Integer.MAX_VALUE - 1) {
      throw new IllegalStateException("More than " + size + " references join their objects");
    }
    int chunk = size >>> CHUNK_BITS;
    if (chunk == chunks.length) {
      chunks = Arrays.copyOf(chunks, 2 * chunk);
    }
    if ((size & WITHIN_CHUNK) == 0) {
      chunks[chunk] = tables.apply(2 << CHUNK_BITS);
    }
    chunks[chunk].set(2 * (size & WITHIN_CHUNK), from);
    redirect(size++, to);
  }

  public int size() {
    return size;
  }

  public int from(int edge) {
    return chunks[edge >>> CHUNK_BITS].get(2 * (edge & WITHIN_CHUNK));
  }

  public int to(int edge) {
    return chunks[edge >>> CHUNK_BITS].get(2 * (edge & WITHIN_CHUNK) + 1);
  }

  public void redirect(int edge, int to) {
    chunks[edge >>> CHUNK_BITS].set(2 * (edge & WITHIN_CHUNK) + 1, to);
  }
}
