package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The static fields of a loaded class. One that is not initialised yet has only zeros. */
final class LiveStatics implements Fields {
  private final LiveClasses classes;
  private final Class<?> type;
  private final ClassFields.@Nullable Declared declared;

  LiveStatics(LiveClasses classes, Class<?> type) {
    this.classes = classes;
    this.type = type;
    declared = RawAccess.UNSAFE.shouldBeInitialized(type) ? null : classes.reader.of(type, true);
  }

  @Override
  public boolean has(String name) {
    return indexOf(name, "L[IJ") >= 0;
  }

  @Override
  public Fields at(String name) {
    int index = indexOf(name, "L[");
    return declared == null || index < 0
        ? NOTHING
        : LiveFields.of(classes, classes.reader.staticReference(type, declared.keys()[index]));
  }

  @Override
  public long number(String name) {
    int index = indexOf(name, "IJ");
    return declared == null || index < 0
        ? ABSENT
        : classes.reader.staticNumber(type, declared.keys()[index], declared.sorts()[index]);
  }

  private int indexOf(String name, String sorts) {
    int index = declared == null ? -1 : List.of(declared.names()).indexOf(name);
    return declared != null && index >= 0 && sorts.indexOf(declared.sorts()[index]) >= 0
        ? index
        : -1;
  }
}
