package io.leakchaser.tracker.paths;

import io.leakchaser.tracker.graph.HeapClass;
import org.jspecify.annotations.Nullable;

/**
 * One place in the heap that holds survivors.
 *
 * @param holder the field's name or, where there is none, the root's
 * @param owner the instance that has the field, or NONE
 * @param target what the field refers to; the survivors are it or lie below it
 * @param link the class of the links if it holds a chain
 */
public record Holding(
    String holder, int owner, int target, @Nullable HeapClass link, Form form, boolean inJdk) {
  public static final String THREADS = "java.lang.Thread";
  public static final String CLASSES = "java.lang.ClassLoader.classes";

  /** The holdings that have to be explained in their own terms. */
  public enum Form {
    FIELD,
    THREAD_LOCAL,
    THREAD,
    CLASSES,
    ROOT
  }
}
