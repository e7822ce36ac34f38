package io.leakchaser;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A view of one finding or note of a {@link TreeReport}. */
record TreeFinding(Tree tree) implements Finding {
  @Override
  public String id() {
    return tree.text("id");
  }

  @Override
  public String kind() {
    return tree.text("kind");
  }

  @Override
  public String className() {
    return tree.text("class");
  }

  @Override
  public long count() {
    return tree.number("count").longValue();
  }

  @Override
  public long bytes() {
    return tree.number("bytes").longValue();
  }

  @Override
  public boolean estimated() {
    return tree.flag("estimated");
  }

  @Override
  public String usage() {
    return tree.text("usage");
  }

  @Override
  public long staleness() {
    return tree.number("staleness").longValue();
  }

  @Override
  public @Nullable String transaction() {
    return tree.optionalText("transaction");
  }

  @Override
  public @Nullable String holder() {
    return tree.optionalText("holder");
  }

  @Override
  public List<String> otherHolders() {
    return tree.texts("otherHolders");
  }

  @Override
  public List<String> stack() {
    return tree.texts("stack");
  }

  @Override
  public List<String> path() {
    return tree.children("path").stream().map(TreeFinding::describe).toList();
  }

  @Override
  public @Nullable Rate rate() {
    Tree rate = tree.child("rate");
    if (rate == null) {
      return null;
    }
    return new Rate(
        rate.optionalNumber("objectsPerTransaction"),
        rate.optionalNumber("bytesPerTransaction"),
        rate.number("objectsPerHour").doubleValue(),
        rate.number("bytesPerHour").doubleValue());
  }

  @Override
  public @Nullable String message() {
    return tree.optionalText("message");
  }

  @Override
  public @Nullable String explanation() {
    return tree.optionalText("explanation");
  }

  @Override
  public @Nullable String reason() {
    return tree.optionalText("reason");
  }

  @Override
  public String pool() {
    return tree.text("pool");
  }

  @Override
  public String severity() {
    return tree.text("severity");
  }

  @Override
  public @Nullable String library() {
    return tree.optionalText("library");
  }

  @Override
  public @Nullable Cause cause() {
    Tree cause = tree.child("cause");
    if (cause == null) {
      return null;
    }
    return new Cause(
        cause.text("pattern"),
        cause.optionalText("at"),
        cause.texts("add"),
        cause.texts("remove"),
        cause.optionalNumber("removedShare"),
        cause.optionalText("why"));
  }

  @Override
  public String toString() {
    return tree.text("text");
  }

  private static String describe(Tree step) {
    return (step.text("via") + " " + step.text("name")).strip() + " (" + step.text("type") + ")";
  }
}
