package io.leakchaser.tracker.hprof;

import static io.leakchaser.tracker.hprof.HeapDump.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.IntTable;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.graph.Root;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Finds in a dump what the dumped program is known to have put there. */
class RealDumpTest {
  private static final String PROGRAM = RandomGraphProgram.class.getName();
  private static final Layout COMPRESSED = new Layout(12, 4);

  private static HeapDump dump;
  private static int program;

  @BeforeAll
  @Timeout(300)
  static void open(@TempDir Path folder) throws Exception {
    dump = HeapDump.open(RandomGraphProgram.dump(folder, 6), folder);
    program =
        dump.classes().stream()
            .filter(type -> type.name().equals(PROGRAM))
            .findFirst()
            .orElseThrow()
            .object();
  }

  @AfterAll
  static void close() {
    dump.close();
  }

  @Test
  void numbersOfEveryWidthKeepTheirSign() {
    assertThat(
            Stream.of("flag", "stamp", "yes", "letter", "small", "count")
                .map(name -> dump.number(sample(0), name)))
        .containsExactly(-3L, Long.MIN_VALUE + 5, 1L, 0xffeeL, -300L, -70_000L);
    assertThat(dump.number(program, "NODES")).isEqualTo(RandomGraphProgram.NODES);
  }

  @Test
  void aHiddenFieldIsReachedThroughItsDeclaration() {
    HeapClass hiding = dump.classOf(sample(0));
    HeapField near = hiding.field("first", false);
    HeapField far = hiding.superclass().field("first", false);
    assertThat(near.declarer()).isSameAs(hiding);
    assertThat(far.declarer().name()).isEqualTo(PROGRAM + "$Node");

    int[] objects =
        IntStream.range(0, dump.size()).filter(object -> dump.classOf(object) == hiding).toArray();
    assertThat(objects).hasSizeGreaterThan(100);
    for (int object : objects) {
      Map<Integer, Integer> targets = new HashMap<>();
      dump.forEachReference(object, targets::put);
      assertThat(dump.reference(object, "first"))
          .isEqualTo(targets.getOrDefault(near.number(), NONE));
      assertThat(dump.reference(object, far)).isEqualTo(targets.getOrDefault(far.number(), NONE));
    }
  }

  @Test
  void aFieldThatTheObjectLacksHoldsNothing() {
    assertThat(dump.reference(sample(0), "missing")).isEqualTo(NONE);
    assertThat(dump.reference(sample(0), "count")).isEqualTo(NONE);
    assertThat(dump.reference(sample(0), dump.classOf(sample(1)).field("value", false)))
        .isEqualTo(NONE);
    assertThat(dump.reference(program, "classLoader")).isEqualTo(NONE);
  }

  @Test
  void askingTheWrongKindOfObjectNamesItsClass() {
    assertThatThrownBy(() -> dump.number(sample(1), "size"))
        .hasMessage("java.lang.String has no field size");
    assertThatThrownBy(() -> dump.length(sample(1)))
        .hasMessage("Expected an array, not java.lang.String");
    assertThatThrownBy(() -> dump.element(sample(2), 0))
        .hasMessage("Expected an array of objects, not int[]");
    assertThatThrownBy(() -> sample(5)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void classesAreNamedAsTheJvmNamesThem() {
    assertThat(dump.classOf(sample(4)).name()).isEqualTo(PROGRAM + "$Node[][]");
    assertThat(dump.classOf(dump.reference(program, "lambda")).name())
        .isEqualTo(dump.string(dump.reference(program, "lambdaName")));
  }

  @Test
  void aPrimitiveClassIsAPlainInstance() {
    assertThat(dump.classOf(sample(3)).name()).isEqualTo("java.lang.Class");
    assertThat(dump.classOf(program)).isSameAs(dump.classOf(sample(3)));
    assertThat(dump.asClass(sample(3))).isNull();
  }

  @Test
  void aClassKnowsItsLoader() {
    int loader = dump.classOf(dump.reference(program, "proxy")).loader();
    assertThat(dump.classOf(loader).name()).isEqualTo("java.net.URLClassLoader");
    assertThat(dump.classOf(sample(1)).loader()).isEqualTo(NONE);
  }

  @Test
  void whatTheJvmKeepsForAClassIsDataAndNoField() {
    assertThat(IntStream.range(0, dump.fieldCount()).mapToObj(number -> dump.field(number).name()))
        .noneMatch(name -> name.startsWith("<"));
    List<String> data = new ArrayList<>();
    dump.forEachReference(
        program,
        (field, target) -> {
          if (field == HeapDump.CLASS_DATA) {
            data.add(dump.classOf(target).name());
          }
        });
    assertThat(data).contains("java.security.ProtectionDomain", "java.lang.Object[]");
  }

  @Test
  void onlyAStringHasText() {
    assertThat(dump.string(sample(1))).isEqualTo("caf\u00e9");
    assertThat(dump.string(sample(0))).isNull();
    assertThat(dump.string(NONE)).isNull();
  }

  @Test
  void usedLengthCountsElements() {
    assertThat(dump.usedLength(sample(2))).isEqualTo(2);
  }

  @Test
  void sizesFollowTheLayout() {
    assertThat(dump.shallowSize(sample(1), COMPRESSED)).isEqualTo(24);
    assertThat(dump.shallowSize(sample(1), new Layout(16, 8))).isEqualTo(32);
    assertThat(dump.shallowSize(sample(2), COMPRESSED)).isEqualTo(32);
    assertThat(dump.shallowSize(dump.reference(program, "samples"), COMPRESSED)).isEqualTo(40);
    assertThat(dump.shallowSize(dump.reference(program, "samples"), new Layout(8, 4)))
        .isEqualTo(32);
  }

  @Test
  void aLocalNamesItsThreadAndMethod() {
    assertThat(dump.string(dump.reference(local(PROGRAM + "$Node[]").thread(), "name")))
        .isEqualTo(RandomGraphProgram.THREAD_NAME);
  }

  @Test
  void aVirtualThreadHasLocalsToo() {
    assumeTrue(Runtime.version().feature() >= 25);
    assertThat(dump.classOf(local(PROGRAM + "$HeldByVirtualThread").thread()).name())
        .isEqualTo("java.lang.VirtualThread");
  }

  @Test
  void tablesStartEmptyAndAreIndependent() {
    IntTable first = dump.newTable();
    IntTable second = dump.newTable();
    int last = dump.size() - 1;
    first.set(last, -7);
    assertThat(first.get(last)).isEqualTo(-7);
    assertThat(second.get(last)).isZero();
    first.clear();
    assertThat(first.get(last)).isZero();
  }

  private static Root local(String className) {
    return dump.roots().stream()
        .filter(root -> (PROGRAM + ".hold").equals(root.method()))
        .filter(root -> dump.classOf(root.object()).name().equals(className))
        .findFirst()
        .orElseThrow();
  }

  private static int sample(int index) {
    return dump.element(dump.reference(program, "samples"), index);
  }
}
