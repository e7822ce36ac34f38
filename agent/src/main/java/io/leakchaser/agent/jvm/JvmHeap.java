package io.leakchaser.agent.jvm;

import io.leakchaser.agent.options.Options;
import io.leakchaser.tracker.analysis.Answer;
import io.leakchaser.tracker.analysis.Marker;
import io.leakchaser.tracker.analysis.Question;
import io.leakchaser.tracker.analysis.Suspect;
import io.leakchaser.tracker.check.Heap;
import io.leakchaser.tracker.graph.Layout;
import java.lang.instrument.Instrumentation;
import java.lang.ref.Reference;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The heap of the JVM that the agent runs in. */
public final class JvmHeap implements Heap {
  private final Instrumentation instrumentation;
  private final WholeHeapCollector collector;
  private final Snapshots snapshots;
  private @Nullable Boolean isZgc;

  public JvmHeap(Options options, Instrumentation instrumentation, JdkAccess jdk, Log log) {
    this.instrumentation = instrumentation;
    collector = new WholeHeapCollector(jdk, log);
    snapshots = new Snapshots(options, jdk, log);
  }

  @Override
  public boolean collect() {
    return collector.collect();
  }

  @Override
  public Answer analyse(Question question, List<Suspect> suspects, Marker marker)
      throws NoSnapshot {
    try {
      return snapshots.analyse(question, suspects);
    } finally {
      Reference.reachabilityFence(marker);
    }
  }

  @Override
  public Set<String> collectionClasses() {
    Set<String> names = new HashSet<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type)) {
        names.add(type.getName());
      }
    }
    return names;
  }

  @Override
  public boolean hoardsWeakReferents() {
    // Not in the constructor, as no management bean may be used during premain.
    if (isZgc == null) {
      isZgc = HotSpot.isOn("UseZGC");
    }
    return isZgc;
  }

  @Override
  public Layout layout() {
    int reference = (int) (shallowSize(new Object[64]) - shallowSize(new Object[0])) / 64;
    int header =
        HotSpot.isOn("UseCompactObjectHeaders")
            ? 8
            : HotSpot.isOn("UseCompressedClassPointers") ? 12 : 16;
    return new Layout(header, reference);
  }

  @Override
  public long shallowSize(Object object) {
    return instrumentation.getObjectSize(object);
  }
}
