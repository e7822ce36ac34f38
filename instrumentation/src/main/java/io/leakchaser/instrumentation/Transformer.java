package io.leakchaser.instrumentation;

import static org.objectweb.asm.Opcodes.V25;

import io.leakchaser.instrumentation.allocations.AllocationEdit;
import io.leakchaser.instrumentation.allocations.ClassDefinitionEdit;
import io.leakchaser.instrumentation.allocations.ConstructorEdit;
import io.leakchaser.instrumentation.allocations.LinkageEdit;
import io.leakchaser.instrumentation.allocations.ShortKeys;
import io.leakchaser.instrumentation.bridge.BridgeEdit;
import io.leakchaser.instrumentation.bridge.ExitEdit;
import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.ClassRewriter;
import io.leakchaser.instrumentation.core.Hook;
import io.leakchaser.instrumentation.core.MethodEdit;
import io.leakchaser.instrumentation.core.Monitor;
import io.leakchaser.instrumentation.core.Scope;
import io.leakchaser.instrumentation.probes.UseProbes;
import io.leakchaser.instrumentation.regions.EntryPoints;
import io.leakchaser.instrumentation.regions.RegionFinder;
import io.leakchaser.instrumentation.regions.TransactionNameEdit;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.Proxy;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** Chooses the edits for each class that the JVM shows it. No failure gets past it unreported. */
final class Transformer implements ClassFileTransformer {
  private static final String THREAD = "java/lang/Thread";
  private static final int NAME_BITS = 1 << 16;
  private static final int MOST_HOOKED_AT_LOAD = 1_000;

  private final RegionFinder regions;
  private final UseProbes probes;
  private final SeenClasses seen;
  private final Monitor monitor;
  private final BridgeEdit bridge = new BridgeEdit();
  private final ShortKeys shortKeys = new ShortKeys();

  /** Hashes of the names of the classes that were changed. Writers synchronise on it. */
  private final BitSet rewritten = new BitSet(NAME_BITS);

  private final Set<String> constructed = ConcurrentHashMap.newKeySet();

  /**
   * The classes that got allocation hooks as they loaded, before all others. They are not rewritten
   * again, since stack traces then lose the file name of their running methods.
   */
  private final Set<Long> hookedAtLoad = ConcurrentHashMap.newKeySet();

  private volatile boolean hooksAllocations;
  private volatile boolean warnedOfVersion;

  /** Not synchronised, as a rough count will do. */
  private int classesLoaded;

  Transformer(RegionFinder regions, UseProbes probes, SeenClasses seen, Monitor monitor) {
    this.regions = regions;
    this.probes = probes;
    this.seen = seen;
    this.monitor = monitor;
  }

  /**
   * From now on every class gets allocation hooks, and not only those that mention the API. It
   * first rewrites a sample, to load what that needs: a JDK class that we first needed while it was
   * itself loading would fail with a ClassCircularityError, for good.
   */
  void hookAllocations() {
    try (InputStream sample = Type.class.getResourceAsStream("Type.class")) {
      ClassFile file = new ClassFile(Objects.requireNonNull(sample).readAllBytes(), true);
      seen.add(null, file.name);
      EntryPoints.isFramework(file.name);
      new ClassRewriter(file, edits(file, null, false, true), monitor).rewrite();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    hooksAllocations = true;
  }

  /** Takes effect when the class is next retransformed. */
  void hookConstructors(Class<?> type) {
    constructed.add(Type.getInternalName(type));
  }

  boolean hooksAllocations() {
    return hooksAllocations;
  }

  /** Forgets the allocation hooks, so that only the edits that are always needed remain. */
  void reset() {
    hooksAllocations = false;
    rewritten.clear();
    constructed.clear();
    hookedAtLoad.clear();
  }

  /** Decides by the name alone, so that the JDK's other classes load without being read. */
  boolean concernsJdkClass(String name) {
    return hooksAllocations
        || name.equals(ExitEdit.SHUTDOWN_HOOKS)
        || name.equals(THREAD)
        || ClassDefinitionEdit.definesClasses(name)
        || regions.isNamedInJdk(name);
  }

  /** The first question about a loaded class, as most of those at the start are the JDK's. */
  boolean mayConcern(Class<?> type) {
    return !Scope.isJdk(type) || concernsJdkClass(Type.getInternalName(type));
  }

  /** Whether a loaded class would be changed. That is far cheaper to ask than to retransform it. */
  boolean wouldRewrite(Class<?> type) {
    String name = Type.getInternalName(type);
    if (hookedAtLoad.contains(SeenClasses.key(type.getClassLoader(), type.getName()))) {
      return false;
    }
    if (hooksAllocations || Scope.isJdk(type)) {
      return concernsJdkClass(name);
    }
    ClassLoader loader = type.getClassLoader();
    try (InputStream in = loader.getResourceAsStream(name + ".class")) {
      if (in == null) {
        return !Proxy.isProxyClass(type);
      }
      ClassFile file = new ClassFile(in.readAllBytes(), false);
      return new ClassRewriter(file, edits(file, loader, false, false), monitor).hasEdits();
    } catch (IOException | RuntimeException | LinkageError e) {
      // Retransforming it will either succeed or give the warning.
      return true;
    }
  }

  /** May be true for a class that was not rewritten, since only hashes are kept. */
  boolean hasRewritten(Class<?> type) {
    return hooksAllocations || rewritten.get(bitOf(Type.getInternalName(type)));
  }

  private static int bitOf(String name) {
    return name.hashCode() & (NAME_BITS - 1);
  }

  @Override
  public byte @Nullable [] transform(
      Module module,
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (!Scope.includes(loader)) {
      return null;
    }
    classesLoaded += redefined == null ? 1 : 0;
    boolean entered = monitor.enter();
    try {
      boolean jdk = Scope.isJdk(module, loader);
      if (entered && redefined == null && name != null) {
        monitor.loading(name, jdk, bytes.length);
      }
      return name == null || ((!jdk || concernsJdkClass(name)) && Scope.includes(name))
          ? rewrite(loader, jdk, name, redefined == null, bytes)
          : null;
    } catch (RuntimeException | Error e) {
      // A class that loads when stack or heap has run out stays unseen, and is caught up with.
      if (redefined != null || !(e instanceof VirtualMachineError)) {
        if (name != null) {
          seen.add(loader, name);
        }
        failed(name == null ? "A class with no name" : name, e);
      }
      return null;
    } finally {
      seen.noteChange();
      if (entered) {
        monitor.exit();
      }
    }
  }

  private byte @Nullable [] rewrite(
      @Nullable ClassLoader loader,
      boolean jdk,
      @Nullable String name,
      boolean loading,
      byte[] bytes) {
    ClassFile file = read(bytes, jdk);
    if (file == null) {
      if (name != null) {
        seen.add(loader, name);
        probes.missed(name);
      }
      return null;
    }

    if (name == null && !Scope.includes(file.name)) {
      return null;
    }

    boolean hooked = hooksAllocations;
    byte[] result = apply(edits(file, loader, loading, hooked), file);
    // If hooks were asked for meanwhile, the class is left to be caught up with.
    if (hooked == hooksAllocations) {
      seen.add(loader, file.name);
    }
    if (loading && !hooked && usesApi(file) && hookedAtLoad.size() < MOST_HOOKED_AT_LOAD) {
      hookedAtLoad.add(SeenClasses.key(loader, file.name.replace('/', '.')));
    }
    if (result != null) {
      synchronized (rewritten) {
        rewritten.set(bitOf(file.name));
      }
    }
    return result;
  }

  private byte @Nullable [] apply(List<MethodEdit> edits, ClassFile file) {
    if (edits.isEmpty()) {
      return null;
    }
    ClassRewriter rewriter = new ClassRewriter(file, edits, monitor);
    byte[] result = rewriter.rewrite();
    if (rewriter.droppedEdits()) {
      probes.missed(file.name);
    }
    return result;
  }

  /** Returns null for a class file that is newer than ASM. */
  private @Nullable ClassFile read(byte[] bytes, boolean jdk) {
    try {
      return new ClassFile(bytes, jdk);
    } catch (IllegalArgumentException e) {
      int version = (bytes[6] & 0xFF) << 8 | (bytes[7] & 0xFF);
      if (version <= V25) {
        throw e;
      }
      if (!warnedOfVersion) {
        warnedOfVersion = true;
        monitor.warn(
            "class-version",
            "Class files of version "
                + version
                + " (Java "
                + (version - 44)
                + ") are newer than this LeakChaser knows. What they create is not tracked.");
      }
      return null;
    }
  }

  /** Returns the edits. If a method becomes too large, they are dropped in this order. */
  private List<MethodEdit> edits(
      ClassFile file, @Nullable ClassLoader loader, boolean loading, boolean hookedEverywhere) {
    List<MethodEdit> edits = new ArrayList<>();
    if (file.name.equals(Scope.BRIDGE)) {
      edits.add(bridge);
      return edits;
    }
    if (!file.jdk) {
      probes.addEdit(file, edits);
    }
    // A running method keeps its old code, so one that may open a CHECK transaction is hooked now.
    boolean usesApi = usesApi(file);
    boolean hooked = hookedEverywhere || usesApi;
    if (hooked) {
      // The application's classes are retransformed for probes, and their sites must stay the same.
      edits.add(new AllocationEdit(file, file.jdk && !loading ? shortKeys : null));
    }
    if (file.jdk) {
      edits.add(new ClassDefinitionEdit(file));
    } else if (usesApi) {
      edits.add(new TransactionNameEdit(file));
    }
    regions.addEdit(file, loader, edits);
    if (hooked) {
      edits.add(new LinkageEdit(file));
    }
    if (file.name.equals(ExitEdit.SHUTDOWN_HOOKS)) {
      edits.add(new ExitEdit());
    } else if (file.name.equals(THREAD)) {
      // Threads are too few and small for a sample of bytes to find.
      edits.add(new ConstructorEdit(file, Hook.THREAD_CREATED));
    }
    // Only in a retransformation, which the JVM refuses without harm if a constructor has
    // overwritten its "this".
    if (!loading && constructed.contains(file.name)) {
      edits.add(new ConstructorEdit(file, Hook.CONSTRUCTED));
    }
    return edits;
  }

  /** An annotation names the mode only if it is not INFER. */
  private static boolean usesApi(ClassFile file) {
    return file.mentionsLeakChaser
        && (file.mentions(TransactionNameEdit.API)
            || file.mentions("io/leakchaser/Region")
            || file.mentions("io/leakchaser/Mode;"));
  }

  int classesLoaded() {
    return classesLoaded;
  }

  void failed(String name, Throwable cause) {
    probes.missed(name);
    monitor.warn(
        "rewrite-failed",
        name.replace('/', '.') + " could not be rewritten and is left as it was: " + cause);
  }
}
