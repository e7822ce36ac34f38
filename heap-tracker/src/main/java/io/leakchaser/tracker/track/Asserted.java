package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.Owner;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** An object that the programmer has said must die. */
public final class Asserted extends Tracked {
  /** The three assertions. */
  public enum Form {
    DIES,
    DIES_BEFORE,
    DIES_BEFORE_ALLOC
  }

  private final Form form;
  private final @Nullable WeakReference<Object> outliver;
  private final String otherClass;
  private final @Nullable String message;
  volatile boolean allocated;

  Asserted(
      Object object,
      Form form,
      @Nullable Object other,
      @Nullable String message,
      Site site,
      @Nullable Owner owner) {
    super(object, site, owner, 1, System.nanoTime());
    // A literal is the same string each time.
    boolean isNew = message != null && site.lastMessage != System.identityHashCode(message);
    site.lastMessage = System.identityHashCode(message);
    textBytes = Tracked.BYTES / 3 + (message != null && isNew ? bytesOf(message) : 0);
    this.form = form;
    this.message = message;
    outliver = form == Form.DIES_BEFORE && other != null ? new WeakReference<>(other) : null;
    if (form == Form.DIES_BEFORE_ALLOC && other instanceof Class<?> type) {
      otherClass = type.getTypeName();
    } else {
      otherClass = other == null ? "" : other.getClass().getTypeName();
    }
  }

  public Form form() {
    return form;
  }

  /** The object whose death is the deadline. */
  public @Nullable Reference<?> outliver() {
    return outliver;
  }

  public String otherClass() {
    return otherClass;
  }

  public @Nullable String message() {
    return message;
  }

  /** False while the allocation that would be its deadline has not happened. */
  public boolean mayBeDue() {
    return form != Form.DIES_BEFORE_ALLOC || allocated;
  }

  @Override
  public boolean isExact() {
    return true;
  }

  @Override
  public boolean looksOverdue() {
    return mayBeDue() && (outliver == null || outliver.refersTo(null));
  }
}
