package io.leakchaser.agent.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Warning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes and reads report.json. */
public final class ReportJson {
  /** JSON has no NaN, and one bad rate must not cost the whole report. */
  private static final JsonSerializer<Double> FINITE =
      (number, type, context) ->
          Double.isFinite(number) ? new JsonPrimitive(number) : JsonNull.INSTANCE;

  private static final Gson GSON =
      new GsonBuilder()
          .setFieldNamingStrategy(
              field -> field.getName().equals("className") ? "class" : field.getName())
          .registerTypeAdapter(Double.class, FINITE)
          .registerTypeAdapter(double.class, FINITE)
          .serializeNulls()
          .disableHtmlEscaping()
          .disableJdkUnsafe()
          .setPrettyPrinting()
          .create();

  /** Most findings lack these, so they are left out where they are null. */
  private static final List<String> OPTIONAL_FIELDS =
      List.of("offHeap", "corruption", "secondsUntilFull", "ownCode", "library", "cause", "worse");

  private ReportJson() {}

  public static String write(Report report) {
    return GSON.toJson(json(report)) + "\n";
  }

  /**
   * Tolerates new fields and kinds, and missing optional ones.
   *
   * @throws IllegalArgumentException naming what makes the text no report
   */
  public static Report read(String text) {
    try {
      return GSON.fromJson(
          StoredReport.complete(GSON.fromJson(text, JsonElement.class)), Report.class);
    } catch (JsonParseException | NumberFormatException e) {
      throw new IllegalArgumentException("not a LeakChaser report: " + Words.inert(cause(e)), e);
    }
  }

  /** Gson words a syntax error as advice to its caller, which is of no use to ours. */
  private static String cause(RuntimeException e) {
    String message = String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage());
    return message
        .lines()
        .findFirst()
        .orElse("")
        .replaceFirst("^Use JsonReader\\.set\\S+ to accept malformed JSON", "it is not valid JSON");
  }

  /**
   * Returns report.json in the JDK's own types, for the API. The report, and each finding and note,
   * also has itself as text under "text".
   */
  public static Map<String, Object> tree(Report report) {
    JsonObject json = json(report);
    json.addProperty("text", TextReport.render(report));
    addTexts(json, "findings", report.findings());
    addTexts(json, "notes", report.notes());
    return toMap(json);
  }

  private static JsonObject json(Report report) {
    JsonObject json = new JsonObject();
    // A field keeps its first place, and a dump's death is said before the findings.
    List.of("schema", "status", "dumps").forEach(name -> json.add(name, JsonNull.INSTANCE));
    json.asMap().putAll(GSON.toJsonTree(report).getAsJsonObject().asMap());
    json.addProperty("status", Wording.status(report));
    json.add("findings", json(report.findings()));
    json.add("notes", json(report.notes()));
    json.add("gone", json(report.gone()));
    json.asMap().remove("origin", JsonNull.INSTANCE);
    json.asMap().remove("process", JsonNull.INSTANCE);
    json.asMap().remove("views", JsonNull.INSTANCE);
    if (json.get("views") instanceof JsonObject views) {
      views.entrySet().removeIf(view -> view.getValue().getAsJsonArray().isEmpty());
    }
    if (report.gone().isEmpty()) {
      json.remove("gone");
    }
    if (report.dumps().isEmpty()) {
      json.remove("dumps");
    }
    return json;
  }

  private static JsonArray json(List<Finding> findings) {
    JsonArray json = new JsonArray();
    findings.forEach(finding -> json.add(json(finding)));
    return json;
  }

  static JsonObject json(Finding finding) {
    JsonObject json = GSON.toJsonTree(finding).getAsJsonObject();
    json.addProperty("severity", finding.severity());
    OPTIONAL_FIELDS.forEach(name -> json.asMap().remove(name, JsonNull.INSTANCE));
    return json;
  }

  static JsonElement json(Warning warning) {
    return GSON.toJsonTree(warning);
  }

  private static void addTexts(JsonObject report, String list, List<Finding> findings) {
    for (int i = 0; i < findings.size(); i++) {
      report
          .getAsJsonArray(list)
          .get(i)
          .getAsJsonObject()
          .addProperty("text", TextReport.render(findings.get(i)));
    }
  }

  private static Map<String, Object> toMap(JsonObject json) {
    Map<String, Object> map = new LinkedHashMap<>();
    json.asMap().forEach((name, value) -> map.put(name, toJdk(value)));
    return map;
  }

  private static @Nullable Object toJdk(JsonElement json) {
    if (json instanceof JsonObject object) {
      return toMap(object);
    }
    if (json instanceof JsonPrimitive value) {
      return value.isString()
          ? value.getAsString()
          : value.isBoolean() ? (Object) value.getAsBoolean() : value.getAsNumber();
    }
    if (json.isJsonNull()) {
      return null;
    }
    List<@Nullable Object> list = new ArrayList<>();
    json.getAsJsonArray().forEach(element -> list.add(toJdk(element)));
    return list;
  }
}
