package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.report.OffHeap;
import io.leakchaser.tracker.report.Step;
import io.leakchaser.tracker.verdict.Moment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Survivors that would be one finding.
 *
 * @param excuse why they are only a note
 * @param heldByMethod whether nothing but a running method keeps them
 * @param members the numbers of some suspects of the class that is named
 * @param examples the numbers of the suspects whose stacks best tell where the group was made
 * @param births how many of the objects had been made by each of some moments
 * @param slots the one array that has room for all of them, if they do not link to one another
 * @param since when the growth began; null if there is no rate to give
 */
public record Group(
    String kind,
    @Nullable String excuse,
    boolean heldByMethod,
    @Nullable String holder,
    List<String> otherHolders,
    Nature nature,
    String className,
    long count,
    long bytes,
    boolean estimated,
    List<Step> path,
    List<Integer> members,
    List<Integer> examples,
    List<Births> births,
    @Nullable Moment since,
    @Nullable Slots slots,
    @Nullable OffHeap offHeap) {

  /** One that keeps nothing outside the heap. */
  public Group(
      String kind,
      @Nullable String excuse,
      boolean heldByMethod,
      @Nullable String holder,
      List<String> otherHolders,
      Nature nature,
      String className,
      long count,
      long bytes,
      boolean estimated,
      List<Step> path,
      List<Integer> members,
      List<Integer> examples,
      List<Births> births,
      @Nullable Moment since,
      @Nullable Slots slots) {
    this(
        kind,
        excuse,
        heldByMethod,
        holder,
        otherHolders,
        nature,
        className,
        count,
        bytes,
        estimated,
        path,
        members,
        examples,
        births,
        since,
        slots,
        null);
  }

  public Group with(OffHeap kept, boolean sampled) {
    return new Group(
        kind,
        excuse,
        heldByMethod,
        holder,
        otherHolders,
        nature,
        className,
        count,
        bytes + kept.bytes(),
        estimated || sampled,
        path,
        members,
        examples,
        births,
        since,
        slots,
        kept);
  }

  /** What needs explaining in its own terms. */
  public enum Nature {
    PLAIN,
    ARRAY,
    THREADS,
    THREAD_LOCAL,
    LOADERS,
    CLASSES,
    /** Off-heap blocks or handles that no object owns. */
    UNFREED
  }

  /** An array, by the field that refers to it. If that is final, the array bounds the group. */
  public record Slots(String className, String field, int length) {}

  /** A point of the growth chart. */
  public record Births(Moment by, long count) {}
}
