package io.leakchaser.tracker.verdict;

import io.leakchaser.tracker.census.Pile;
import org.jspecify.annotations.Nullable;

/**
 * Whether a holder is a finding.
 *
 * @param rule the one that decided
 * @param reason why it is only a note; null for a finding
 */
public record Verdict(Evidence evidence, Rule rule, @Nullable String reason) {

  /** Applies the rules in order, until one decides. */
  public static Verdict of(Evidence evidence) {
    Facts facts = new Facts(evidence);
    for (Rule rule : Rule.values()) {
      if (rule.applies(facts)) {
        return new Verdict(evidence, rule, rule.reason(facts));
      }
    }
    throw new IllegalStateException("The last rule must always apply");
  }

  public boolean isFinding() {
    return reason == null;
  }

  /** Whether it is a finding, or grows and has no excuse but its age or its size. */
  public boolean isSuspect() {
    return isFinding() || rule == Rule.WATCHED || rule == Rule.SMALL || rule == Rule.UNMARKED;
  }

  public Pile pile() {
    return evidence.holder().pile();
  }

  /** How much of the live heap it retains, and its bound, in words. */
  public String describeSize() {
    return new Facts(evidence).describeSize();
  }
}
