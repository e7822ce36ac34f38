package io.leakchaser.tracker.verdict;

import org.jspecify.annotations.Nullable;

/**
 * Whether a holder is a finding.
 *
 * @param rule the one that decided
 * @param reason why it is only a note; null for a finding
 */
public record Verdict(Rule rule, @Nullable String reason) {

  /** Applies the rules in order, until one decides. */
  public static Verdict of(Evidence evidence) {
    Facts facts = new Facts(evidence);
    for (Rule rule : Rule.values()) {
      if (rule.applies(facts)) {
        return new Verdict(rule, rule.reason(facts));
      }
    }
    throw new IllegalStateException("The last rule must always apply");
  }

  public boolean isFinding() {
    return reason == null;
  }
}
