package io.leakchaser.tracker.live;

import java.util.ArrayList;
import java.util.List;

/**
 * The leak tests that are running. Every transaction consults this class, so it must be quick when
 * there are none.
 */
final class LeakTests {
  private final Clock clock;
  private final Sites sites;
  private volatile RunningTest[] running = {};

  LeakTests(Clock clock, Sites sites) {
    this.clock = clock;
    this.sites = sites;
  }

  synchronized RunningTest begin(ThreadState thread, boolean check, boolean alone) {
    if (!check) {
      // Sites that an earlier test made hot would be sampled too thinly to show a rare leak.
      sites.startAfreshForTest();
    }
    RunningTest test = new RunningTest(this, thread, check, alone, clock.now());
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
