package io.leakchaser.it.programs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;

/** Leaks from each pool beside the heap, until its input has something or ends. */
public final class BesideTheHeap {
  static final List<ByteBuffer> frames = new ArrayList<>();
  static final List<Deflater> streams = new ArrayList<>();
  static final List<Object> scripts = new ArrayList<>();
  static volatile Object garbage;

  public static void main(String[] args) throws Exception {
    Threads.start(BesideTheHeap::haltWithTheInput);
    while (true) {
      if (args.length == 0) {
        request();
      }
      garbage = new byte[100_000];
      Thread.sleep(40);
    }
  }

  @SuppressWarnings("StreamResourceLeak")
  static void request() throws IOException {
    frames.add(ByteBuffer.allocateDirect(100_000));
    streams.add(new Deflater());
    scripts.add(
        Proxy.newProxyInstance(
            new ClassLoader() {}, new Class<?>[] {ResultSet.class}, (p, m, a) -> null));
    garbage = Files.list(Path.of(".")).count();
    new Thread(Threads::waitForEver).start();
  }

  static void haltWithTheInput() {
    try {
      System.in.read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().halt(0);
  }
}
