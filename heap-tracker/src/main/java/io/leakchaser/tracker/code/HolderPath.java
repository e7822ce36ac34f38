package io.leakchaser.tracker.code;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The way to a container that grows, in a live heap or a dump. Names are as in Class.getName. */
public interface HolderPath {
  /**
   * One reference on the way.
   *
   * @param declarer the class that declares the field; null where the field is
   * @param field null for a root, an array's element or a thread-local's value
   * @param target the class of the object that it refers to
   */
  record Link(@Nullable String declarer, @Nullable String field, String target) {}

  /**
   * From a root, or from anywhere above the holder, down to the container that grows. The links
   * inside collections may be given or left out, but for the field by which one wraps another. A
   * thread-local's value comes after the field that holds the ThreadLocal.
   */
  List<Link> links();

  /** The index of the link that is the holder's field. */
  int holder();

  /** How many entries the container has at this moment, or -1 if they cannot be counted. */
  long entries();

  /**
   * Follows fields, inherited ones too, from the target of a link to a field of a primitive type.
   * Gives null if there is no such field, or a null on the way.
   */
  @Nullable Number number(int link, List<String> fields);

  /** The same, where the first field is static. Gives null if the class is not initialised. */
  @Nullable Number staticNumber(String className, List<String> fields);
}
