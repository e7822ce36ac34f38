package io.leakchaser.it.programs;

import static io.leakchaser.it.programs.PoolsAgent.print;
import static io.leakchaser.it.programs.RawMemory.ALLOCATE;
import static io.leakchaser.it.programs.RawMemory.FILL;
import static io.leakchaser.it.programs.RawMemory.FREE;
import static io.leakchaser.it.programs.RawMemory.READ;
import static io.leakchaser.it.programs.RawMemory.REALLOCATE;

import io.leakchaser.agent.pools.ProcessPools;
import io.leakchaser.tracker.pools.TakerWatch;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Patches and unpatches without rest, under threads that check what they get. */
public final class PatchingStorm {
  private interface Chore {
    void run(Random random) throws Exception;
  }

  private static final List<Chore> CHORES =
      List.of(
          PatchingStorm::compress,
          PatchingStorm::allocate,
          PatchingStorm::converse,
          PatchingStorm::loadAndUnload,
          PatchingStorm::linkAndPause);

  private static final AtomicIntegerArray done = new AtomicIntegerArray(CHORES.size());
  private static volatile boolean over;

  private PatchingStorm() {}

  public static void main(String[] args) throws Exception {
    Random random = new Random(Long.parseLong(args[0]));
    long end = System.nanoTime() + Long.parseLong(args[1]) * 1_000_000_000;
    ProcessPools pools = PoolsAgent.pools();
    Taking.load();
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<?>> workers = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      Random own = new Random(random.nextLong());
      workers.add(threads.submit(() -> work(own)));
    }
    int rounds = 0;
    int takers = 0;
    try {
      for (; System.nanoTime() < end || takers == 0 || leastDone() == 0; rounds++) {
        try (TakerWatch malloc = pools.watch("malloc");
            TakerWatch descriptors = pools.watch("descriptors")) {
          for (int polls = random.nextInt(4); polls > 0; polls--) {
            takers += malloc.poll().size() + descriptors.poll().size();
          }
          pools.levels();
        }
      }
    } finally {
      over = true;
      threads.shutdown();
    }
    for (Future<?> worker : workers) {
      worker.get();
    }
    print("rounds", rounds);
    print("chores", done);
    print("patchedAfterwards", Taking.isPatched());
  }

  private static int leastDone() {
    return IntStream.range(0, done.length()).map(done::get).min().orElseThrow();
  }

  private static Void work(Random random) throws Exception {
    while (!over) {
      int chore = random.nextInt(CHORES.size());
      CHORES.get(chore).run(random);
      done.incrementAndGet(chore);
    }
    return null;
  }

  private static void compress(Random random) throws Exception {
    byte[] message = new byte[1 + random.nextInt(500)];
    random.nextBytes(message);
    Deflater deflater = new Deflater();
    deflater.setInput(message);
    deflater.finish();
    byte[] packed = new byte[1000];
    Inflater inflater = new Inflater();
    inflater.setInput(packed, 0, deflater.deflate(packed));
    byte[] unpacked = new byte[message.length];
    inflater.inflate(unpacked);
    deflater.end();
    inflater.end();
    require(Arrays.equals(message, unpacked));
  }

  private static void allocate(Random random) throws Exception {
    int bytes = 1 + random.nextInt(1 << random.nextInt(20));
    long block = Taking.take(bytes);
    long raw = ALLOCATE.allocateMemory(bytes);
    FILL.setMemory(raw, bytes, READ.getByte(block + bytes - 1));
    raw = REALLOCATE.reallocateMemory(raw, bytes + 100L);
    require(READ.getByte(raw + bytes - 1) == 1);
    FREE.freeMemory(raw);
    Taking.give(block);
    Taking.give(Taking.takeOnNativeThread(bytes));
  }

  private static void converse(Random random) throws Exception {
    long word = random.nextLong();
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      try (SocketChannel client = SocketChannel.open(server.getLocalAddress());
          SocketChannel accepted = server.accept()) {
        // Otherwise the closed connections would use up the ports.
        accepted.setOption(StandardSocketOptions.SO_LINGER, 0);
        client.write(ByteBuffer.allocate(Long.BYTES).putLong(0, word));
        ByteBuffer received = ByteBuffer.allocate(Long.BYTES);
        while (received.hasRemaining()) {
          require(accepted.read(received) > 0);
        }
        require(received.getLong(0) == word);
      }
    }
    try (Stream<Path> files = Files.list(Path.of("."))) {
      require(files.findAny().isPresent());
    }
  }

  private static void loadAndUnload(Random random) {
    long library = Taking.open(Taking.copy());
    require(library != 0);
    Taking.close(library);
  }

  /** To link a native method is to wait for the loader inside the JVM, where a pause waits too. */
  private static void linkAndPause(Random random) {
    try {
      missing();
      require(false);
    } catch (UnsatisfiedLinkError e) {
      if (random.nextInt(8) == 0) {
        require(!Thread.getAllStackTraces().isEmpty());
      }
    }
  }

  private static native void missing();

  private static void require(boolean condition) {
    if (!condition) {
      throw new AssertionError();
    }
  }
}
