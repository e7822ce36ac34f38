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

  /**
   * Returns the field to change, as {@code declaring.Class.field}; null if there is none, or none
   * was found.
   */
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
   * Returns the pool that it will exhaust first: {@code heap}, {@code direct}, {@code malloc},
   * {@code metaspace}, {@code threads}, {@code descriptors}, or one added since.
   */
  String pool();

  /**
   * Returns {@code urgent} if the pool would be full within an hour, {@code slow} if not within 30
   * days, and otherwise {@code steady}.
   */
  String severity();

  /** Returns the native library that asked for the memory or the descriptors, if one did. */
  @Nullable String library();

  /** Returns why the holder's entries stay, or null where its code was not read. */
  @Nullable Cause cause();

  /**
   * Why a container's entries stay.
   *
   * @param pattern {@code no-removal}, {@code removal-not-run}, {@code removal-skipped}, {@code
   *     removal-misses} or {@code unknown}
   * @param at the frame to look at; null if the pattern is unknown
   * @param add the frames that add to the container
   * @param remove the frames that take out of it
   * @param removedShare how many entries were removed for each that was added, if that was measured
   * @param why the pattern in words; null if it is unknown
   */
  record Cause(
      String pattern,
      @Nullable String at,
      List<String> add,
      List<String> remove,
      @Nullable Double removedShare,
      @Nullable String why) {}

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
