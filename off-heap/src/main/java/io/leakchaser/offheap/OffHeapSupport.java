package io.leakchaser.offheap;

import io.leakchaser.tracker.check.Inspection;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.track.Tracker;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Map;

/** The way into this module, which is loaded only for the options native, models and peers. */
public interface OffHeapSupport extends Inspection {
  /** What this module needs from the agent. */
  interface Host {
    /** Defines one of the hook's classes in java.base, unless an earlier start has done so. */
    void defineHook(String className) throws IOException, ReflectiveOperationException;

    /** Opens a package of java.base to the agent. */
    void open(String packageName);

    /** The value of the option memory, in bytes. */
    long memoryLimit();

    /** The values of the option ignore. */
    List<String> ignores();

    /** Prints a finding at once. */
    void announce(Finding finding);

    /** The report in the form in which the API receives it. */
    Map<String, Object> toTree(Report report);
  }

  /**
   * Must come before the instrumenter is installed, so that models' bodies get its hooks too.
   *
   * @throws OffHeapOptionException if a model or peer cannot be used
   */
  static OffHeapSupport start(
      OffHeapOptions options, Instrumentation instrumentation, Tracker tracker, Host host) {
    try {
      // The hook has to exist before any class that names it is loaded.
      host.defineHook("java.lang.LeakChaserNativeHook");
      host.open("jdk.internal.misc");
      OffHeapWiring watch = new OffHeapWiring(options, instrumentation, tracker, host);
      watch.start();
      return watch;
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("cannot watch what lies beyond the heap: " + e, e);
    }
  }

  /** The classes change back when the instrumenter is uninstalled. */
  void stop();
}
