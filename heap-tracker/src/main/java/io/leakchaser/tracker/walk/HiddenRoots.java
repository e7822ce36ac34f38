package io.leakchaser.tracker.walk;

import java.lang.ref.WeakReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The roots that Java cannot see. The native library finds them, and stops every thread for it. */
public interface HiddenRoots {
  /** It keeps its object only weakly, as the method may return while the other roots are copied. */
  final class HiddenRoot {
    private final WeakReference<Object> object;
    private final @Nullable Thread thread;
    private final @Nullable String method;

    /**
     * The thread and the method are those of a local variable. A JNI global reference has neither.
     */
    public HiddenRoot(Object object, @Nullable Thread thread, @Nullable String method) {
      this.object = new WeakReference<>(object);
      this.thread = thread;
      this.method = method;
    }

    public @Nullable Object object() {
      return object.get();
    }

    public @Nullable Thread thread() {
      return thread;
    }

    public @Nullable String method() {
      return method;
    }
  }

  /**
   * JNI globals, and the local variables of all but unmounted virtual threads; null if too many.
   */
  @Nullable List<HiddenRoot> all();

  /** The local variables of those of these virtual threads that are unmounted. */
  List<HiddenRoot> localsOf(List<Thread> virtualThreads);

  /** The depth of a thread's stack. It stops that thread alone. */
  int frames(Thread thread);
}
