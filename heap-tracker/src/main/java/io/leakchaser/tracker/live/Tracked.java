package io.leakchaser.tracker.live;

import io.leakchaser.tracker.verdict.Moment;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record: a weak reference to an application's object, with where and when it was created. */
public class Tracked extends WeakReference<Object> {
  private final Site site;
  private final @Nullable Owner owner;
  private final long transactions;
  private final float work;
  private final float seconds;
  private final float siteBirths;
  final boolean isOfReference;

  /** How many objects this one stands for. */
  float weight;

  /**
   * The frames as text. From a hook it is first a Throwable, which is turned into text only if the
   * object survives.
   */
  @Nullable Object stack;

  /** The size of those frames that no earlier stack had. */
  int frameBytes;

  @Nullable Tracked next;

  /** The object's own size in bytes. */
  float size;

  /** False where every object was wanted. It decides on which side of the ledger it is kept. */
  boolean sample;

  boolean sampledByBytes;
  boolean shared;

  /** Written by a walk without the ledger's lock, as a late value only costs a sample. */
  boolean seenAlive;

  /** Written by a walk too, without the lock: any of the times that are written is true. */
  private float deadEntrySince = Float.POSITIVE_INFINITY;

  Tracked(Object object, Site site, @Nullable Owner owner, float weight, Clock clock) {
    this(object, site, owner, weight, clock.now(), (float) site.births);
  }

  Tracked(
      @Nullable Object object,
      Site site,
      @Nullable Owner owner,
      float weight,
      Moment birth,
      float siteBirths) {
    super(object);
    this.site = site;
    this.owner = owner;
    this.weight = weight;
    this.siteBirths = siteBirths;
    isOfReference = object instanceof Reference<?>;
    transactions = birth.transactions();
    work = birth.work();
    seconds = birth.seconds();
  }

  /** Stacks repeat the same frames, so each is kept once. */
  @SuppressWarnings({"ReferenceEquality", "StringEquality"})
  final void keepStack(String[] frames) {
    for (int i = 0; i < frames.length; i++) {
      String kept = frames[i].intern();
      frameBytes += kept == frames[i] ? RecordSizes.ofText(kept) : 0;
      frames[i] = kept;
    }
    stack = frames;
  }

  /** A walk has reached the object. */
  public void markSeenAlive() {
    seenAlive = true;
  }

  /** The object was seen to be a cleared reference, or to hang from one or from its entry. */
  public final void markDeadEntry(float nowSeconds) {
    deadEntrySince = Math.min(deadEntrySince, nowSeconds);
  }

  /** In seconds; infinite if it was never marked. */
  public final float deadEntrySince() {
    return deadEntrySince;
  }

  public final Site site() {
    return site;
  }

  public final @Nullable Owner owner() {
    return owner;
  }

  public final Moment birth() {
    return new Moment(transactions, work, seconds);
  }

  /** About how many objects its site had made before it. */
  public final float siteBirths() {
    return siteBirths;
  }

  public final float weight() {
    return weight;
  }

  /** The bytes that it stands for, not counting what those objects keep. */
  public final float bytes() {
    return weight * size;
  }

  /** Whether the JVM picked it, with a chance that rises with its size. */
  public final boolean isSampledByBytes() {
    return sampledByBytes;
  }

  /** Whether it was made in a share. It has no owner then, and only explains the heap's growth. */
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
    return !shared && (owner == null || (owner.ended && owner.refersTo(null)));
  }

  public final boolean hasOwnStack() {
    return stack instanceof String[];
  }

  /** With no stack of its own, the two frames that are known: its site and its transaction. */
  public final List<String> stack() {
    if (stack instanceof String[] frames) {
      return List.of(frames);
    }
    List<String> known = new ArrayList<>(site.asStack());
    String method = owner == null ? "" : owner.type().name().replace('#', '.') + "(";
    if (!known.isEmpty() && !known.get(0).startsWith(method)) {
      known.add(method + "Unknown Source)");
    }
    return known;
  }
}
