package io.leakchaser.offheap.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.report.Corruption;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.run.Warnings;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GuardsTest {
  private static final int ZONE = 32;
  private static final int QUARANTINE = 16_384;

  /** A C heap in an array, which never reuses an address and refuses a wrong free. */
  private static final class ArrayMemory implements Memory {
    final ByteBuffer bytes = ByteBuffer.allocate(1 << 21).order(ByteOrder.nativeOrder());
    final Set<Long> allocated = new HashSet<>();
    long top = 16;

    @Override
    public long allocate(long size) {
      long address = top;
      top += (size + 15) & -16;
      allocated.add(address);
      return address;
    }

    @Override
    public void free(long address) {
      assertThat(allocated.remove(address)).isTrue();
    }

    @Override
    public long getLong(long address) {
      return bytes.getLong((int) address);
    }

    @Override
    public void putLong(long address, long value) {
      bytes.putLong((int) address, value);
    }

    @Override
    public byte getByte(long address) {
      return bytes.get((int) address);
    }

    @Override
    public void write(long address, byte[] from, int length) {
      bytes.put((int) address, from, 0, length);
    }

    @Override
    public void copy(long from, long to, long length) {
      bytes.put((int) to, bytes, (int) from, (int) length);
    }
  }

  private final ArrayMemory memory = new ArrayMemory();
  private final Warnings warnings = new Warnings();
  private Faults faults;

  private Guards guards(int mostBlocks) {
    faults = new Faults(new ThreadStates(), List.of(), () -> {});
    Guards.Settings settings = new Guards.Settings(ZONE, 0, QUARANTINE, false, mostBlocks);
    return new Guards(memory, settings, faults, warnings);
  }

  @Test
  void anyStrayByteIsFoundAtItsOffsetAndNoOtherIs() {
    Random random = new Random(7);
    for (int round = 0; round < 200; round++) {
      Guards guards = guards(100);
      int size = 1 + random.nextInt(round % 2 == 0 ? 40 : 9_000);
      int offset = random.nextInt(-ZONE, size + ZONE);
      boolean freed = random.nextBoolean();
      long block = guards.allocate(size);
      if (freed) {
        guards.free(block);
      }

      memory.bytes.put((int) block + offset, (byte) 0);
      guards.verifyForCheck();

      boolean stray = freed || offset < 0 || offset >= size;
      assertThat(faults.all().stream().map(Finding::corruption).map(Corruption::offset).toList())
          .isEqualTo(stray ? List.of((long) offset) : List.of());
    }
  }

  @Test
  void theQuarantineIsBoundedAndVerifiesWhatLeavesIt() {
    Guards guards = guards(1_000);
    long first = guards.allocate(1_024);
    guards.free(first);
    memory.bytes.put((int) first, (byte) 0);

    for (int i = 0; i < 100; i++) {
      guards.free(guards.allocate(1_024));
    }

    assertThat(memory.allocated).hasSize(QUARANTINE / 1_024);
    assertThat(faults.all())
        .extracting(finding -> finding.corruption().found().event())
        .containsExactly(Corruption.RELEASE);
  }

  @Test
  void aBlockLargerThanTheQuarantineStaysOnlyUntilTheNextTidying() {
    Guards guards = guards(100);
    long block = guards.allocate(2 * QUARANTINE);
    guards.free(block);
    guards.free(block);
    guards.tidy();

    assertThat(faults.all().get(0).corruption().fault()).isEqualTo(Corruption.DOUBLE_FREE);
    assertThat(memory.allocated).isEmpty();
  }

  @Test
  void blocksThatTheBooksDoNotHaveAreLeftToTheCaller() {
    Guards guards = guards(2);
    guards.allocate(8);
    guards.allocate(8);

    assertThat(guards.free(memory.allocate(8))).isFalse();
    assertThat(guards.free(guards.allocate(8))).isFalse();
    guards.verifyForCheck();
    assertThat(guards.hasMissedBlocks()).isTrue();
    assertThat(warnings.all()).extracting("code").containsExactly("guard-limit");
  }

  @Test
  void aFaultWithoutStacksHasThemTheNextTime() {
    Guards guards = guards(100);
    for (int i = 0; i < 11_000; i++) {
      guards.free(guards.allocate(8));
    }

    for (int i = 0; i < 2; i++) {
      long block = guards.allocate(8);
      guards.free(block);
      guards.free(block);
    }

    assertThat(faults.all()).extracting(f -> f.stack().isEmpty()).containsExactly(true, false);
  }
}
