package io.leakchaser.agent.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the estimate with real dumps of this JVM. */
class DumpSizeTest {
  @TempDir Path folder;

  @Test
  void aHeapOfLargeArraysNeedsLittleMoreThanItsOwnSize() throws Exception {
    assertThat(estimateForEachDumpedByte(new byte[100][1 << 20])).isBetween(1.0, 1.5);
  }

  @Test
  void aHeapOfSmallObjectsIsNotUnderestimated() throws Exception {
    Object[] small = new Object[500_000];
    Arrays.setAll(small, i -> new Object[] {small, small});

    assertThat(estimateForEachDumpedByte(small)).isBetween(1.0, 3.0);
  }

  private double estimateForEachDumpedByte(Object ballast) throws Exception {
    Object histogram =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {new String[0]},
                new String[] {String[].class.getName()});
    Path dump = folder.resolve("heap.hprof");
    try {
      HotSpot.dumpHeap(dump);
    } finally {
      Reference.reachabilityFence(ballast);
    }
    return DumpSize.of((String) histogram) / (double) Files.size(dump);
  }
}
