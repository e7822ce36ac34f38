package io.leakchaser.agent.jvm;

import io.leakchaser.agent.options.Options;
import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.analysis.Marker;
import io.leakchaser.tracker.analysis.Question;
import io.leakchaser.tracker.analysis.Suspect;
import io.leakchaser.tracker.check.Heap;
import io.leakchaser.tracker.walk.LiveHeap;
import io.leakchaser.tracker.walk.NativeView;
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
  private final JdkAccess jdk;
  private final Log log;
  private final @Nullable NativeView view;
  private @Nullable LiveHeap live;

  /** The view is null where the native library could not be loaded. */
  public JvmHeap(
      Options options,
      Instrumentation instrumentation,
      JdkAccess jdk,
      @Nullable NativeView view,
      Log log) {
    this.jdk = jdk;
    this.log = log;
    this.view = view;
    this.instrumentation = instrumentation;
    collector = new WholeHeapCollector(jdk, log);
    snapshots = new Snapshots(options, jdk, log);
  }

  @Override
  public boolean collect() {
    return collector.collect();
  }

  @Override
  public List<Group> analyse(Question question, List<Suspect> suspects, Marker marker)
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
    for (Class<?> type : loadedClasses()) {
      if (Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type)) {
        names.add(type.getName());
      }
    }
    return names;
  }

  @Override
  public synchronized LiveHeap live() {
    // Not in the constructor, which would add to the start-up of every program.
    if (live == null) {
      jdk.open(Object.class.getModule(), "jdk.internal.misc");
      live = new LiveHeap(this::loadedClasses, view, JvmHeap::isOurs);
    }
    return live;
  }

  private static boolean isOurs(Object object) {
    ClassLoader ours = JvmHeap.class.getClassLoader();
    Class<?> type = object instanceof Class<?> itself ? itself : object.getClass();
    return object == ours || type.getClassLoader() == ours;
  }

  @Override
  public Class<?>[] loadedClasses() {
    return instrumentation.getAllLoadedClasses();
  }

  @Override
  public long shallowSize(Object object) {
    return instrumentation.getObjectSize(object);
  }

  @Override
  public void debug(String message) {
    log.debug(message);
  }
}
