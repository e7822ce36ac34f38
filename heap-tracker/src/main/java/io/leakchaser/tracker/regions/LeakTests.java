package io.leakchaser.tracker.regions;

import java.util.ArrayList;
import java.util.List;

/**
 * The leak tests that are running. Every transaction consults this class, so it must be quick when
 * there are none.
 */
final class LeakTests {
  private volatile RunningTest[] running = {};

  synchronized RunningTest begin(RunningTest test) {
    List<RunningTest> all = new ArrayList<>(List.of(running));
    all.add(test);
    running = all.toArray(new RunningTest[0]);
    return test;
  }

  synchronized void end(RunningTest test) {
    List<RunningTest> rest = new ArrayList<>(List.of(running));
    rest.remove(test);
    running = rest.toArray(new RunningTest[0]);
  }

  /** Whether a transaction that opens now is caused by a test for which every object counts. */
  boolean checksOn(ThreadState thread, String transaction) {
    for (RunningTest test : running) {
      if (test.check && test.causes(thread, transaction)) {
        return true;
      }
    }
    return false;
  }

  void opened(Frame frame) {
    for (RunningTest test : running) {
      if (frame.type != null && test.causes(frame.thread, frame.type.name())) {
        test.opened(frame);
      }
    }
  }
}
