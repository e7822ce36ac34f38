package io.leakchaser.tracker.paths;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.SmallGraph;
import java.util.BitSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PathSearchTest {
  private final SmallGraph heap = new SmallGraph();

  @Test
  void aLocalVariableKeepsAnObjectAliveUnlessItsThreadIsTheAgents() {
    HeapClass ours = heap.type("io.leakchaser.tracker.run.AgentThread");
    ours.link(ours.object(), heap.object("io.leakchaser.agent.AgentLoader"));
    int heldByTheAgent = heap.object("app.Session");
    int heldByTheApplication = heap.object("app.Session");
    heap.setLocal(heap.object(ours), "io.leakchaser.Walk.run", heldByTheAgent);
    heap.setLocal(heap.thread(), "app.Worker.run", heldByTheApplication);

    PathTree tree = search();

    assertThat(tree.isAlive(heldByTheApplication)).isTrue();
    assertThat(tree.isAlive(heldByTheAgent)).isFalse();
  }

  @Test
  void theValueOfAWeakEntryIsAliveOnlyWhileItsKeyIs() {
    HeapClass entry = heap.type("app.Entry", heap.type("java.lang.ref.Reference"));
    int key = heap.object("app.Key");
    int kept = heap.object("app.Session");
    int orphan = heap.object("app.Session");
    heap.setStatic("app.Cache", "key", key);
    heap.setStatic(
        "app.Cache",
        "entries",
        heap.list(
            heap.set(heap.set(heap.object(entry), "referent", key), "value", kept),
            heap.set(
                heap.set(heap.object(entry), "referent", heap.object("app.Key")),
                "value",
                orphan)));

    PathTree tree = search();

    assertThat(tree.isAlive(kept)).isTrue();
    assertThat(tree.isAlive(orphan)).isFalse();
  }

  private PathTree search() {
    BitSet all = new BitSet();
    all.set(0, heap.size());
    return PathSearch.run(heap, new Roles(heap, Set.of()), all, null);
  }
}
