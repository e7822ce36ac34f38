package io.leakchaser.agent.report;

import com.google.gson.JsonObject;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.HostName;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Warning;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** One line of log=json, with the field names of OpenTelemetry's data model for logs. */
public final class LogEvent {
  /** How much an event matters, with OpenTelemetry's number for that. */
  public enum Level {
    DEBUG(5),
    INFO(9),
    WARN(13),
    ERROR(17);

    private final int number;

    Level(int number) {
      this.number = number;
    }
  }

  private LogEvent() {}

  public static String finding(Finding finding) {
    boolean grave = finding.severity().equals(Finding.URGENT) || finding.corruption() != null;
    return about(finding, grave ? Level.ERROR : Level.WARN, "finding", TextReport.title(finding));
  }

  public static String withdrawal(Finding finding, boolean inBaseline) {
    return about(finding, Level.INFO, "withdrawal", TextReport.withdrawal(finding, inBaseline));
  }

  public static String gone(Finding finding) {
    return about(finding, Level.INFO, "gone", TextReport.gone(finding));
  }

  public static String warning(Warning warning) {
    JsonObject attributes = new JsonObject();
    attributes.add("warning", ReportJson.json(warning));
    return line(Level.WARN, "warning", warning.message(), attributes);
  }

  public static String summary(Report report) {
    JsonObject attributes = new JsonObject();
    attributes.addProperty("status", Wording.status(report));
    attributes.addProperty("findings", report.findings().size());
    Level level = report.status() == Report.Status.COMPLETE ? Level.INFO : Level.WARN;
    return line(level, "summary", TextReport.summary(report), attributes);
  }

  public static String message(Level level, String message, @Nullable Throwable cause) {
    JsonObject attributes = new JsonObject();
    if (cause != null) {
      StringWriter trace = new StringWriter();
      cause.printStackTrace(new PrintWriter(trace));
      attributes.addProperty("exception.stacktrace", trace.toString());
    }
    return line(level, "message", message, attributes);
  }

  private static String about(Finding finding, Level level, String event, String body) {
    JsonObject attributes = new JsonObject();
    attributes.add("finding", ReportJson.json(finding));
    return line(level, event, body, attributes);
  }

  private static String line(Level level, String event, String body, JsonObject attributes) {
    JsonObject resource = new JsonObject();
    resource.addProperty("host.name", HostName.read());
    resource.addProperty("process.pid", ProcessHandle.current().pid());
    JsonObject line = new JsonObject();
    line.addProperty("Timestamp", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
    line.addProperty("SeverityText", level.name());
    line.addProperty("SeverityNumber", level.number);
    line.addProperty("EventName", "leakchaser." + event);
    line.addProperty("Body", body);
    line.add("Resource", resource);
    line.add("Attributes", attributes);
    return ascii(line.toString());
  }

  /** Standard error is often not UTF-8. Such characters occur only in strings. */
  private static String ascii(String json) {
    StringBuilder ascii = new StringBuilder(json.length());
    for (int i = 0; i < json.length(); i++) {
      char c = json.charAt(i);
      if (c <= '~') {
        ascii.append(c);
      } else {
        ascii.append("\\u").append(HexFormat.of().toHexDigits(c));
      }
    }
    return ascii.toString();
  }
}
