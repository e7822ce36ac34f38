package io.leakchaser.instrumentation;

import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ASM9;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** Rewrites the classes that the JDK spins for lambdas. They are hidden, so this is for good. */
final class LambdaRewriter {
  private static final String INFIX = "$$Lambda";

  /** Only the bytes are at hand, so the name has to tell. */
  private static final String[] JDK_PREFIXES = {"java/", "javax/", "jdk/", "sun/", "com/sun/"};

  private final boolean entryPoints;
  private final Monitor monitor;

  LambdaRewriter(boolean entryPoints, Monitor monitor) {
    this.entryPoints = entryPoints;
    this.monitor = monitor;
  }

  /** Whether this is a lambda class that reports its use. */
  static boolean isProbed(Class<?> type) {
    if (!type.isHidden() || !type.getName().contains(INFIX)) {
      return false;
    }
    var constructors = type.getDeclaredConstructors();
    return constructors.length == 1 && constructors[0].isSynthetic();
  }

  byte[] rewrite(byte[] bytes) {
    String name;
    try {
      name = new ClassReader(bytes).getClassName();
    } catch (RuntimeException e) {
      return bytes; // Anyone may define a hidden class, and the JVM will say what is wrong with it.
    }
    try {
      int infix = name.lastIndexOf(INFIX);
      return infix < 0 || !Scope.includes(name.substring(0, infix))
          ? bytes
          : rewrite(new ClassFile(bytes, Scope.startsWithAny(name, JDK_PREFIXES)));
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      monitor.warn(
          "rewrite-failed",
          name.replace('/', '.') + " could not be rewritten and is left as it was: " + e);
      return bytes;
    }
  }

  private byte[] rewrite(ClassFile file) {
    boolean probed = !file.jdk && captures(file);
    List<MethodEdit> edits = new ArrayList<>();
    edits.add(new AllocationEdit(file, null));
    if (!file.jdk) {
      edits.add(
          new LambdaEntryEdit(
              file, file.name.substring(0, file.name.lastIndexOf(INFIX)), probed, entryPoints));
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
    rewriter.writeTo(probed ? markedAsProbed(writer) : writer);
    return writer.toByteArray();
  }

  private static boolean captures(ClassFile file) {
    for (ClassFile.Method method : file.methods) {
      if (method.isConstructor()) {
        return !method.descriptor().equals("()V");
      }
    }
    return false;
  }

  /** The mark is a flag on the private constructor, which changes nothing for anyone else. */
  private static ClassVisitor markedAsProbed(ClassVisitor next) {
    return new ClassVisitor(ASM9, next) {
      @Override
      public MethodVisitor visitMethod(
          int access, String name, String descriptor, String signature, String[] exceptions) {
        int marked = name.equals("<init>") ? access | ACC_SYNTHETIC : access;
        return super.visitMethod(marked, name, descriptor, signature, exceptions);
      }
    };
  }
}
