package io.leakchaser.tracker.walk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The roots that Java cannot see. The native library finds them, and stops every thread for it. */
public interface HiddenRoots {
  /**
   * An object that a local variable or a JNI global reference keeps.
   *
   * @param thread null for a JNI global reference
   * @param method {@code a.B.method} of the variable's frame, where that is known
   */
  record HiddenRoot(Object object, @Nullable Thread thread, @Nullable String method) {}

  /**
   * JNI globals, and the local variables of all but unmounted virtual threads; null if too many.
   */
  @Nullable List<HiddenRoot> all();

  /** The local variables of those of these virtual threads that are unmounted. */
  List<HiddenRoot> localsOf(List<Thread> virtualThreads);

  /** The depth of a thread's stack. It stops that thread alone. */
  int frames(Thread thread);
}
