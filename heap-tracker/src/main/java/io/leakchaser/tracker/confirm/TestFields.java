package io.leakchaser.tracker.confirm;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.paths.PathSearch;
import io.leakchaser.tracker.paths.PathTree;
import io.leakchaser.tracker.paths.Roles;
import io.leakchaser.tracker.paths.TestRunners;
import java.util.BitSet;

/**
 * The fields of a leak test and of test infrastructure. What they keep is excused, so a path
 * through one must not hide a longer one through a fixture.
 */
record TestFields(Roles roles, String testClass, BitSet suspects) implements PathSearch.LastResort {
  /** In a container. A linked list would otherwise be climbed once for each suspect in it. */
  private static final int DEEPEST = 64;

  @Override
  public boolean includes(PathTree tree, int object, int field, int target) {
    if (!suspects.get(target)) {
      return false;
    }
    int owner = object;
    int edge = field;
    for (int steps = 0; steps < DEEPEST && !roles.canHold(edge); steps++) {
      edge = tree.edge(owner);
      owner = tree.parent(owner);
    }
    return roles.canHold(edge)
        && (TestRunners.declare(tree.graph().field(edge).declarer().name())
            || isTest(tree.graph().classOf(owner)));
  }

  /** A nested test runs with an instance of each class around it. */
  private boolean isTest(HeapClass type) {
    for (int end = testClass.length(); end > 0; end = testClass.lastIndexOf('$', end - 1)) {
      if (type.isOrExtends(testClass.substring(0, end))) {
        return true;
      }
    }
    return false;
  }
}
