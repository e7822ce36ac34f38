package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** An object of the application, for the moment in which its settings are read. */
public final class LiveFields implements Fields {
  private final LiveClasses classes;
  private final Object object;

  private LiveFields(LiveClasses classes, Object object) {
    this.classes = classes;
    this.object = object;
  }

  static Fields of(LiveClasses classes, @Nullable Object object) {
    return object == null ? NOTHING : new LiveFields(classes, object);
  }

  /** Refers to the object that was found, or to nothing. */
  public static WeakReference<@Nullable Object> weakly(Fields found) {
    return new WeakReference<>(found instanceof LiveFields live ? live.object : null);
  }

  @Override
  public HeapClass type() {
    return classes.ofInstance(object);
  }

  @Override
  public Fields at(HeapField field) {
    for (int followed : classes.ofInstance(object).references) {
      if (followed == field.number()) {
        return of(classes, RawAccess.reference(object, classes.place(followed)));
      }
    }
    return NOTHING;
  }

  @Override
  public long number(HeapField field) {
    int number = field.number();
    return field.isStatic() || !type().isOrExtends(field.declarer())
        ? ABSENT
        : RawAccess.integral(object, classes.place(number), classes.sort(number));
  }

  @Override
  public @Nullable String text() {
    return object instanceof String text ? text : null;
  }

  @Override
  public long length() {
    return object.getClass().isArray() ? Array.getLength(object) : ABSENT;
  }

  @Override
  public long identity() {
    return System.identityHashCode(object);
  }
}
