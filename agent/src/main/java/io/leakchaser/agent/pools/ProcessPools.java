package io.leakchaser.agent.pools;

import io.leakchaser.agent.jvm.JdkAccess;
import io.leakchaser.hook.LeakChaserPools;
import io.leakchaser.offheap.takers.TakerWatches;
import io.leakchaser.tracker.pools.Advice;
import io.leakchaser.tracker.pools.Advisor;
import io.leakchaser.tracker.pools.CannotWatchException;
import io.leakchaser.tracker.pools.KernelFiles;
import io.leakchaser.tracker.pools.Mappings;
import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.pools.Pools;
import io.leakchaser.tracker.pools.ProcessMemory;
import io.leakchaser.tracker.pools.ProcessMemory.Level;
import io.leakchaser.tracker.pools.ProcessMemory.Part;
import io.leakchaser.tracker.pools.ProcessStatus;
import io.leakchaser.tracker.pools.SystemLimits;
import io.leakchaser.tracker.pools.TakerWatch;
import io.leakchaser.tracker.walk.LiveHeap;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Constructor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Measures what this process can run out of, beside the heap. It has no thread, and judges nothing.
 * It uses management beans, so it must not be made during premain.
 */
public final class ProcessPools implements Pools {
  /** A container can be resized, and Netty loaded, at any time. */
  private static final long REFRESH_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Instrumentation instrumentation;
  private final LiveHeap.LoadedClasses classes;
  private final @Nullable Long processLimit;
  private final @Nullable LeakChaserPools library;
  private final KernelFiles files;
  private final DirectGauge direct;
  private final MallocGauge malloc;
  private final DescriptorGauge descriptors;
  private final ResidentGauge resident;
  private final Advisor advisor = new Advisor();
  private SystemLimits limits;
  private @Nullable ProcessStatus status;
  private long refreshed;

  /**
   * To be made after the native library was loaded, if it could be.
   *
   * @param processLimit in bytes; it replaces the container's
   * @throws ReflectiveOperationException on a JDK whose internals have changed
   */
  public ProcessPools(
      Instrumentation instrumentation,
      LiveHeap.LoadedClasses classes,
      JdkAccess jdk,
      @Nullable Long processLimit)
      throws IOException, ReflectiveOperationException {
    this.instrumentation = instrumentation;
    this.classes = classes;
    this.processLimit = processLimit;
    jdk.defineInJavaBase("java.lang.LeakChaserPools");
    library = libraryIfLoaded();
    files = new KernelFiles(new File("/"), new ChannelOpener(jdk));
    descriptors = new DescriptorGauge(files);
    Mappings mappings = Mappings.read(files);
    direct = new DirectGauge(jdk);
    malloc = new MallocGauge(library, mappings);
    resident = new ResidentGauge(files, library, mappings);
    limits = refresh();
  }

  private static @Nullable LeakChaserPools libraryIfLoaded() throws ReflectiveOperationException {
    Constructor<LeakChaserPools> constructor = LeakChaserPools.class.getDeclaredConstructor();
    constructor.setAccessible(true);
    LeakChaserPools library = constructor.newInstance();
    try {
      library.heap();
      return library;
    } catch (UnsatisfiedLinkError e) {
      return null;
    }
  }

  private SystemLimits refresh() {
    refreshed = System.nanoTime();
    direct.findCounters(classes.loadedClasses());
    return SystemLimits.read(files, processLimit);
  }

  @Override
  public synchronized List<Level> levels() {
    return levels(JvmMemory.read());
  }

  private List<Level> levels(JvmMemory jvm) {
    ProcessStatus fresh = ProcessStatus.read(files);
    // Nothing can be read while the process is out of descriptors. The last figures stand then.
    if (fresh != null || status == null) {
      status = fresh;
      limits = System.nanoTime() - refreshed < REFRESH_NANOS ? limits : refresh();
    }
    Level buffers = direct.read();
    List<Level> levels = new ArrayList<>(List.of(buffers));
    addKnown(levels, malloc.read(status, jvm, buffers.used(), limits));
    addKnown(levels, MetaspaceGauge.read(jvm, limits));
    levels.add(ThreadGauge.read(status, limits));
    addKnown(levels, descriptors.read(limits));
    addKnown(levels, status == null ? null : resident.read(status, jvm, limits));
    return levels;
  }

  private static void addKnown(List<Level> levels, @Nullable Level level) {
    if (level != null) {
      levels.add(level);
    }
  }

  @Override
  public synchronized @Nullable ProcessMemory memory() {
    JvmMemory jvm = JvmMemory.read();
    List<Level> pools = levels(jvm);
    if (status == null) {
      return null;
    }
    Level process = pools.remove(pools.size() - 1);
    Runtime heap = Runtime.getRuntime();
    pools.add(
        0, new Level(PoolNames.HEAP, heap.totalMemory() - heap.freeMemory(), heap.maxMemory()));
    List<Part> parts =
        resident.divide(
            status,
            jvm,
            used(pools, PoolNames.DIRECT),
            used(pools, PoolNames.MALLOC),
            malloc.keptFree());
    return new ProcessMemory(process.used(), process.limit(), parts, List.copyOf(pools));
  }

  private static long used(List<Level> levels, String pool) {
    for (Level level : levels) {
      if (level.pool().equals(pool)) {
        return level.used();
      }
    }
    return 0;
  }

  @Override
  public synchronized List<Advice> advice(ProcessMemory memory) {
    boolean heapIsApart = status != null && status.hugePages() > 0;
    return advisor.advise(
        memory,
        heapIsApart ? 0 : Runtime.getRuntime().maxMemory(),
        malloc.allocator(),
        Duration.ofNanos(System.nanoTime()));
  }

  @Override
  public TakerWatch watch(String pool) throws CannotWatchException {
    if (library == null) {
      throw new CannotWatchException("the agent's native library could not be loaded");
    }
    return TakerWatches.start(pool, library, instrumentation);
  }
}
