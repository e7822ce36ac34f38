package io.leakchaser;

import java.util.List;

/**
 * The outcome of one check, as in {@code report.json}; {@code toString()} gives it as text. Only
 * LeakChaser implements this interface, and it may gain methods.
 */
public interface Report {
  /**
   * Returns {@code complete}, {@code partial}, {@code failed} or, without the agent, {@code
   * inactive}. For any but the first, the warnings give the reasons.
   */
  String status();

  /** Returns one finding for each bug, starting with the one that retains most memory. */
  List<Finding> findings();

  /** Returns what outlived its deadline but was excused, each with its reason. */
  List<Finding> notes();

  /** Returns what could not be checked, and what looks like a mistake in the set-up. */
  List<Warning> warnings();

  /** Returns how many transactions of each name have ended. */
  List<TransactionCount> transactions();

  /**
   * Throws {@link AssertionError}, with the text of this report, if there is a finding or the
   * status is not {@code complete}: a check that could not look is no proof of health.
   */
  void assertNoLeaks();

  /**
   * Something that the user should know.
   *
   * @param code for programs; it stays the same between versions
   * @param message for people
   */
  record Warning(String code, String message) {}

  /**
   * How often a transaction has run.
   *
   * @param name its method, as {@code com.acme.Api#handle}
   * @param mode {@code INFER} or {@code CHECK}
   * @param count how many have ended
   */
  record TransactionCount(String name, String mode, long count) {}
}
