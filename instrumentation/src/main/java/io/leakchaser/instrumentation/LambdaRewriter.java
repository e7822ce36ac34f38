package io.leakchaser.instrumentation;

import io.leakchaser.instrumentation.allocations.AllocationEdit;
import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.ClassRewriter;
import io.leakchaser.instrumentation.core.Hook;
import io.leakchaser.instrumentation.core.MethodEdit;
import io.leakchaser.instrumentation.core.Monitor;
import io.leakchaser.instrumentation.core.Scope;
import io.leakchaser.instrumentation.probes.LambdaProbeEdit;
import io.leakchaser.instrumentation.regions.MethodReferenceEdit;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;

/** Rewrites the classes that the JDK generates for lambdas. The JVM cannot restore these later. */
final class LambdaRewriter {

  /** Only the bytes are at hand, so the name has to tell. */
  private static final String[] JDK_PREFIXES = {"java/", "javax/", "jdk/", "sun/", "com/sun/"};

  private final boolean entryPoints;
  private final Monitor monitor;

  LambdaRewriter(boolean entryPoints, Monitor monitor) {
    this.entryPoints = entryPoints;
    this.monitor = monitor;
  }

  byte[] rewrite(byte[] bytes) {
    String name;
    try {
      name = new ClassReader(bytes).getClassName();
    } catch (RuntimeException e) {
      return bytes; // Anyone may define a hidden class, and the JVM will say what is wrong with it.
    }
    try {
      String host = name.substring(0, Math.max(0, name.lastIndexOf(LambdaProbeEdit.NAME_INFIX)));
      return host.isEmpty() || !Scope.includes(host)
          ? bytes
          : rewrite(new ClassFile(bytes, Scope.startsWithAny(name, JDK_PREFIXES)), host);
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      monitor.warn(
          "rewrite-failed",
          name.replace('/', '.') + " could not be rewritten and is left as it was: " + e);
      return bytes;
    }
  }

  private byte[] rewrite(ClassFile file, String host) {
    boolean probed = LambdaProbeEdit.isWantedIn(file);
    List<MethodEdit> edits = new ArrayList<>();
    edits.add(new AllocationEdit(file, null));
    if (probed) {
      edits.add(new LambdaProbeEdit());
    }
    if (entryPoints && !file.jdk) {
      edits.add(new MethodReferenceEdit(file, host));
    }
    ClassRewriter rewriter = new ClassRewriter(file, edits, monitor);
    if (!rewriter.hasEdits()) {
      return file.bytes;
    }
    // Some libraries take the last method in a lambda's constant pool for its implementation, so
    // the pool is built afresh with the hook's methods first.
    ClassWriter writer = new ClassWriter(0);
    for (Hook hook : Hook.values()) {
      hook.addToConstantPool(writer);
    }
    rewriter.writeTo(probed ? LambdaProbeEdit.mark(writer) : writer);
    return writer.toByteArray();
  }
}
