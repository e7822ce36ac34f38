import com.sun.management.OperatingSystemMXBean;
import io.leakchaser.agent.jvm.JdkAccess;
import io.leakchaser.agent.jvmti.LibraryLoader;
import io.leakchaser.agent.pools.ProcessPools;
import io.leakchaser.tracker.pools.TakerWatch;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.lang.management.ManagementFactory;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** In one JVM, alternates seconds with a watch and seconds without, and compares CPU time. */
public final class PoolCosts {
  private static final int THREADS = 16;
  private static final byte[] MESSAGE = "{\"id\":17,\"state\":\"shipped\"}".repeat(8).getBytes();
  private static final LongAdder done = new LongAdder();
  private static volatile Callable<?> work;
  private static Instrumentation instrumentation;

  public static void premain(String arguments, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] args) throws Exception {
    JdkAccess jdk = new JdkAccess(instrumentation);
    jdk.defineHook();
    LibraryLoader.class.getMethod("load").invoke(null);
    ProcessPools pools = new ProcessPools(instrumentation, () -> List.<Class<?>>of(instrumentation.getAllLoadedClasses()), jdk, null);
    printCpu("levels", pools::levels);
    printCpu("memory", pools::memory);

    work = PoolCosts::compress;
    for (int i = 0; i < THREADS; i++) {
      Thread thread = new Thread(PoolCosts::workForGood);
      thread.setDaemon(true);
      thread.start();
    }
    int rounds = Integer.parseInt(args[0]);
    compare("compress", PoolCosts::compress, pools, "malloc", rounds);
    compare("empty inflater", PoolCosts::createInflater, pools, "malloc", rounds);
    compare("empty socket", PoolCosts::createSocket, pools, "descriptors", rounds);
  }

  private static Object compress() {
    Deflater deflater = new Deflater();
    deflater.setInput(MESSAGE);
    deflater.finish();
    int length = deflater.deflate(new byte[256]);
    deflater.end();
    return length;
  }

  private static Object createInflater() {
    new Inflater().end();
    return 0;
  }

  private static Object createSocket() throws Exception {
    SocketChannel.open().close();
    return 0;
  }

  private static void workForGood() {
    try {
      while (true) {
        work.call();
        done.increment();
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static void printCpu(String name, Runnable reading) {
    reading.run();
    long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    for (int i = 0; i < 100; i++) {
      reading.run();
    }
    long nanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
    System.out.printf("%-15s %.2f ms for each call%n", name, nanos / 100 / 1e6);
  }

  private static void compare(
      String name, Callable<?> each, ProcessPools pools, String pool, int rounds) throws Exception {
    work = each;
    Thread.sleep(3000);
    double[] ratios = new double[rounds];
    for (int i = 0; i < rounds; i++) {
      double plain = cpuForEach(() -> 0);
      try (TakerWatch watch = pools.watch(pool)) {
        // The sampling starts dense, and thins within milliseconds.
        Thread.sleep(100);
        ratios[i] = cpuForEach(watch::poll) / plain;
      }
    }
    Arrays.sort(ratios);
    System.out.printf(
        "%-15s %.3f times the CPU; quartiles %.3f and %.3f%n",
        name, ratios[rounds / 2], ratios[rounds / 4], ratios[rounds * 3 / 4]);
  }

  private static double cpuForEach(Callable<?> onceInTheSecond) throws Exception {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    long cpu = system.getProcessCpuTime();
    long count = done.sum();
    Thread.sleep(1000);
    onceInTheSecond.call();
    return (double) (system.getProcessCpuTime() - cpu) / (done.sum() - count);
  }
}
