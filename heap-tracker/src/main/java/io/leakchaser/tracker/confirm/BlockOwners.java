package io.leakchaser.tracker.confirm;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.offheap.Block;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.walk.Addresses;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Finds the object that owns each off-heap block or handle: one with its address in an instance
 * field.
 */
final class BlockOwners {

  /** How far a cleaner's action may be from the field. */
  private static final int DEEPEST_IN_CLEANER = 4;

  /**
   * A block that is still allocated.
   *
   * @param number its position among the suspects
   * @param owner {@link HeapGraph#NONE} if no object has its address
   */
  record Unfreed(int number, int owner, long size) {}

  private final HeapDump graph;
  private final List<Integer> blocks = new ArrayList<>();
  private final Map<Long, List<Integer>> byAddress = new HashMap<>();

  BlockOwners(HeapDump graph, int[] objects) {
    this.graph = graph;
    for (int number = 0; number < objects.length; number++) {
      int object = objects[number];
      if (object != HeapGraph.NONE && graph.classOf(object).name().equals(Block.class.getName())) {
        blocks.add(number);
        byAddress.put(graph.number(object, "address"), new ArrayList<>());
      }
    }
    if (!blocks.isEmpty()) {
      search();
    }
  }

  /** Whether these are alive decides about the blocks. */
  IntStream candidates() {
    return byAddress.values().stream().flatMap(List::stream).mapToInt(Integer::intValue);
  }

  /**
   * Puts each block's owner in the block's place among the objects. A block is left out if
   * something dead has its address, as that is a cleaner or finalizer about to free it.
   */
  List<Unfreed> replace(int[] objects, PathTree tree) {
    List<Unfreed> unfreed = new ArrayList<>();
    for (int number : blocks) {
      int block = objects[number];
      List<Integer> candidates = byAddress.getOrDefault(graph.number(block, "address"), List.of());
      objects[number] = HeapGraph.NONE;
      if (candidates.stream().allMatch(tree::isAlive)) {
        objects[number] =
            candidates.stream()
                .map(candidate -> cleanedObject(candidate, tree))
                .min(Comparator.comparingInt(tree::rank))
                .orElse(HeapGraph.NONE);
        unfreed.add(new Unfreed(number, objects[number], graph.number(block, "size")));
      }
    }
    return unfreed;
  }

  /** A cleaner's action has the address on behalf of the object that the cleaner waits for. */
  private int cleanedObject(int candidate, PathTree tree) {
    int at = candidate;
    for (int depth = 0; depth < DEEPEST_IN_CLEANER && at != HeapGraph.NONE; depth++) {
      if (graph.classOf(at).isOrExtends("java.lang.ref.PhantomReference")) {
        int referent = graph.reference(at, "referent");
        return tree.isAlive(referent) ? referent : candidate;
      }
      at = tree.parent(at);
    }
    return candidate;
  }

  private void search() {
    String[][] fields = new String[graph.classes().size()][];
    for (int object = 0; object < graph.size(); object++) {
      HeapClass type = graph.classOf(object);
      if (graph.asClass(object) != null) {
        continue;
      }
      if (fields[type.index()] == null) {
        fields[type.index()] = integralFields(object, type);
      }
      for (String field : fields[type.index()]) {
        long value = graph.number(object, field);
        List<Integer> candidates = value < Addresses.LOWEST ? null : byAddress.get(value);
        if (candidates != null) {
          candidates.add(object);
        }
      }
    }
  }

  private String[] integralFields(int example, HeapClass type) {
    List<String> names = new ArrayList<>();
    boolean ourBooks =
        type.name().equals(Block.class.getName())
            || type.name().startsWith("io.leakchaser.offheap.");
    for (HeapClass at = ourBooks ? null : type; at != null; at = at.superclass()) {
      for (HeapField field : at.fields()) {
        if (!field.isStatic() && !field.isReference() && isIntegral(example, field)) {
          names.add(field.name());
        }
      }
    }
    return names.toArray(String[]::new);
  }

  private boolean isIntegral(int example, HeapField field) {
    try {
      graph.number(example, field.name());
      return true;
    } catch (IllegalArgumentException floatingPoint) {
      return false;
    }
  }
}
