package io.leakchaser.agent.jvm;

import java.lang.ref.WeakReference;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Forces a collection of the whole heap, and verifies that it happened. */
final class WholeHeapCollector {
  /** A thread in a JNI critical section makes the JVM skip collections for a while. */
  private static final int ATTEMPTS = 12;

  private static final long NANOS_BETWEEN_ATTEMPTS = 100_000_000;

  private final JdkAccess jdk;
  private final Log log;

  WholeHeapCollector(JdkAccess jdk, Log log) {
    this.jdk = jdk;
    this.log = log;
  }

  boolean collect() {
    boolean disabled = HotSpot.isOn("DisableExplicitGC");
    if (HotSpot.isOn("UseEpsilonGC") || (disabled && HotSpot.isOn("UseShenandoahGC"))) {
      return false;
    }
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Optional<Long> before = HotSpot.wholeHeapCollections();
      WeakReference<Object> canary = new WeakReference<>(new Object());
      log.debug("Collecting the whole heap");
      request(disabled);
      if (canary.refersTo(null)
          && (before.isEmpty() || !before.equals(HotSpot.wholeHeapCollections()))) {
        return true;
      }
      LockSupport.parkNanos(NANOS_BETWEEN_ATTEMPTS);
    }
    return false;
  }

  private void request(boolean disabled) {
    try {
      if (HotSpot.isOn("UseG1GC") && HotSpot.isOn("ExplicitGCInvokesConcurrent")) {
        // G1's concurrent cycle does not clear a young reference to an old object.
        jdk.diagnosticCommand("GC.class_histogram");
      } else if (disabled) {
        jdk.diagnosticCommand("GC.run");
      } else {
        System.gc();
      }
    } catch (ReflectiveOperationException e) {
      log.debug("The diagnostic command failed", e);
    }
  }
}
