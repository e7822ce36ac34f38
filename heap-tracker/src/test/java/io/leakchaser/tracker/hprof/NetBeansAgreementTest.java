package io.leakchaser.tracker.hprof;

import static io.leakchaser.tracker.hprof.HeapDump.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.paths.SearchedHeap;
import io.leakchaser.tracker.views.Retention;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.netbeans.lib.profiler.heap.FieldValue;
import org.netbeans.lib.profiler.heap.GCRoot;
import org.netbeans.lib.profiler.heap.Heap;
import org.netbeans.lib.profiler.heap.HeapFactory;
import org.netbeans.lib.profiler.heap.Instance;
import org.netbeans.lib.profiler.heap.JavaClass;
import org.netbeans.lib.profiler.heap.JavaFrameGCRoot;
import org.netbeans.lib.profiler.heap.ObjectArrayInstance;
import org.netbeans.lib.profiler.heap.ObjectFieldValue;
import org.netbeans.lib.profiler.heap.PrimitiveArrayInstance;

/** Compares whole dumps, the JDK's own objects included, with what another reader sees in them. */
@Timeout(300)
class NetBeansAgreementTest {
  private HeapDump ours;
  private Heap theirs;

  @ParameterizedTest
  @CsvSource({"1, G1", "2, Parallel", "3, Serial", "4, Z", "5, Shenandoah"})
  void readersAgreeOnARandomGraph(long seed, String collector, @TempDir Path folder)
      throws Exception {
    Path file = RandomGraphProgram.dump(folder, seed, "-XX:+Use" + collector + "GC");
    theirs = HeapFactory.createHeap(file.toFile());
    try (HeapDump dump = HeapDump.open(file, folder)) {
      ours = dump;
      classesAgree();
      objectsAndReferencesAgree();
      rootsAgree();
      shortestPathsAgree();
    }
  }

  /** With weak references among the nodes, the library's retained sizes come out smaller. */
  @ParameterizedTest
  @ValueSource(longs = {6, 7, 8})
  void retainedSizesAgreeOnARandomGraph(long seed, @TempDir Path folder) throws Exception {
    Path file = RandomGraphProgram.dump(folder, seed, "-DallStrong=true");
    theirs = HeapFactory.createHeap(file.toFile());
    try (HeapDump dump = HeapDump.open(file, folder)) {
      ours = dump;
      retainedSizesAgree();
    }
  }

  private void classesAgree() {
    assertThat(ours.classes()).hasSameSizeAs(all(JavaClass.class, theirs.getAllClasses()));
    for (HeapClass type : ours.classes()) {
      JavaClass expected = theirs.getJavaClassByID(ours.idOf(type.object()));
      assertThat(ours.asClass(type.object())).isSameAs(type);
      assertThat(type.name()).isEqualTo(expected.getName().replace("+0x", "/0x"));
      assertThat(type.isArray()).isEqualTo(expected.getName().endsWith("[]"));
      assertThat(id(type.loader())).isEqualTo(id(expected.getClassLoader()));

      List<String> references = references(expected.getStaticFieldValues());
      if (expected.getSuperClass() != null) {
        references.add("superclass " + expected.getSuperClass().getJavaClassId());
      }
      // The library does not offer signers and protection domains, so class data can't be equal.
      assertThat(references(type.object())).containsAll(references);
      assertThat(withoutClassData(references(type.object())))
          .containsExactlyInAnyOrderElementsOf(withoutClassData(references));
    }
  }

  private void objectsAndReferencesAgree() {
    int instances =
        all(JavaClass.class, theirs.getAllClasses()).stream()
            .mapToInt(JavaClass::getInstancesCount)
            .sum();
    assertThat(ours.size()).isEqualTo(instances + ours.classes().size());
    assertThat(IntStream.range(0, ours.size()).mapToLong(ours::idOf).distinct().count())
        .isEqualTo(ours.size());
    for (int object = 0; object < ours.size(); object++) {
      if (ours.asClass(object) != null) {
        continue;
      }
      Instance expected = theirs.getInstanceByID(ours.idOf(object));
      List<String> references = references(expected.getFieldValues());
      if (expected instanceof ObjectArrayInstance array) {
        assertThat(ours.length(object)).isEqualTo(array.getLength());
        all(Instance.class, array.getValues()).stream()
            .filter(Objects::nonNull)
            .forEach(element -> references.add("element " + id(element)));
      } else if (expected instanceof PrimitiveArrayInstance array) {
        assertThat(ours.length(object)).isEqualTo(array.getLength());
      }
      references.add("class " + expected.getJavaClass().getJavaClassId());
      assertThat(references(object).stream().sorted().toList())
          .isEqualTo(references.stream().sorted().toList());
    }
  }

  private void rootsAgree() {
    Set<String> roots = new HashSet<>();
    Set<String> locals = new HashSet<>();
    for (Root root : ours.roots()) {
      roots.add(root.kind() + " " + id(root.object()));
      locals.add(id(root.object()) + " " + id(root.thread()) + " " + root.method());
    }
    Set<Long> rooted = new HashSet<>();
    for (GCRoot root : all(GCRoot.class, theirs.getGCRoots())) {
      if (root.getInstance() == null) {
        continue;
      }
      rooted.add(id(root.getInstance()));
      assertThat(roots).contains(kind(root) + " " + id(root.getInstance()));
      if (root instanceof JavaFrameGCRoot local) {
        StackTraceElement frame = local.getThreadGCRoot().getStackTrace()[local.getFrameNumber()];
        String method = frame.getClassName().replace("+0x", "/0x") + "." + frame.getMethodName();
        assertThat(locals)
            .contains(
                id(root.getInstance())
                    + " "
                    + id(local.getThreadGCRoot().getInstance())
                    + " "
                    + method);
      }
    }
    // The library keeps one root for each object, and we keep them all.
    assertThat(ours.roots().stream().map(root -> id(root.object()))).hasSameElementsAs(rooted);
  }

  private void shortestPathsAgree() {
    IntTable lengths = ours.newTable();
    Deque<Integer> queue = new ArrayDeque<>();
    for (Root root : ours.roots()) {
      lengths.set(root.object(), 1);
      queue.add(root.object());
    }
    int compared = 0;
    while (!queue.isEmpty()) {
      int object = queue.remove();
      ours.forEachReference(
          object,
          (field, target) -> {
            boolean isWeak = field >= 0 && ours.field(field).name().equals("referent");
            if (!isWeak && lengths.get(target) == 0) {
              lengths.set(target, lengths.get(object) + 1);
              queue.add(target);
            }
          });
      if (ours.classOf(object).isOrExtends(RandomGraphProgram.Node.class.getName())) {
        assertThat(lengths.get(object)).isEqualTo(pathLength(theirs.getInstanceByID(id(object))));
        compared++;
      }
    }
    assertThat(compared).isGreaterThan(RandomGraphProgram.NODES);
  }

  /** The library has its own idea of an object's size, so ours is given that. */
  private void retainedSizesAgree() {
    SearchedHeap heap = SearchedHeap.ofDump(ours, Set.of(), new Layout(12, 4));
    Retention retention =
        new Retention(ours, heap, object -> theirs.getInstanceByID(id(object)).getSize());
    int withOthers = 0;
    for (int object = 0; object < ours.size(); object++) {
      if (heap.tree().isAlive(object)
          && ours.classOf(object).isOrExtends(RandomGraphProgram.Node.class.getName())) {
        Instance expected = theirs.getInstanceByID(id(object));
        assertThat(retention.retainedBy(object)).isEqualTo(expected.getRetainedSize());
        withOthers += expected.getRetainedSize() > 5 * expected.getSize() ? 1 : 0;
      }
    }
    assertThat(withOthers).as("nodes that retain many others").isGreaterThan(100);
  }

  private static int pathLength(Instance instance) {
    return instance.isGCRoot() ? 1 : 1 + pathLength(instance.getNearestGCRootPointer());
  }

  private static Root.Kind kind(GCRoot root) {
    return switch (root.getKind()) {
      case GCRoot.STICKY_CLASS -> Root.Kind.SYSTEM_CLASS;
      case GCRoot.THREAD_OBJECT -> Root.Kind.THREAD;
      case GCRoot.JAVA_FRAME, GCRoot.JNI_LOCAL -> Root.Kind.LOCAL;
      case GCRoot.JNI_GLOBAL -> Root.Kind.JNI_GLOBAL;
      case GCRoot.MONITOR_USED -> Root.Kind.MONITOR;
      default -> Root.Kind.OTHER;
    };
  }

  private List<String> references(int object) {
    List<String> references = new ArrayList<>();
    ours.forEachReference(
        object, (field, target) -> references.add(label(field) + " " + id(target)));
    return references;
  }

  private String label(int field) {
    return switch (field) {
      case HeapDump.ELEMENT -> "element";
      case HeapDump.CLASS -> "class";
      case HeapDump.LOADER -> "loader";
      case HeapDump.SUPERCLASS -> "superclass";
      case HeapDump.CLASS_DATA -> "data";
      default -> id(ours.field(field).declarer().object()) + "." + ours.field(field).name();
    };
  }

  private static List<String> references(List<?> values) {
    List<String> references = new ArrayList<>();
    for (FieldValue value : all(FieldValue.class, values)) {
      if (value instanceof ObjectFieldValue reference && reference.getInstance() != null) {
        String name = value.getField().getName();
        String label =
            name.equals("<classLoader>")
                ? "loader"
                : name.startsWith("<")
                    ? "data"
                    : value.getField().getDeclaringClass().getJavaClassId() + "." + name;
        references.add(label + " " + id(reference.getInstance()));
      }
    }
    return references;
  }

  private static List<String> withoutClassData(List<String> references) {
    return references.stream().filter(reference -> !reference.startsWith("data ")).toList();
  }

  private long id(int object) {
    return object == NONE ? 0 : ours.idOf(object);
  }

  private static long id(Instance instance) {
    return instance == null ? 0 : instance.getInstanceId();
  }

  private static <T> List<T> all(Class<T> type, Collection<?> untyped) {
    return untyped.stream().map(type::cast).toList();
  }
}
