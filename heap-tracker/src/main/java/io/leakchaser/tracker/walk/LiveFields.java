package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * An object of the application whose settings are read. It is kept weakly, as the reader may take
 * long, and once it has died it has no settings.
 */
public final class LiveFields implements Fields {
  private final LiveClasses classes;
  private final LiveClass type;
  private final WeakReference<@Nullable Object> found;

  private LiveFields(LiveClasses classes, Object object) {
    this.classes = classes;
    type = classes.ofInstance(object);
    found = new WeakReference<>(object);
  }

  static Fields of(LiveClasses classes, @Nullable Object object) {
    return object == null ? NOTHING : new LiveFields(classes, object);
  }

  /** Refers to the object that was found, or to nothing. */
  public static WeakReference<@Nullable Object> weakly(Fields fields) {
    return fields instanceof LiveFields live ? live.found : new WeakReference<>(null);
  }

  @Override
  public HeapClass type() {
    return type;
  }

  @Override
  public Fields at(HeapField field) {
    Object object = found.get();
    for (int followed : type.references) {
      if (followed == field.number() && object != null) {
        return of(classes, RawAccess.reference(object, classes.place(followed)));
      }
    }
    return NOTHING;
  }

  @Override
  public long number(HeapField field) {
    Object object = found.get();
    int number = field.number();
    return object == null || field.isStatic() || !type.isOrExtends(field.declarer())
        ? ABSENT
        : RawAccess.integral(object, classes.place(number), classes.sort(number));
  }

  @Override
  public @Nullable String text() {
    return found.get() instanceof String text ? text : null;
  }

  @Override
  public long length() {
    Object object = found.get();
    return object != null && type.isArray() ? Array.getLength(object) : ABSENT;
  }

  @Override
  public long identity() {
    return System.identityHashCode(found.get());
  }
}
