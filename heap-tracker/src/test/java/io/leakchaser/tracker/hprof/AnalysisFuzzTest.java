package io.leakchaser.tracker.hprof;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.leakchaser.tracker.dumps.DumpAnalysis;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.views.Questions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Whatever is in the file, the analysis gives a report or names what is wrong with it. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AnalysisFuzzTest {
  private static final int ROUNDS = Integer.getInteger("leakchaser.fuzz.rounds", 400);

  @TempDir Path folder;

  @Test
  void aDumpCutAnywhereIsPartial() throws IOException {
    byte[] whole = new SyntheticDump(8).finish();
    for (int length = 31; length < whole.length; length += 5) {
      Report report = analysis().of(write(Arrays.copyOf(whole, length)));

      assertThat(report.status()).as("cut at %d", length).isEqualTo(Report.Status.PARTIAL);
      assertThat(report.warnings().get(0).message()).contains("ends after " + length + " bytes");
    }
  }

  @Test
  void arraysThatLostTheirPathsCountTowardsTheObjectsThatHaveThem() throws IOException {
    long session = 0x1030;
    SyntheticDump dump = new SyntheticDump(8).ownType(session, "a/Session");
    for (long id = 0x10000; id < 0x20000; id += 0x1000) {
      dump.heap(0x21, id, 0, session, 8, id + 16)
          .heap(0x23, id + 16, 0, 1_000, (byte) 8, new byte[1_000]);
    }

    Report report = analysis().of(write(dump.endSegment().drain()));

    assertThat(report.findings()).hasSize(1);
    assertThat(report.findings().get(0).className()).isEqualTo("a.Session");
    assertThat(report.findings().get(0).bytes()).isEqualTo(16 * (16 + 1_016));
  }

  @Test
  void aSmallDumpSurvivesDamageCutsAndCompression() throws IOException {
    Path intact = write(new SyntheticDump(8).finish());
    int reports = 0;
    for (int seed = 0; seed < ROUNDS; seed++) {
      Random random = new Random(seed);
      byte[] bytes =
          DamagedDumpTest.damaged(new SyntheticDump(seed % 4 == 0 ? 4 : 8).finish(), random);
      bytes = seed % 5 == 0 ? gzip(bytes) : bytes;
      bytes = seed % 10 == 0 ? DamagedDumpTest.damaged(bytes, random) : bytes;
      bytes = seed % 3 == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
      reports += givesReport(seed, intact, bytes, 32 << 20) ? 1 : 0;
    }
    assertThat(reports).as("both outcomes are exercised").isBetween(ROUNDS / 10, ROUNDS * 9 / 10);
  }

  @Test
  void aRealDumpSurvivesWrongReferencesAndCuts() throws Exception {
    Path intact = RandomGraphProgram.dump(folder, 7);
    byte[] whole = Files.readAllBytes(intact);
    int reports = 0;
    for (int seed = 0; seed < ROUNDS / 50; seed++) {
      Random random = new Random(seed);
      byte[] bytes = rewired(whole, intact, random);
      bytes = seed % 3 == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
      reports += givesReport(seed, intact, bytes, 256 << 20) ? 1 : 0;
    }
    assertThat(reports).isEqualTo(ROUNDS / 50);
  }

  /** Gives fields the ids of other objects, which leaves the records well-formed. */
  private byte[] rewired(byte[] whole, Path file, Random random) throws IOException {
    DumpFile dump = new DumpFile(file, DumpBytes.of(file, new Scratch(folder, 0)), false);
    HeapRecords records = new HeapRecords(dump);
    List<Long> instances = new ArrayList<>();
    records.forEach(
        (tag, at) -> {
          if (tag == HeapRecords.INSTANCE && records.instanceBytes(at) >= Long.BYTES) {
            instances.add(at);
          }
        });
    ByteBuffer bytes = ByteBuffer.wrap(whole.clone());
    for (int left = instances.size() / (1 + random.nextInt(20)); left > 0; left--) {
      long at = instances.get(random.nextInt(instances.size()));
      long other = instances.get(random.nextInt(instances.size()));
      long field =
          records.values(at) + 4L * random.nextInt((int) records.instanceBytes(at) / 4 - 1);
      bytes.putLong((int) field, records.id(random.nextInt(4) == 0 ? at : other));
    }
    return bytes.array();
  }

  /** Every second round compares the damaged dump with an intact one. */
  private boolean givesReport(int seed, Path intact, byte[] bytes, long mostBytes)
      throws IOException {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Path file = write(bytes);
    long before = threads.getCurrentThreadAllocatedBytes();
    try {
      Report report = seed % 2 == 0 ? analysis().of(file) : analysis().of(file, intact);
      assertThat(report.findings()).allMatch(finding -> finding.bytes() >= 0);
      return true;
    } catch (CorruptDumpException e) {
      assertThat(e).hasMessageContaining(file.toString());
      return false;
    } catch (RuntimeException e) {
      throw new AssertionError("Seed " + seed, e);
    } finally {
      file.toFile().delete();
      assertThat(threads.getCurrentThreadAllocatedBytes() - before)
          .as("bytes allocated for seed %d", seed)
          .isLessThan(mostBytes);
    }
  }

  private DumpAnalysis analysis() {
    Questions all =
        new Questions(
            EnumSet.allOf(Questions.Topic.class), List.of("node"), (name, known) -> known.get(0));
    return new DumpAnalysis(folder, all, null, step -> {});
  }

  private Path write(byte[] bytes) throws IOException {
    return Files.write(Files.createTempFile(folder, "", ".hprof"), bytes);
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }
}
