package io.leakchaser;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An object of report.json. The agent may be of another version, so any field may be missing. */
record Tree(Map<?, ?> fields) {
  String text(String name) {
    return Objects.requireNonNullElse(optionalText(name), "");
  }

  @Nullable String optionalText(String name) {
    return fields.get(name) instanceof String text ? text : null;
  }

  Number number(String name) {
    return fields.get(name) instanceof Number number ? number : 0;
  }

  @Nullable Double optionalNumber(String name) {
    return fields.get(name) instanceof Number number ? number.doubleValue() : null;
  }

  boolean flag(String name) {
    return fields.get(name) instanceof Boolean flag && flag;
  }

  @Nullable Tree child(String name) {
    return fields.get(name) instanceof Map<?, ?> child ? new Tree(child) : null;
  }

  List<Tree> children(String name) {
    return list(name).stream().map(child -> new Tree((Map<?, ?>) child)).toList();
  }

  List<String> texts(String name) {
    return list(name).stream().map(String::valueOf).toList();
  }

  private List<?> list(String name) {
    return fields.get(name) instanceof List<?> list ? list : List.of();
  }
}
