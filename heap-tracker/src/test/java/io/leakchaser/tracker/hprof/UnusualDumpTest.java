package io.leakchaser.tracker.hprof;

import static io.leakchaser.tracker.hprof.HeapDump.NONE;
import static io.leakchaser.tracker.hprof.SyntheticDump.HEAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.graph.Root.Kind;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnusualDumpTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {4, 8})
  void everyKindOfRootIsReadWithEitherSizeOfId(int idBytes) throws IOException {
    try (HeapDump dump = open(new SyntheticDump(idBytes))) {
      int head = find(dump, HEAD);
      int array = dump.reference(head, "next");
      int string = dump.element(array, 0);
      assertThat(dump.string(string)).isEqualTo("text");
      assertThat(dump.roots())
          .containsExactly(
              new Root(Kind.THREAD, head, head, null),
              new Root(Kind.LOCAL, array, head, "a.Node.run"),
              new Root(Kind.LOCAL, string, head, null),
              new Root(Kind.JNI_GLOBAL, dump.reference(string, "value"), NONE, null),
              new Root(Kind.SYSTEM_CLASS, find(dump, SyntheticDump.OBJECT), NONE, null),
              new Root(Kind.MONITOR, head, NONE, null),
              new Root(Kind.OTHER, head, NONE, null),
              new Root(Kind.OTHER, head, NONE, null),
              new Root(Kind.OTHER, head, NONE, null));
    }
  }

  @Test
  void idsThatLeadNowhereAreSkipped() throws IOException {
    SyntheticDump file =
        new SyntheticDump(8)
            .node(0x4000, 0x4008)
            .heap(0x05, 0x4008L)
            .heap(0x21, 0x4008L, 0, 0x9999L, 0);
    try (HeapDump dump = open(file);
        HeapDump plain = open(new SyntheticDump(8))) {
      List<Integer> fields = new ArrayList<>();
      dump.forEachReference(find(dump, 0x4000), (field, target) -> fields.add(field));
      assertThat(fields).containsExactly(HeapDump.CLASS);
      assertThat(dump.size()).isEqualTo(plain.size() + 1);
      assertThat(dump.roots()).hasSameSizeAs(plain.roots());
    }
  }

  @Test
  void theFirstRecordOfARepeatedIdCounts() throws IOException {
    try (HeapDump dump = open(new SyntheticDump(8).node(HEAD, 0).node(SyntheticDump.NODE, 0))) {
      assertThat(dump.reference(find(dump, HEAD), "next")).isEqualTo(find(dump, 0x2000));
      assertThat(dump.asClass(find(dump, SyntheticDump.NODE)).name()).isEqualTo("a.Node");
    }
  }

  @Test
  void idsMayComeInAnyOrderAndAlignmentOverManySegments() throws IOException {
    Random random = new Random(1);
    List<Long> ids = new ArrayList<>(random.longs(2_000).boxed().toList());
    random.longs(20_000, 1L << 40, (1L << 40) + 100_000).distinct().forEach(ids::add);
    Collections.shuffle(ids, random);
    SyntheticDump file = new SyntheticDump(8);
    for (int i = 0; i < ids.size(); i++) {
      file.node(ids.get(i), i == 0 ? 0 : ids.get(i - 1));
      if (random.nextInt(10) == 0) {
        file.endSegment();
      }
    }
    try (HeapDump dump = open(file)) {
      List<Long> chain = new ArrayList<>();
      for (int node = find(dump, ids.get(ids.size() - 1));
          node != NONE;
          node = dump.reference(node, "next")) {
        chain.add(dump.idOf(node));
      }
      Collections.reverse(chain);
      assertThat(chain).isEqualTo(ids);
    }
  }

  @Test
  void anArrayOfManyBatchesKeepsItsElementsAndTheirs() throws IOException {
    int length = 150_000;
    SyntheticDump file = new SyntheticDump(8);
    long[] ids =
        new Random(1).longs(1 << 20, 1 << 21).distinct().limit(length).map(id -> 8 * id).toArray();
    Object[] elements = Arrays.stream(ids).boxed().toArray();
    file.heap(0x22, 0x5000L, 0, length, SyntheticDump.OBJECTS, file.encode(elements));
    for (int i = 0; i < length; i++) {
      file.node(ids[i], ids[i / 2]);
    }

    try (HeapDump dump = open(file.heap(0xFF, 0x5000L))) {
      int array = find(dump, 0x5000);
      long[] read = new long[length];
      long[] next = new long[length];
      Arrays.setAll(read, i -> dump.idOf(dump.element(array, i)));
      Arrays.setAll(next, i -> dump.idOf(dump.reference(dump.element(array, i), "next")));
      assertThat(read).isEqualTo(ids);
      assertThat(next).isEqualTo(IntStream.range(0, length).mapToLong(i -> ids[i / 2]).toArray());
    }
  }

  @Test
  void aDumpOfOverFourGigabytesIsRead() throws IOException {
    Path path = folder.resolve("huge.hprof");
    SyntheticDump file = new SyntheticDump(8).endSegment();
    int longest = Integer.MAX_VALUE - 2;
    try (RandomAccessFile sparse = new RandomAccessFile(path.toFile(), "rw")) {
      sparse.write(file.drain());
      // This segment's length needs the sign bit.
      sparse.write(
          file.encode((byte) 0x1C, 0, longest + 18, (byte) 0x23, 0x5000L, 0, longest, (byte) 8));
      sparse.seek(sparse.getFilePointer() + longest - 10);
      sparse.write(new byte[] {1, 0, 0, 0, 0, 0, 0, 0, 0, 0});
      // This one ends where it makes the next node's reference straddle the 4 GB mark.
      int padding = (int) ((1L << 32) - 3 - 25 - 9 - (sparse.getFilePointer() + 9 + 18));
      sparse.write(
          file.encode((byte) 0x1C, 0, padding + 18, (byte) 0x23, 0x5008L, 0, padding, (byte) 8));
      sparse.seek(sparse.getFilePointer() + padding);
      sparse.write(file.node(0x6000, 0x5000).node(0x6008, 0x6000).finish());
    }
    try (HeapDump dump = HeapDump.open(path, folder)) {
      int array = dump.reference(dump.reference(find(dump, 0x6008), "next"), "next");
      assertThat(dump.length(array)).isEqualTo(longest);
      assertThat(dump.usedLength(array)).isEqualTo(longest - 9);
      assertThat(dump.shallowSize(array, new Layout(12, 4))).isEqualTo((1L << 31) + 16);
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void scratchFilesHaveNoNamesEvenWhileInUse(@TempDir Path scratch) throws IOException {
    Path path = Files.write(folder.resolve("a.hprof"), new SyntheticDump(8).finish());
    try (HeapDump dump = HeapDump.open(path, scratch)) {
      dump.newTable().set(0, 1);
      assertThat(scratch).isEmptyDirectory();
    }
  }

  @Test
  void aMissingScratchFolderIsNamed() throws IOException {
    Path path = Files.write(folder.resolve("a.hprof"), new SyntheticDump(8).finish());
    assertThatThrownBy(() -> HeapDump.open(path, folder.resolve("missing")))
        .isExactlyInstanceOf(IOException.class)
        .hasMessageContaining("scratch space in " + folder.resolve("missing"));
  }

  private HeapDump open(SyntheticDump dump) throws IOException {
    return HeapDump.open(
        Files.write(Files.createTempFile(folder, "", ".hprof"), dump.finish()), folder);
  }

  private static int find(HeapDump dump, long id) {
    return IntStream.range(0, dump.size())
        .filter(object -> dump.idOf(object) == id)
        .findFirst()
        .orElseThrow();
  }
}
