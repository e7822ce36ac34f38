package io.leakchaser.agent.pools;

import static io.leakchaser.tracker.pools.KernelFiles.UNLIMITED;

import io.leakchaser.agent.jvm.JdkAccess;
import io.leakchaser.tracker.pools.PoolNames;
import io.leakchaser.tracker.pools.ProcessMemory.Level;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Direct buffers. The JDK and each copy of Netty count their own, against limits of their own. */
final class DirectGauge {
  /** It ends the same when it is shaded. */
  private static final String NETTY_COUNTING = ".util.internal.PlatformDependent";

  /** Netty's ways to allocate that go through ByteBuffer.allocateDirect. */
  private static final List<String> THROUGH_JDK = List.of("CleanerJava6", "CleanerJava9");

  /** Only the counter's class keeps it alive. */
  private record Counter(WeakReference<AtomicLong> bytes, long limit, boolean alsoInJdks) {}

  private final StaticFields fields;
  private final Map<Class<?>, Counter> counters = new WeakHashMap<>();

  DirectGauge(JdkAccess jdk) throws ReflectiveOperationException {
    fields = new StaticFields(jdk);
    Class<?> bits = Class.forName("java.nio.Bits");
    Object limit = Class.forName("jdk.internal.misc.VM").getMethod("maxDirectMemory").invoke(null);
    if (!(fields.read(bits, "TOTAL_CAPACITY", AtomicLong.class) instanceof AtomicLong bytes)) {
      throw new NoSuchFieldException("java.nio.Bits.TOTAL_CAPACITY");
    }
    counters.put(bits, new Counter(new WeakReference<>(bytes), (long) limit, false));
  }

  void findCounters(Iterable<Class<?>> loaded) {
    for (Class<?> type : loaded) {
      if (!type.isArray()
          && type.getClassLoader() != null
          && type.getName().endsWith(NETTY_COUNTING)
          && !counters.containsKey(type)
          && fields.read(type, "DIRECT_MEMORY_LIMIT", long.class) instanceof Long limit) {
        // There is no counter where Netty leaves the counting to the JDK.
        AtomicLong bytes =
            (AtomicLong) fields.read(type, "DIRECT_MEMORY_COUNTER", AtomicLong.class);
        counters.put(
            type,
            new Counter(
                new WeakReference<>(bytes), limit > 0 ? limit : UNLIMITED, usesJdk(type, loaded)));
      }
    }
  }

  private boolean usesJdk(Class<?> counting, Iterable<Class<?>> loaded) {
    if (fields.read(counting, "USE_DIRECT_BUFFER_NO_CLEANER", boolean.class) instanceof Boolean own
        && own) {
      return false;
    }
    String cleaner = counting.getPackageName() + ".Cleaner";
    for (Class<?> type : loaded) {
      if (type.getClassLoader() == counting.getClassLoader() && type.getName().equals(cleaner)) {
        Object way = fields.read(counting, "CLEANER", type);
        return way != null && THROUGH_JDK.contains(nameInPackage(way.getClass()));
      }
    }
    return false;
  }

  private static String nameInPackage(Class<?> type) {
    return type.getName().substring(type.getName().lastIndexOf('.') + 1);
  }

  /** The limit is what would be in use when the fullest counter reached its own. */
  Level read() {
    long used = 0;
    long room = UNLIMITED;
    for (Counter counter : counters.values()) {
      AtomicLong bytes = counter.bytes().get();
      if (bytes != null) {
        long counted = bytes.get();
        used += counter.alsoInJdks() ? 0 : counted;
        room = Math.min(room, counter.limit() - counted);
      }
    }
    return new Level(PoolNames.DIRECT, used, room > UNLIMITED - used ? null : used + room);
  }
}
