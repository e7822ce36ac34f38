package io.leakchaser.it.programs;

import static io.leakchaser.it.programs.PoolsAgent.print;
import static io.leakchaser.it.programs.RawMemory.ALLOCATE;
import static io.leakchaser.it.programs.RawMemory.FREE;
import static io.leakchaser.it.programs.RawMemory.REALLOCATE;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import com.github.luben.zstd.util.Native;
import io.leakchaser.agent.pools.ProcessPools;
import io.leakchaser.tracker.pools.CannotWatchException;
import io.leakchaser.tracker.pools.Taker;
import io.leakchaser.tracker.pools.TakerWatch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;

/** Takes from malloc and descriptors under a watch. Only methods named leak… give nothing back. */
public final class PoolTakers {
  private static final List<Object> kept = new ArrayList<>();

  private PoolTakers() {}

  public static void main(String[] args) throws Exception {
    ProcessPools pools = PoolsAgent.pools();
    switch (args[0]) {
      case "libraries" -> watchLibraries(pools);
      case "awkward" -> watchAwkwardLibrary(pools);
      case "crowded" -> watchManySites(pools);
      default -> watchDescriptors(pools);
    }
  }

  private static void watchLibraries(ProcessPools pools) throws Exception {
    try (TakerWatch watch = pools.watch("malloc")) {
      Native.load();
      // Only now does the watch reach that library. Its jar has kept an inflater.
      List<String> loading = watch.poll().stream().map(Taker::key).toList();
      for (int i = 0; i < 10; i++) {
        leakStream();
        useStream();
        leakDeflater();
        new Deflater().end();
        FREE.freeMemory(REALLOCATE.reallocateMemory(ALLOCATE.allocateMemory(10), 100));
        kept.add(ByteBuffer.allocateDirect(1000));
      }
      for (int i = 0; i < 200_000; i++) {
        leakBlock();
      }
      print(
          "takers", large(watch.poll()).stream().filter(t -> !loading.contains(t.key())).toList());
    }
  }

  /** The JDK keeps a few small blocks of its own. */
  private static List<Taker> large(List<Taker> takers) {
    return takers.stream().filter(taker -> taker.bytes().value() > 5000).toList();
  }

  private static void leakStream() throws IOException {
    new ZstdOutputStreamNoFinalizer(OutputStream.nullOutputStream(), 1).write(new byte[100]);
  }

  private static void useStream() throws IOException {
    try (OutputStream out = new ZstdOutputStreamNoFinalizer(OutputStream.nullOutputStream(), 1)) {
      out.write(new byte[100]);
    }
  }

  private static void leakDeflater() {
    kept.add(new Deflater());
  }

  private static void leakBlock() {
    ALLOCATE.allocateMemory(40);
  }

  private static void watchManySites(ProcessPools pools) throws Exception {
    try (TakerWatch watch = pools.watch("malloc")) {
      for (int path = 0; path < 100_000; path++) {
        descend(path, 18, 128L << (path % 13));
      }
      watch.poll();
      watch.poll();
      leakBlock();
      print("takers", watch.poll().stream().filter(t -> t.bytes().value() == 40).toList());
    }
  }

  /** Each path is a stack of its own. */
  @SuppressWarnings("DuplicateBranches")
  private static void descend(int path, int depth, long bytes) {
    if (depth == 0) {
      FREE.freeMemory(ALLOCATE.allocateMemory(bytes));
    } else if (path % 2 == 0) {
      descend(path / 2, depth - 1, bytes);
    } else {
      descend(path / 2, depth - 1, bytes);
    }
  }

  private static void watchAwkwardLibrary(ProcessPools pools) throws Exception {
    Taking.load();
    long copy;
    try (TakerWatch watch = pools.watch("malloc")) {
      print("patched", Taking.isPatched());
      print("address", Taking.take(50_000));
      Taking.takeOnNativeThread(20_000);
      copy = Taking.open(Taking.copy());
      Taking.giveUnseenAndReuse(900);
      Taking.give(Taking.take(6000));
      print("takers", large(watch.poll()));
    }
    print("patchedAfterwards", Taking.isPatched());
    try (TakerWatch watch = pools.watch("malloc")) {
      print("afresh", large(watch.poll()).size());
      Taking.hookFree(copy);
      Taking.give(Taking.take(100));
      watch.poll();
    } catch (CannotWatchException e) {
      print("laterRival", e.getMessage());
    }
    try {
      pools.watch("malloc").close();
    } catch (CannotWatchException e) {
      print("earlierRival", e.getMessage());
    }
  }

  private static void watchDescriptors(ProcessPools pools) throws Exception {
    useDescriptors();
    try (TakerWatch watch = pools.watch("descriptors")) {
      for (int i = 0; i < 10; i++) {
        leakSocket();
        leakPipe();
        useDescriptors();
      }
      // Its child closes every descriptor, in memory that it shares with us.
      Process child = new ProcessBuilder("true").inheritIO().start();
      child.waitFor();
      print("takers", watch.poll());
    }
  }

  private static void leakSocket() throws IOException {
    kept.add(SocketChannel.open());
  }

  private static void leakPipe() throws IOException {
    kept.add(Pipe.open());
  }

  private static void useDescriptors() throws IOException {
    SocketChannel.open().close();
    try (Stream<Path> files = Files.list(Path.of("."))) {
      Files.readAllBytes(files.findAny().orElseThrow());
    }
  }
}
