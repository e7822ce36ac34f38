package io.leakchaser.tracker.walk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a walk needs and Java cannot see. The agent's native library supplies it. */
public interface NativeView {
  /**
   * An object that a local variable or a JNI global reference keeps.
   *
   * @param thread null for a JNI global reference
   * @param method {@code a.B.method} of the variable's frame, where that is known
   */
  record HiddenRoot(Object object, @Nullable Thread thread, @Nullable String method) {}

  /** A field, with its type as a descriptor such as {@code J} or {@code Ljava/lang/String;}. */
  record DeclaredField(String name, String descriptor, boolean isStatic) {}

  /** JNI globals, and the local variables of all but unmounted virtual threads. Pauses briefly. */
  List<HiddenRoot> roots();

  /** The local variables of those of these virtual threads that are unmounted. Pauses briefly. */
  List<HiddenRoot> localsOf(List<Thread> virtualThreads);

  /** Loads no class. Null if the class has not been prepared, and so has no values yet. */
  @Nullable List<DeclaredField> declaredFields(Class<?> type);
}
