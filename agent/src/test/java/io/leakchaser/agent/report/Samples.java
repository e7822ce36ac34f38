package io.leakchaser.agent.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.leakchaser.tracker.explain.Cause;
import io.leakchaser.tracker.paths.Step;
import io.leakchaser.tracker.pools.ProcessMemory;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Warning;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

final class Samples {
  private Samples() {}

  /** A report as schema 1 stores it. Every later version must read it. */
  static String stored() {
    try (InputStream in = Samples.class.getResourceAsStream("schema-1.json")) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Report report() {
    return ReportJson.read(stored());
  }

  static Report reportOf(Report.Status status, Finding... findings) {
    return new Report(1, status, List.of(), List.of(findings), List.of(), List.of());
  }

  /** Returns the stored leak with some JSON fields replaced, given as names and values in turn. */
  static Finding leakWith(Object... changes) {
    JsonObject report = JsonParser.parseString(stored()).getAsJsonObject();
    JsonObject leak = report.getAsJsonArray("findings").get(0).getAsJsonObject();
    for (int i = 0; i < changes.length; i += 2) {
      leak.add((String) changes[i], new Gson().toJsonTree(changes[i + 1]));
    }
    return ReportJson.read(report.toString()).findings().get(0);
  }

  /** Returns a report that has the given text wherever text can be. */
  static Report filledWith(String text) {
    List<String> texts = List.of(text);
    List<Step> path = List.of(new Step(text, text, text, true, true));
    Finding finding =
        Finding.builder(text, text, text)
            .count(1)
            .bytes(1)
            .usage(text)
            .transaction(text)
            .holder(text)
            .otherHolders(texts)
            .stack(texts)
            .path(path)
            .message(text)
            .explanation(text)
            .pool(text)
            .library(text)
            .worse(text)
            .secondsUntilFull(1.0)
            .cause(new Cause(text, text, texts, texts, 0.5, text))
            .build();
    Finding note = finding.toBuilder().reason(text).build();
    return new Report(
            1,
            Report.Status.PARTIAL,
            List.of(new Report.TransactionCount(text, text, 1)),
            List.of(finding, finding),
            List.of(note),
            List.of(new Warning(text, text)))
        .withProcess(process(text))
        .withGone(List.of(finding));
  }

  static ProcessMemory process(String name) {
    return new ProcessMemory(
        400L << 20,
        512L << 20,
        List.of(
            new ProcessMemory.Part("unexplained", 100L << 20),
            new ProcessMemory.Part(name, 300L << 20)),
        List.of(
            new ProcessMemory.Level(name, 1 << 20, null),
            new ProcessMemory.Level("descriptors", 1_000, 1_024L)));
  }
}
