package io.leakchaser.tracker.hprof;

import static io.leakchaser.tracker.hprof.SyntheticDump.BYTES;
import static io.leakchaser.tracker.hprof.SyntheticDump.NODE;
import static io.leakchaser.tracker.hprof.SyntheticDump.OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.Layout;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DamagedDumpTest {
  private static final Object[] NO_FIELDS = {(short) 0};

  @TempDir Path folder;

  @Test
  void aDumpCutAnywhereIsTruncated() {
    SyntheticDump dump = new SyntheticDump(8);
    byte[] whole = dump.finish();
    for (int length = 1; length < whole.length; length++) {
      String where =
          length < 31
              ? "inside its header"
              : dump.boundaries().contains(length)
                  ? "without an end-of-dump record"
                  : "inside the record";
      assertRejected(
          Arrays.copyOf(whole, length),
          "is truncated: it ends after " + length + " bytes, " + where);
    }
  }

  @Test
  void anotherKindOfFileIsNoDump() {
    assertRejected(new byte[0], "is not a HotSpot heap dump: it is empty");
    assertRejected(new byte[] {0x50, 0x4b, 3, 4}, "it is a zip archive");
    assertRejected(new byte[] {0x1f, (byte) 0x8b, 8, 0}, "is damaged: it ends inside its header");
  }

  static Stream<Arguments> damage() {
    return Stream.of(
        Arguments.of("ids have 2 bytes", new SyntheticDump(2)),
        Arguments.of("unknown record tag 0x77", dump().record(0x77)),
        Arguments.of("objects follow the end-of-dump record", dump().record(0x2C)),
        Arguments.of("unknown heap record tag 0x42", dump().heap(0x42)),
        Arguments.of("unknown value type 3", dump().heap(0x23, 8L, 0, 0, (byte) 3)),
        Arguments.of("the class long[] is missing", dump().heap(0x23, 8L, 0, 0, (byte) 11)),
        Arguments.of("an array has a negative length", dump().heap(0x22, 8L, 0, -1, OBJECTS)),
        Arguments.of(
            "8000000000 bytes are needed", dump().heap(0x22, 8L, 0, 1_000_000_000, OBJECTS)),
        Arguments.of("34359738360 bytes are needed", dump().record(0x05, 1, 1, -1)),
        Arguments.of(
            "an instance of 4 bytes does not fit its class a.Node",
            dump().heap(0x21, 8L, 0, NODE, 4, 0)),
        Arguments.of(
            "an array of objects has the class byte[]", dump().heap(0x22, 8L, 0, 0, BYTES)),
        Arguments.of("an object has the id of null", dump().node(0, 0)),
        Arguments.of(
            "a class is its own superclass",
            dump().type(8, "A", 16, NO_FIELDS, NO_FIELDS).type(16, "B", 8, NO_FIELDS, NO_FIELDS)),
        Arguments.of(
            "the name 0x999 is missing",
            dump().type(8, "A", 0, NO_FIELDS, new Object[] {(short) 1, 0x999L, (byte) 2})),
        Arguments.of("a name is 70000 bytes long", dump().record(0x01, 1L, new byte[70_000])),
        Arguments.of("a name is not UTF-8", dump().record(0x01, 1L, (byte) 0xFF)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("damage")
  void damageIsNamed(String message, SyntheticDump dump) {
    assertRejected(dump.finish(), message);
  }

  @Test
  void randomDamageIsEitherRejectedAtOnceOrHarmless() throws IOException {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int rounds = Integer.getInteger("leakchaser.fuzz.rounds", 3_000);
    int rejected = 0;
    for (int seed = 0; seed < rounds; seed++) {
      Path file =
          write(damaged(new SyntheticDump(seed % 4 == 0 ? 4 : 8).finish(), new Random(seed)));
      long before = threads.getCurrentThreadAllocatedBytes();
      try (HeapDump dump = HeapDump.open(file, folder)) {
        readEverything(dump);
      } catch (CorruptDumpException e) {
        rejected++;
      } catch (RuntimeException e) {
        throw new AssertionError("Seed " + seed, e);
      }
      // The allowance is for loading classes. A dump of this size needs far less.
      assertThat(threads.getCurrentThreadAllocatedBytes() - before)
          .as("bytes allocated for seed %d", seed)
          .isLessThan(8 << 20);
      file.toFile().delete();
    }
    assertThat(rejected).as("both outcomes are exercised").isBetween(rounds / 10, rounds * 9 / 10);
  }

  static byte[] damaged(byte[] bytes, Random random) {
    int[] extremes = {0, 1, -1, 0xFFFF, 1 << 26, Integer.MAX_VALUE, Integer.MIN_VALUE};
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      int at = random.nextInt(bytes.length - 8);
      switch (random.nextInt(5)) {
        case 0 -> bytes[at] = (byte) random.nextInt();
        case 1 -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(8)));
        case 2 -> ByteBuffer.wrap(bytes).putInt(at, extremes[random.nextInt(extremes.length)]);
        case 3 -> System.arraycopy(bytes, random.nextInt(bytes.length - 8), bytes, at, 8);
        default -> swapClassId(bytes, at, random);
      }
    }
    return bytes;
  }

  /** Puts one class in another's place, which leaves the records well-formed. */
  private static void swapClassId(byte[] bytes, int from, Random random) {
    for (int at = from; at < bytes.length - 1; at++) {
      if (bytes[at] == SyntheticDump.OBJECT >> 8) {
        bytes[at + 1] = (byte) (8 * random.nextInt(6));
        return;
      }
    }
  }

  private static void readEverything(HeapDump dump) {
    dump.roots().forEach(root -> dump.classOf(root.object()));
    for (int object = 0; object < dump.size(); object++) {
      HeapClass type = dump.classOf(object);
      dump.forEachReference(object, (field, target) -> dump.classOf(target));
      dump.shallowSize(object, new Layout(12, 4));
      dump.string(object);
      for (int field = 0; field < dump.fieldCount(); field++) {
        dump.reference(object, dump.field(field));
        dump.reference(object, dump.field(field).name());
      }
      if (type.isObjectArray()) {
        for (int i = 0; i < dump.length(object); i++) {
          dump.element(object, i);
        }
      } else if (type.isArray()) {
        dump.usedLength(object);
      }
    }
  }

  private static SyntheticDump dump() {
    return new SyntheticDump(8);
  }

  private void assertRejected(byte[] bytes, String message) {
    assertThatThrownBy(() -> HeapDump.open(write(bytes), folder))
        .isInstanceOf(CorruptDumpException.class)
        .hasMessageContaining(folder.toString())
        .hasMessageContaining(message);
  }

  /** A new file each time, as an earlier one may still be mapped. */
  private Path write(byte[] bytes) throws IOException {
    return Files.write(Files.createTempFile(folder, "", ".hprof"), bytes);
  }
}
