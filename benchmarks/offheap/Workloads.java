import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.zip.CRC32C;
import sun.misc.Unsafe;

/** Does little but allocate off-heap memory, and prints the process's CPU time for each block. */
public final class Workloads {
  private static final Unsafe UNSAFE = unsafe();
  private static final int IN_FLIGHT = 256;
  private static final int LARGEST = 16_384;

  private final byte[] message = new byte[LARGEST];
  private final byte[] received = new byte[LARGEST];
  private final long[] inFlight = new long[IN_FLIGHT];
  private final CRC32C checksum = new CRC32C();
  private final SplittableRandom random = new SplittableRandom(1);
  private final OperatingSystemMXBean system =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
  private int next;

  /** The argument is the seconds of CPU to warm each workload up, and then to measure it. */
  public static void main(String[] args) {
    long nanos = (long) (Double.parseDouble(args[0]) * 1e9);
    Workloads work = new Workloads();
    work.random.nextBytes(work.message);
    // The first also waits for the JIT to finish with the start of the JVM and the agent.
    work.repeat(work::block, nanos);
    work.measure("blocks", work::block, nanos);
    work.measure("bare", work::bare, nanos);
    work.measure("buffers", work::buffer, nanos);
  }

  /** A message is copied into a block and out again, and freed 256 messages later. */
  private void block(int size) {
    long address = UNSAFE.allocateMemory(size);
    UNSAFE.copyMemory(message, Unsafe.ARRAY_BYTE_BASE_OFFSET, null, address, size);
    UNSAFE.copyMemory(null, address, received, Unsafe.ARRAY_BYTE_BASE_OFFSET, size);
    checksum.update(received, 0, size);
    next = (next + 1) % IN_FLIGHT;
    UNSAFE.freeMemory(inFlight[next]);
    inFlight[next] = address;
  }

  /** The worst case: nothing is done with the memory. */
  private void bare(int size) {
    UNSAFE.freeMemory(UNSAFE.allocateMemory(1 + size / 64));
  }

  /** The same through a direct buffer, which its cleaner frees. */
  private void buffer(int size) {
    checksum.update(ByteBuffer.allocateDirect(size).put(message, 0, size).flip());
  }

  private void measure(String name, IntConsumer workload, long nanos) {
    repeat(workload, nanos);
    long before = system.getProcessCpuTime();
    long blocks = repeat(workload, nanos);
    System.out.println(name + " " + (double) (system.getProcessCpuTime() - before) / blocks);
  }

  private long repeat(IntConsumer workload, long nanos) {
    long blocks = 0;
    long end = system.getProcessCpuTime() + nanos;
    for (; system.getProcessCpuTime() < end; blocks += 20_000) {
      for (int i = 0; i < 20_000; i++) {
        workload.accept(1 + random.nextInt(LARGEST));
      }
    }
    return blocks;
  }

  private static Unsafe unsafe() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return (Unsafe) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
