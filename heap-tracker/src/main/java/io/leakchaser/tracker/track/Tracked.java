package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.Owner;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record: a weak reference to an application's object, with where and by whom it was created. */
public class Tracked extends WeakReference<Object> {
  /** Without compressed references, as under ZGC, objects like these are half as large again. */
  private static final double WIDTH =
      System.getProperty("java.vm.compressedOopsMode") == null ? 1.5 : 1;

  /** With its place in the ledger, and a transaction of its own. */
  static final int BYTES = (int) (WIDTH * 128);

  private static final int STRING_BYTES = 44;

  /** What sort of thing the referent is, which tells without keeping it alive by reading it. */
  public enum Sort {
    OBJECT,
    THREAD,
    /** Stands for an off-heap block or handle. */
    BLOCK
  }

  private final Site site;
  private final @Nullable Owner owner;
  private final long nanos;
  Sort sort = Sort.OBJECT;

  /**
   * How many objects or blocks this one stands for. Only blocks and escapes are counted by that.
   */
  float weight;

  /**
   * The frames as text. From a hook it is first a Throwable, which is turned into text only if the
   * object survives.
   */
  @Nullable Object stack;

  /** The size of the text that this record alone keeps. */
  int textBytes;

  /** The object's own size in bytes, if the JVM sampled it. */
  float size;

  @Nullable Tracked next;

  /** False where every object was wanted. It decides on which side of the ledger it is kept. */
  boolean sample;

  boolean shared;

  Tracked(Object object, Site site, @Nullable Owner owner, float weight, long nanos) {
    super(object);
    this.site = site;
    this.owner = owner;
    this.weight = weight;
    this.nanos = nanos;
  }

  /** Stacks repeat the same frames, so each is kept once. */
  @SuppressWarnings({"ReferenceEquality", "StringEquality"})
  public final void keepStack(String[] frames) {
    textBytes += (int) (WIDTH * (16 + 4 * frames.length));
    for (int i = 0; i < frames.length; i++) {
      String kept = frames[i].intern();
      textBytes += kept == frames[i] ? bytesOf(kept) : 0;
      frames[i] = kept;
    }
    stack = frames;
  }

  static int bytesOf(String text) {
    return STRING_BYTES + text.length();
  }

  public final Site site() {
    return site;
  }

  public final @Nullable Owner owner() {
    return owner;
  }

  public final Sort sort() {
    return sort;
  }

  public final boolean isBlock() {
    return sort == Sort.BLOCK;
  }

  /** When it was made, on the scale of {@link System#nanoTime}. It tells whose work that was. */
  public final long nanos() {
    return nanos;
  }

  public final float weight() {
    return weight;
  }

  /** Whether it was made in a share. It has no owner then. */
  public final boolean isShared() {
    return shared;
  }

  public final boolean isCleared() {
    // get() would keep the referent alive through a concurrent marking cycle.
    return refersTo(null);
  }

  /** Whether it is an assertion's or a CHECK transaction's, whose findings must not be missed. */
  public boolean isExact() {
    return owner != null && owner.type().isCheck();
  }

  /** Whether a collection, if it could be trusted, has shown the object to be past its deadline. */
  public boolean looksOverdue() {
    return !shared && (owner == null || (owner.hasEnded() && owner.refersTo(null)));
  }

  public final boolean hasOwnStack() {
    return stack instanceof String[];
  }

  /** With no stack of its own, the two frames that are known: its site and its transaction. */
  public final List<String> stack() {
    if (stack instanceof String[] frames) {
      return Arrays.asList(frames);
    }
    List<String> known = new ArrayList<>(site.asStack());
    String method = owner == null ? "" : owner.type().name().replace('#', '.') + "(";
    if (!known.isEmpty() && !known.get(0).startsWith(method)) {
      known.add(method + "Unknown Source)");
    }
    return known;
  }
}
