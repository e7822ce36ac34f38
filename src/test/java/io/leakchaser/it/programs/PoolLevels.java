package io.leakchaser.it.programs;

import static io.leakchaser.it.programs.PoolsAgent.print;
import static io.leakchaser.it.programs.RawMemory.ALLOCATE;
import static io.leakchaser.it.programs.RawMemory.FILL;
import static io.leakchaser.it.programs.RawMemory.FREE;

import io.leakchaser.agent.pools.ProcessPools;
import io.leakchaser.tracker.pools.ProcessMemory;
import io.leakchaser.tracker.pools.ProcessMemory.Level;
import io.netty.buffer.PooledByteBufAllocator;
import java.io.RandomAccessFile;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel.MapMode;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.locks.LockSupport;

/** Takes known amounts from the pools, and prints by how much their levels rose. */
public final class PoolLevels {
  private static final int MB = 1 << 20;
  private static final List<Object> kept = new ArrayList<>();

  private PoolLevels() {}

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "all" -> takeFromAll();
      case "netty" -> takeFromNetty();
      default -> fragment();
    }
  }

  private static void takeFromAll() throws Exception {
    ProcessPools pools = PoolsAgent.pools();
    List<Level> before = pools.levels();
    kept.add(new byte[60 * MB]);
    kept.add(ByteBuffer.allocateDirect(30 * MB));
    FILL.setMemory(ALLOCATE.allocateMemory(100 * MB), 100 * MB, (byte) 1);
    try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
      MappedByteBuffer mapped = file.getChannel().map(MapMode.READ_WRITE, 0, 80 * MB);
      kept.add(mapped.load());
    }
    for (int i = 0; i < 100; i++) {
      kept.add(new RandomAccessFile("mapped", "r"));
      Class<?>[] types = {NavigableMap.class};
      kept.add(Proxy.newProxyInstance(new ClassLoader() {}, types, (p, m, a) -> null));
      Thread thread = new Thread(PoolLevels::waitForGood);
      thread.setDaemon(true);
      thread.start();
    }
    List<Level> after = pools.levels();
    for (int i = 0; i < after.size(); i++) {
      print(after.get(i).pool(), after.get(i).used() - before.get(i).used());
      print(after.get(i).pool() + ".limit", after.get(i).limit());
    }
    ProcessMemory memory = pools.memory();
    printParts(memory);
    pools.advice(memory).forEach(advice -> print(advice.code(), advice.message()));
    List<String> started = new ArrayList<>();
    for (Class<?> type : PoolsAgent.instrumentation().getAllLoadedClasses()) {
      if (type.getName().matches(".*\\.(LogManager|JmxMBeanServer)") && isInitialised(type)) {
        started.add(type.getName());
      }
    }
    print("started", started);
  }

  private static boolean isInitialised(Class<?> type) throws ReflectiveOperationException {
    Class<?> internal = Class.forName("jdk.internal.misc.Unsafe");
    Object unsafe = internal.getMethod("getUnsafe").invoke(null);
    return !(boolean) internal.getMethod("shouldBeInitialized", Class.class).invoke(unsafe, type);
  }

  private static void waitForGood() {
    while (true) {
      LockSupport.park();
    }
  }

  private static void takeFromNetty() throws Exception {
    String counting = "io.netty.util.internal.PlatformDependent";
    Class<?> type = Class.forName(counting, false, PoolLevels.class.getClassLoader());
    PoolsAgent.pools().levels();
    print("untouched", !isInitialised(type));

    kept.add(PooledByteBufAllocator.DEFAULT.directBuffer(20 * MB));
    kept.add(ByteBuffer.allocateDirect(5 * MB));
    Level direct = PoolsAgent.pools().levels().get(0);
    print("direct", direct.used());
    print("room", direct.limit() - direct.used());
  }

  /** The small blocks keep the allocator from giving back what lies between them. */
  private static void fragment() throws Exception {
    ProcessPools pools = PoolsAgent.pools();
    long[] blocks = new long[2000];
    for (int i = 0; i < blocks.length; i++) {
      blocks[i] = ALLOCATE.allocateMemory(50_000);
      FILL.setMemory(blocks[i], 50_000, (byte) 1);
      ALLOCATE.allocateMemory(2000);
    }
    for (long block : blocks) {
      FREE.freeMemory(block);
    }
    printParts(pools.memory());
  }

  private static void printParts(ProcessMemory memory) {
    memory.parts().forEach(part -> print("part." + part.name(), part.bytes()));
  }
}
