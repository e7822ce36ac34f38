package io.leakchaser.tracker.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A closer look at the latest dump. Each list is empty unless it was asked for, and has the largest
 * first. Only strongly reachable objects count, and classes of one name count as one.
 */
public record Views(
    List<Threads> threads,
    List<ClassSizes> histogram,
    List<Instances> classes,
    List<Branch> tree,
    List<Loaders> loaders,
    List<Duplicate> duplicates) {

  /**
   * The threads that have one stack, and one name but for its numbers.
   *
   * @param largest those that retain most
   */
  public record Threads(long count, long bytes, List<OneThread> largest, List<StackFrame> frames) {}

  /** A thread, with what its locals and its object retain. */
  public record OneThread(String name, long bytes) {}

  /**
   * The instances of a class, their own size, and what they retain with no object counted twice.
   */
  public record Sizes(long count, long bytes, long retainedBytes) {
    public static final Sizes NONE = new Sizes(0, 0, 0);
  }

  /** A line of the histogram. {@code earlier} is null unless two dumps were compared. */
  public record ClassSizes(String className, Sizes now, @Nullable Sizes earlier) {}

  /**
   * Who holds the instances of a class.
   *
   * @param asked the name that was given; null for a class that is here for its size
   * @param guessed whether no class has that name, and this is the nearest
   * @param holders each with what holds it in turn; their bytes are the instances' own
   */
  public record Instances(
      @Nullable String asked, boolean guessed, String className, Sizes now, List<Branch> holders) {}

  /**
   * Some objects that are alike, in a tree of such groups.
   *
   * @param field the one that refers to them all, if there is one and the name does not say
   */
  public record Branch(
      String name, @Nullable String field, long count, long bytes, List<Branch> branches) {}

  /**
   * The class loaders of one class.
   *
   * @param classes how many they have defined
   * @param pins their holders
   */
  public record Loaders(String className, Sizes now, long classes, List<Branch> pins) {}

  /** A class that several loaders have defined, with the classes of those loaders. */
  public record Duplicate(String className, long copies, List<String> loaders) {}
}
