package io.leakchaser.tracker.walk;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** An object whose references have yet to be copied. It is all that a walk refers to. */
final class Pending extends WeakReference<Object> {
  /** An element of an array, or the value of a map's entry that is one. */
  static final int INDEXED = 1;

  /** Among the first of its container's entries, whose weak keys are looked at. */
  static final int PROBED = 2;

  /** An element of an array. */
  static final int ELEMENT = 4;

  final int number;

  /** About the logarithm of how many objects like it are copied before it. */
  int width;

  /** How far it lies below the last object of a class that was new to the walk. */
  int depth;

  int flags;

  /** Below a link of a chain that is copied in part, the class of the links. */
  @Nullable LiveClass skipped;

  /** For an array: how many slots have been read. For a fork: the next field to follow. */
  int cursor;

  /** How many of an array's elements, or of a fork's branches, have been copied. */
  int taken;

  /** How many of a fork's branches have not. */
  int waiting;

  /** How many elements an array had when it was first read; negative if that is not known. */
  int filled;

  /** A bit for the class of each of an array's first members. */
  long classes;

  boolean isDone;

  Pending(Object object, int number, int width) {
    super(object);
    this.number = number;
    this.width = width;
  }
}
