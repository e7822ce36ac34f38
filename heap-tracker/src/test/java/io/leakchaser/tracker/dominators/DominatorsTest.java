package io.leakchaser.tracker.dominators;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.graph.IntTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DominatorsTest {
  private static final class Ints implements IntTable {
    private final int[] values;

    Ints(int size) {
      values = new int[size];
    }

    @Override
    public int get(int index) {
      return values[index];
    }

    @Override
    public void set(int index, int value) {
      values[index] = value;
    }

    @Override
    public void clear() {
      Arrays.fill(values, 0);
    }
  }

  @Test
  void agreesWithTheDefinitionOnRandomGraphs() {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      int size = 1 + random.nextInt(60);
      // A short reach makes deep trees, and a long one bushy trees.
      int reach = 1 + random.nextInt(size);
      int[] parents = new int[size];
      List<int[]> all = new ArrayList<>();
      for (int node = 1; node < size; node++) {
        parents[node] = node - 1 - random.nextInt(Math.min(node, reach));
        all.add(new int[] {parents[node], node});
      }
      Edges others = new Edges(Ints::new);
      for (int left = random.nextInt(1 + size * (seed % 4) / 2); left > 0; left--) {
        int[] edge = {random.nextInt(size), random.nextInt(size)};
        all.add(edge);
        others.add(edge[0], edge[1]);
      }

      int[] expected = byDefinition(size, all);

      IntUnaryOperator found = Dominators.of(size, node -> parents[node], others, Ints::new);

      assertThat(IntStream.range(1, size).map(found).toArray())
          .as("seed %d", seed)
          .isEqualTo(Arrays.copyOfRange(expected, 1, size));
    }
  }

  @Test
  void aDoublyLinkedRingNeedsNoDeepStack() {
    int size = 400_000;
    Edges others = new Edges(Ints::new);
    for (int node = 2; node < size; node++) {
      others.add(node, node - 1);
    }
    others.add(1, size - 1);

    IntUnaryOperator found = Dominators.of(size, node -> node - 1, others, Ints::new);

    assertThat(IntStream.range(2, size).map(found).distinct()).containsExactly(1);
  }

  /** A node dominates those that its removal cuts off. The nearest has the highest number. */
  private static int[] byDefinition(int size, List<int[]> edges) {
    int[] dominators = new int[size];
    for (int removed = 1; removed < size; removed++) {
      BitSet reached = reachedWithout(removed, edges);
      for (int node = 1; node < size; node++) {
        if (node != removed && !reached.get(node)) {
          dominators[node] = removed;
        }
      }
    }
    return dominators;
  }

  private static BitSet reachedWithout(int removed, List<int[]> edges) {
    BitSet reached = new BitSet();
    reached.set(0);
    for (int before = 0; before < reached.cardinality(); ) {
      before = reached.cardinality();
      for (int[] edge : edges) {
        if (reached.get(edge[0]) && edge[1] != removed) {
          reached.set(edge[1]);
        }
      }
    }
    return reached;
  }
}
