package io.leakchaser.tracker.report;

import io.leakchaser.tracker.paths.Step;
import java.util.ArrayList;
import java.util.List;

/** Cuts the names of threads, in which servers put requests. */
public final class Redaction {
  private static final String MARKS_OF_DATA = "/?=@";

  private Redaction() {}

  static Report apply(Report report) {
    return report
        .withVerdicts(report.verdicts().stream().map(Redaction::apply).toList())
        .withDumps(report.dumps().stream().map(Redaction::apply).toList());
  }

  /** An explanation may quote the name of a thread that is on the path. */
  private static Finding apply(Finding finding) {
    String explanation = finding.explanation();
    List<Step> path = new ArrayList<>();
    for (Step step : finding.path()) {
      String name = step.via().equals("thread") ? cut(step.name()) : step.name();
      if (explanation != null) {
        explanation = explanation.replace('"' + step.name() + '"', '"' + name + '"');
      }
      path.add(new Step(step.via(), name, step.type(), step.holder(), step.grows()));
    }
    return finding.toBuilder().path(List.copyOf(path)).explanation(explanation).build();
  }

  private static Dump apply(Dump dump) {
    Dump.OutOfMemory error = dump.outOfMemory();
    return error == null
        ? dump
        : new Dump(
            dump.file(),
            dump.time(),
            dump.liveObjects(),
            dump.liveBytes(),
            dump.otherBytes(),
            error.inThread(cut(error.thread())));
  }

  public static String cut(String name) {
    int end = 0;
    while (end < name.length() && MARKS_OF_DATA.indexOf(name.charAt(end)) < 0) {
      end++;
    }
    return name.substring(0, end);
  }
}
