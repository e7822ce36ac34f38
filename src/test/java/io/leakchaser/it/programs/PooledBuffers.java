package io.leakchaser.it.programs;

import static io.leakchaser.it.programs.PoolsAgent.print;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.leakchaser.tracker.pools.TakerWatch;
import io.netty.buffer.AdaptiveByteBufAllocator;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Takes from Netty's pools under a watch. Only methods named leak… leave direct buffers out. */
public final class PooledBuffers {
  private static final ByteBufAllocator POOLED = PooledByteBufAllocator.DEFAULT;
  private static final ByteBufAllocator ADAPTIVE = new AdaptiveByteBufAllocator();

  private PooledBuffers() {}

  public static void main(String[] args) throws Exception {
    use(POOLED);
    use(ADAPTIVE);
    Set<String> probed = ConcurrentHashMap.newKeySet();
    try (TakerWatch watch = PoolsAgent.pools().watch("direct")) {
      PoolsAgent.instrumentation().addTransformer(notingProbes(probed), true);
      Object shaded =
          new Shading()
              .loadClass("my.netty.buffer.PooledByteBufAllocator")
              .getField("DEFAULT")
              .get(null);
      for (int i = 0; i < 10; i++) {
        leakPooled();
        leakAdaptive();
        leakShaded(shaded);
        use(POOLED);
        use(ADAPTIVE);
      }
      print("takers", watch.poll());
      print("probed", probed.size());
    }
    print("probedAfterwards", probed.size());
  }

  private static void leakPooled() {
    POOLED.directBuffer(16).capacity(5000);
  }

  private static void leakAdaptive() {
    ADAPTIVE.directBuffer(16).capacity(3000);
  }

  private static void leakShaded(Object allocator) throws ReflectiveOperationException {
    allocator.getClass().getMethod("directBuffer", int.class).invoke(allocator, 700);
  }

  private static void use(ByteBufAllocator allocator) {
    allocator.directBuffer(16).capacity(9000).retain().release(2);
    allocator.heapBuffer(100);
  }

  private static ClassFileTransformer notingProbes(Set<String> probed) {
    return new ClassFileTransformer() {
      @Override
      public byte[] transform(
          ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (name.contains("netty") && new String(bytes, ISO_8859_1).contains("LeakChaserPools")) {
          probed.add(name);
        } else {
          probed.remove(name);
        }
        return null;
      }
    };
  }

  /** Loads Netty under a name of the same length. */
  private static final class Shading extends ClassLoader {
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      String file = name.replace("my.netty", "io.netty").replace('.', '/') + ".class";
      try (InputStream in = getResourceAsStream(file)) {
        if (in == null) {
          throw new ClassNotFoundException(name);
        }
        String text = new String(in.readAllBytes(), ISO_8859_1);
        byte[] bytes = text.replaceAll("io([./]netty)", "my$1").getBytes(ISO_8859_1);
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
