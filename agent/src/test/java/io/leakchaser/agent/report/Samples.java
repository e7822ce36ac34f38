package io.leakchaser.agent.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Step;
import io.leakchaser.tracker.report.Warning;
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
        new Finding(
            text, text, text, 1, 1, false, text, 0, text, text, texts, texts, path, null, List.of(),
            text, text, null);
    Finding note =
        new Finding(
            text, text, text, 1, 1, false, text, 0, text, text, texts, texts, path, null, List.of(),
            text, text, text);
    return new Report(
        1,
        Report.Status.PARTIAL,
        List.of(new Report.TransactionCount(text, text, 1)),
        List.of(finding, finding),
        List.of(note),
        List.of(new Warning(text, text)));
  }
}
