package io.leakchaser;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One bug or, with a {@link #reason()}, a note; {@code toString()} gives it as text. Only
 * LeakChaser implements this interface, and it may gain methods.
 */
public interface Finding {
  /** Returns an id that is the same for the same bug in every run and JVM. */
  String id();

  /**
   * Returns {@code assertion}, {@code escape}, {@code leak}, {@code native-leak}, {@code
   * corruption}, or a kind added since.
   */
  String kind();

  /** Returns the class of the objects that are kept. */
  String className();

  /** Returns the number of objects in the whole leak, not in the sample. */
  long count();

  /** Returns the memory that they retain. */
  long bytes();

  /** Returns whether the count and bytes are scaled up from a sample. */
  boolean estimated();

  /** Returns {@code stale}, {@code in-use} or, where a use could go unseen, {@code unknown}. */
  String usage();

  /** Returns the transactions completed since the last use if they are stale, otherwise 0. */
  long staleness();

  /** Returns the transaction that created the objects, or null where that is unknown. */
  @Nullable String transaction();

  /** Returns the field to change, as {@code declaring.Class.field}; null without a snapshot. */
  @Nullable String holder();

  /** Returns further fields that keep the same objects or belong to the same bug. */
  List<String> otherHolders();

  /** Returns where such an object was created or, for an assertion, where that was made. */
  List<String> stack();

  /** Returns the references from a root to such an object, worded for people. */
  List<String> path();

  /** Returns how fast the leak grows, or null where that is unknown. */
  @Nullable Rate rate();

  /** Returns the message that the assertion was given, if any. */
  @Nullable String message();

  /** Returns a sentence on what went wrong, where the holder alone does not say it. */
  @Nullable String explanation();

  /** Returns why a note is no finding; null for a finding. */
  @Nullable String reason();

  /**
   * How fast a leak grows.
   *
   * @param objectsPerTransaction null where no transaction has run
   * @param bytesPerTransaction null where no transaction has run
   * @param objectsPerHour at the pace of the run so far
   * @param bytesPerHour at the pace of the run so far
   */
  record Rate(
      @Nullable Double objectsPerTransaction,
      @Nullable Double bytesPerTransaction,
      double objectsPerHour,
      double bytesPerHour) {}
}
