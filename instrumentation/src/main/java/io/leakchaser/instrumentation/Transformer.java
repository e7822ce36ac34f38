package io.leakchaser.instrumentation;

import static org.objectweb.asm.Opcodes.V25;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** Chooses the edits for each class that the JVM shows it. No failure gets past it unreported. */
final class Transformer implements ClassFileTransformer {
  private final Regions regions;
  private final UseProbes probes;
  private final SeenClasses seen;
  private final Monitor monitor;
  private final BridgeEdit bridge = new BridgeEdit();
  private final ShortKeys shortKeys = new ShortKeys();
  private volatile boolean warnedOfVersion;

  Transformer(Regions regions, UseProbes probes, SeenClasses seen, Monitor monitor) {
    this.regions = regions;
    this.probes = probes;
    this.seen = seen;
    this.monitor = monitor;
  }

  /**
   * Rewrites a sample, to load what rewriting needs. A JDK class that we first needed while it was
   * itself loading would fail with a ClassCircularityError, for good.
   */
  void preload() {
    try (InputStream sample = Type.class.getResourceAsStream("Type.class")) {
      ClassFile file = new ClassFile(Objects.requireNonNull(sample).readAllBytes(), true);
      Scope.includes(file.name);
      seen.add(null, file.name);
      regions.isNamedInJdk(file);
      EntryPoints.isFramework(file.name);
      new ClassRewriter(file, edits(file, null, false), monitor).rewrite();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
    boolean entered = monitor.enter();
    try {
      return name == null || Scope.includes(name)
          ? rewrite(loader, Scope.isJdk(module, loader), name, redefined == null, bytes)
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

    if (!Scope.includes(file.name)) {
      return null;
    }
    if (loading && regions.isNamedInJdk(file) && !regions.isWarm()) {
      // ByteBuddy may need this very class in order to start.
      return null;
    }
    ClassRewriter rewriter = new ClassRewriter(file, edits(file, loader, loading), monitor);
    byte[] rewritten = rewriter.rewrite();
    if (rewriter.droppedEdits()) {
      probes.missed(file.name);
    }
    seen.add(loader, file.name);
    return rewritten;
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

  /** The edits in the order of giving them up. */
  private List<MethodEdit> edits(ClassFile file, @Nullable ClassLoader loader, boolean loading) {
    List<MethodEdit> edits = new ArrayList<>();
    if (file.name.equals(Scope.BRIDGE)) {
      edits.add(bridge);
      return edits;
    }
    if (!file.jdk) {
      probes.addEdit(file, edits);
    }
    // The application's classes are retransformed for probes, and their sites must stay the same.
    edits.add(new AllocationEdit(file, file.jdk && !loading ? shortKeys : null));
    if (file.jdk) {
      edits.add(new ClassDefinitionEdit(file));
    } else if (file.mentions(TransactionNameEdit.API)) {
      edits.add(new TransactionNameEdit(file));
    }
    regions.addEdit(file, loader, edits);
    edits.add(new LinkageEdit(file));
    if (file.name.equals(ExitEdit.SHUTDOWN_HOOKS)) {
      edits.add(new ExitEdit());
    }
    return edits;
  }

  void failed(String name, Throwable cause) {
    probes.missed(name);
    monitor.warn(
        "rewrite-failed",
        name.replace('/', '.') + " could not be rewritten and is left as it was: " + cause);
  }
}
