package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.annotations.SerializedName;
import java.util.List;

/** report.json as an outside reader sees it. It shares no code with the agent. */
record JsonReport(
    int schema,
    String status,
    List<TransactionCount> transactions,
    List<Finding> findings,
    List<Finding> notes,
    List<Warning> warnings) {

  List<String> warningCodes() {
    return warnings.stream().map(Warning::code).toList();
  }

  /** The messages of the warnings with this code. */
  List<String> warnings(String code) {
    return warnings.stream().filter(w -> w.code().equals(code)).map(Warning::message).toList();
  }

  /** The finding with this holder, failing unless there is just one. */
  Finding heldBy(String holder) {
    List<Finding> held = findings.stream().filter(f -> holder.equals(f.holder())).toList();
    assertThat(held).as("findings held by %s among %s", holder, findings).hasSize(1);
    return held.get(0);
  }

  /** The findings that were made or are held in this class, or in one nested in it. */
  List<Finding> findingsOf(Class<?> type) {
    return findings.stream().filter(finding -> finding.concerns(type)).toList();
  }

  record TransactionCount(String name, String mode, long count) {}

  record Warning(String code, String message) {}

  record Cause(String pattern, String at, List<String> add, List<String> remove, String why) {}

  record Finding(
      String id,
      String kind,
      @SerializedName("class") String className,
      long count,
      long bytes,
      boolean estimated,
      String usage,
      String transaction,
      String holder,
      List<String> stack,
      List<Object> path,
      String reason,
      Double secondsUntilFull,
      List<String> ownCode,
      String pool,
      String library,
      String explanation,
      Cause cause) {
    boolean concerns(Class<?> type) {
      return isIn(type, holder) || wasMadeIn(type);
    }

    boolean wasMadeIn(Class<?> type) {
      return stack.stream().anyMatch(frame -> isIn(type, frame));
    }

    private static boolean isIn(Class<?> type, String member) {
      return member != null
          && (member.startsWith(type.getName() + ".") || member.startsWith(type.getName() + "$"));
    }
  }
}
