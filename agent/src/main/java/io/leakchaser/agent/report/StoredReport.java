package io.leakchaser.agent.report;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a stored report and fills in its optional fields, so that it fits the records. */
final class StoredReport {
  private StoredReport() {}

  static JsonObject complete(@Nullable JsonElement json) {
    JsonObject report = object(json, "the report", "schema", "status");
    if (!report.get("schema").equals(new JsonPrimitive(Report.SCHEMA))) {
      throw new JsonParseException(
          "its schema is " + report.get("schema") + ", and this version reads " + Report.SCHEMA);
    }
    report.addProperty("status", status(report.get("status").getAsString()).name());
    // Without its findings, a report would pass for a clean one.
    boolean hasFindings = report.has("findings");
    objects(report, "transactions", "name", "mode");
    objects(report, "warnings", "code", "message");
    objects(report, "findings", "id", "kind", "class").forEach(StoredReport::completeFinding);
    for (JsonObject note : objects(report, "notes", "id", "kind", "class")) {
      completeFinding(note);
      fill(note, "reason", "no reason was given");
    }
    objects(report, "gone", "id", "kind", "class").forEach(StoredReport::completeFinding);
    if (!hasFindings) {
      throw new JsonParseException("the report has no 'findings'");
    }
    if (report.has("origin")) {
      object(report.get("origin"), "'origin'", "time");
    }
    if (report.has("process")) {
      JsonObject process = object(report.get("process"), "'process'");
      objects(process, "parts", "name");
      objects(process, "pools", "pool");
    }
    for (JsonObject dump : objects(report, "dumps", "file", "time")) {
      if (dump.has("outOfMemory")) {
        JsonObject error = object(dump.get("outOfMemory"), "'outOfMemory'", "thread");
        objects(error, "frames", "at");
        list(error, "ownCode");
        list(error, "stack");
      }
    }
    if (report.has("views")) {
      completeViews(object(report.get("views"), "'views'"));
    }
    return report;
  }

  private static void completeViews(JsonObject views) {
    for (JsonObject threads : objects(views, "threads")) {
      objects(threads, "largest", "name");
      objects(threads, "frames", "at");
    }
    sized(views, "histogram");
    sized(views, "classes").forEach(instances -> branches(instances, "holders"));
    branches(views, "tree");
    sized(views, "loaders").forEach(loaders -> branches(loaders, "pins"));
    objects(views, "duplicates", "class").forEach(duplicate -> list(duplicate, "loaders"));
  }

  private static List<JsonObject> sized(JsonObject views, String name) {
    List<JsonObject> classes = objects(views, name, "class");
    classes.forEach(line -> object(line.get("now"), "'now'"));
    return classes;
  }

  private static void branches(JsonObject parent, String name) {
    objects(parent, name, "name").forEach(branch -> branches(branch, "branches"));
  }

  /** A status that we do not know must not pass for complete. */
  private static Report.Status status(String name) {
    return Arrays.stream(Report.Status.values())
        .filter(status -> status.name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(Report.Status.PARTIAL);
  }

  private static void completeFinding(JsonObject finding) {
    fill(finding, "usage", Finding.UNKNOWN);
    fill(
        finding,
        "pool",
        Finding.assumedPool(finding.get("kind").getAsString(), finding.has("secondsUntilFull")));
    list(finding, "otherHolders");
    list(finding, "stack");
    objects(finding, "growth");
    objects(finding, "path", "via", "type").forEach(step -> fill(step, "name", ""));
    if (finding.has("rate")) {
      object(finding.get("rate"), "'rate'");
    }
    if (finding.has("cause")) {
      JsonObject cause = object(finding.get("cause"), "'cause'", "pattern");
      list(cause, "add");
      list(cause, "remove");
    }
    if (finding.has("corruption")) {
      JsonObject corruption = object(finding.get("corruption"), "'corruption'", "fault");
      list(corruption, "freeStack");
      for (String point : List.of("lastIntact", "found")) {
        list(object(corruption.get(point), "'" + point + "'", "event"), "stack");
      }
    }
  }

  private static List<JsonObject> objects(JsonObject parent, String name, String... required) {
    List<JsonObject> objects = new ArrayList<>();
    for (JsonElement element : list(parent, name)) {
      objects.add(object(element, "an item of '" + name + "'", required));
    }
    return objects;
  }

  /** Drops null fields, which then count as missing. */
  private static JsonObject object(@Nullable JsonElement json, String what, String... required) {
    if (!(json instanceof JsonObject object)) {
      throw new JsonParseException(what + " is not a JSON object");
    }
    object.entrySet().removeIf(field -> field.getValue().isJsonNull());
    for (String name : required) {
      if (!(object.get(name) instanceof JsonPrimitive)) {
        throw new JsonParseException(what + " has no '" + name + "'");
      }
    }
    return object;
  }

  private static JsonArray list(JsonObject parent, String name) {
    if (!(parent.asMap().computeIfAbsent(name, missing -> new JsonArray())
        instanceof JsonArray list)) {
      throw new JsonParseException("'" + name + "' is not a list");
    }
    list.asList().removeIf(JsonElement::isJsonNull);
    return list;
  }

  private static void fill(JsonObject object, String name, String value) {
    object.asMap().putIfAbsent(name, new JsonPrimitive(value));
  }
}
