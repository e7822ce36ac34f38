package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.Fields;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Tries each internal of the JDK that a walk reads, for a JDK that the agent does not know. */
public final class WalkSelfTest {
  private static final long NUMBER = 0x1234_5678_9ABCL;

  private WalkSelfTest() {}

  /** Throws an error or exception that names the first internal that failed. */
  public static void run(LiveHeap heap) {
    require(IdentityHashes.canPeek(), "the place of the identity hash in an object's header");
    require(
        Arrays.asList(Roots.platformThreads()).stream().anyMatch(Thread::isAlive),
        "the list of threads");
    Fields number = heap.fieldsOf(new AtomicLong(NUMBER));
    require(number.number("value") == NUMBER, "the offset of a number");
    require(
        "text".equals(heap.fieldsOf(new AtomicReference<>("text")).at("value").text()),
        "the offset of a reference");
    require(heap.fieldsOf("text").at("value").length() == 4, "the array of a string");
    require(heap.fieldsOf(Thread.currentThread()).has("threadLocals"), "a thread's locals");
    require(
        heap.fieldsOf(Thread.currentThread()).threadName().equals(Thread.currentThread().getName()),
        "a thread's name");
    require(heap.fieldsOf(new WeakReference<>("")).has("referent"), "a weak reference");
    require(
        heap.fieldsOf(new HashMap<>(Map.of(1, 2))).number("size") == 1
            && heap.fieldsOf(new ConcurrentHashMap<>()).has("counterCells"),
        "the size of a map");
    require(heap.staticsOf(Boolean.class).at("TRUE").number("value") == 1, "a static field");
    new OwnLocals().readThisThread();
  }

  private static void require(boolean holds, String internal) {
    if (!holds) {
      throw new IllegalStateException("this JDK has changed " + internal);
    }
  }
}
