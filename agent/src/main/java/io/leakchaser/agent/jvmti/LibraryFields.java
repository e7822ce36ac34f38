package io.leakchaser.agent.jvmti;

import io.leakchaser.hook.LeakChaserLibrary;
import io.leakchaser.tracker.walk.ClassFields;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A class's fields from the native library, which loads no class to list them. */
public final class LibraryFields implements ClassFields {
  private static final Declared NONE = new Declared(new String[0], new char[0], new long[0]);

  private final LeakChaserLibrary library;
  private long[] ids = new long[64];

  public LibraryFields(LeakChaserLibrary library) {
    this.library = library;
  }

  @Override
  public synchronized @Nullable Declared of(Class<?> type, boolean statics) {
    String list = library.declaredFields(type, statics, ids);
    if (list == null || list.isEmpty()) {
      return list == null ? null : NONE;
    }
    String[] names = list.split(";", 0);
    if (names.length > ids.length) {
      ids = new long[names.length];
      return of(type, statics);
    }
    char[] sorts = new char[names.length];
    for (int i = 0; i < names.length; i++) {
      sorts[i] = names[i].charAt(0);
      names[i] = names[i].substring(1);
    }
    return new Declared(names, sorts, Arrays.copyOf(ids, names.length));
  }

  @Override
  public @Nullable Object staticReference(Class<?> type, long key) {
    return library.staticReference(type, key);
  }

  @Override
  public long staticNumber(Class<?> type, long key, char sort) {
    return library.staticNumber(type, key, sort);
  }
}
