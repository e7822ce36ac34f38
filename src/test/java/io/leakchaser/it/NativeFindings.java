package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;

/** The findings of report.json, with the fields for what lies beyond the heap. */
record NativeFindings(List<Finding> findings) {
  record Finding(
      String kind,
      long count,
      long bytes,
      String holder,
      List<String> stack,
      OffHeap offHeap,
      Corruption corruption) {}

  record OffHeap(long blocks, long handles, long bytes, long heapBytes) {}

  record Corruption(
      String fault,
      long size,
      Long offset,
      Long lastOffset,
      List<String> freeStack,
      Point lastIntact,
      Point found) {}

  record Point(String event, long allocations, List<String> stack) {}

  static NativeFindings of(Run run) {
    run.completeReport();
    try {
      String json = Files.readString(run.folder().resolve("report/report.json"));
      return new Gson().fromJson(json, NativeFindings.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The one finding whose stack has a method of this name. */
  Finding madeIn(String method) {
    List<Finding> made =
        findings.stream().filter(f -> f.stack().toString().contains("." + method + "(")).toList();
    assertThat(made).as("findings made in %s among %s", method, findings).hasSize(1);
    return made.get(0);
  }
}
