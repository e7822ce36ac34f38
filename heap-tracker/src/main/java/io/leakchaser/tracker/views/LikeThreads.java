package io.leakchaser.tracker.views;

import io.leakchaser.tracker.graph.StableNames;
import io.leakchaser.tracker.report.StackFrame;
import io.leakchaser.tracker.report.Views.OneThread;
import io.leakchaser.tracker.report.Views.Threads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The threads that have one stack, and one name but for its numbers. */
final class LikeThreads {
  private static final int MOST_NAMED = 5;

  private record Kind(String name, List<String> stack) {}

  private final List<String> stack;
  private final long[] bytesByDepth;
  private final List<OneThread> largest = new ArrayList<>();
  private long count;
  private long bytes;

  private LikeThreads(Kind kind) {
    stack = kind.stack();
    bytesByDepth = new long[stack.size()];
  }

  static List<Threads> of(Retention retention) throws IOException {
    Map<Kind, LikeThreads> groups = new LinkedHashMap<>();
    for (int node = 1; node < retention.firstObject; node++) {
      if (retention.frames.isThread(node)) {
        int thread = retention.frames.threadOf(node);
        String name = retention.threadName(thread);
        Kind kind = new Kind(StableNames.withoutNumbers(name), retention.dump.stackOf(thread));
        groups.computeIfAbsent(kind, LikeThreads::new).add(retention, node, name);
      }
    }
    return groups.values().stream()
        .map(LikeThreads::toRecord)
        .sorted(Comparator.comparingLong(Threads::bytes).reversed())
        .toList();
  }

  private void add(Retention retention, int node, String name) {
    count++;
    bytes += retention.bytes(node);
    largest.add(new OneThread(name, retention.bytes(node)));
    largest.sort(
        Comparator.comparingLong(OneThread::bytes).reversed().thenComparing(OneThread::name));
    largest.subList(Math.min(largest.size(), MOST_NAMED), largest.size()).clear();
    FrameNodes frames = retention.frames;
    for (int frame = node + 1; frame <= frames.size() && !frames.isThread(frame); frame++) {
      if (frames.depthOf(frame) < stack.size()) {
        bytesByDepth[frames.depthOf(frame)] += retention.bytes(frame);
      }
    }
  }

  private Threads toRecord() {
    return new Threads(count, bytes, List.copyOf(largest), StackFrame.fold(stack, bytesByDepth));
  }
}
