package io.leakchaser.instrumentation.core;

import static org.objectweb.asm.Opcodes.ASM9;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;

/**
 * Applies edits to one class, and leaves them out of a method that they would make too large. Stack
 * map frames are never recomputed: that would load classes, and can go wrong on code that another
 * agent has changed.
 */
public final class ClassRewriter {
  /** HotSpot compiles no method that is longer. */
  private static final int JIT_LIMIT = 8000;

  /** No edits make a method this short grow past the limit. */
  private static final int SURELY_SHORT = 500;

  private final ClassFile file;
  private final Monitor monitor;
  private final List<List<MethodEdit>> editsByMethod = new ArrayList<>();
  private boolean droppedEdits;

  /** The index of the method being edited, or -1 outside the methods. */
  private int current;

  public ClassRewriter(ClassFile file, List<MethodEdit> edits, Monitor monitor) {
    this.file = file;
    this.monitor = monitor;
    for (ClassFile.Method method : file.methods) {
      List<MethodEdit> applying = new ArrayList<>();
      for (int i = 0; i < edits.size() && method.length() > 0; i++) {
        if (edits.get(i).appliesTo(method)) {
          applying.add(edits.get(i));
        }
      }
      editsByMethod.add(applying);
    }
  }

  /** Returns null if there is nothing to change. */
  public byte @Nullable [] rewrite() {
    while (hasEdits()) {
      try {
        ClassWriter writer = new ClassWriter(file.reader, 0);
        writeTo(writer);
        byte[] bytes = writer.toByteArray();
        if (!dropEditsPastJitLimit(bytes)) {
          return bytes;
        }
      } catch (MethodTooLargeException e) {
        int index = indexOf(e);
        if (editsByMethod.get(index).isEmpty()) {
          throw e;
        }
        dropEdit(index, "method-too-large", "would pass the JVM's limit of 64 KB");
      } catch (RuntimeException e) {
        if (current < 0 || editsByMethod.get(current).isEmpty()) {
          throw e;
        }
        droppedEdits = true;
        editsByMethod.get(current).clear();
        String method = file.nameOf(file.methods.get(current));
        monitor.warn(
            "rewrite-failed", method + " could not be rewritten and is left as it was: " + e);
      }
    }
    return null;
  }

  public boolean droppedEdits() {
    return droppedEdits;
  }

  public boolean hasEdits() {
    for (List<MethodEdit> edits : editsByMethod) {
      if (!edits.isEmpty()) {
        return true;
      }
    }
    return false;
  }

  public void writeTo(ClassVisitor target) {
    current = -1;
    file.reader.accept(
        new ClassVisitor(ASM9, target) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
            List<MethodEdit> edits = editsByMethod.get(++current);
            for (int i = edits.size() - 1; i >= 0; i--) {
              next = edits.get(i).apply(file.methods.get(current), next);
            }
            return next;
          }
        },
        0);
    current = -1;
  }

  private boolean dropEditsPastJitLimit(byte[] rewritten) {
    ClassFile result = null;
    boolean dropped = false;
    for (int i = 0; i < file.methods.size(); i++) {
      ClassFile.Method method = file.methods.get(i);
      if (method.length() > SURELY_SHORT
          && method.length() <= JIT_LIMIT
          && !method.isStaticInitializer()
          && !editsByMethod.get(i).isEmpty()) {
        if (result == null) {
          result = new ClassFile(rewritten, file.jdk);
        }
        if (result.methods.get(i).length() > JIT_LIMIT) {
          dropEdit(i, "method-too-large-for-jit", "would pass the JIT's limit of 8,000 bytes");
          dropped = true;
        }
      }
    }
    return dropped;
  }

  private void dropEdit(int index, String code, String reason) {
    droppedEdits = true;
    ClassFile.Method method = file.methods.get(index);
    String loss = editsByMethod.get(index).remove(0).loss(method);
    if (loss != null && !file.jdk) {
      monitor.warn(code, file.nameOf(method) + " " + reason + " with hooks, so " + loss + ".");
    }
  }

  private int indexOf(MethodTooLargeException e) {
    int index = 0;
    while (!file.methods.get(index).name().equals(e.getMethodName())
        || !file.methods.get(index).descriptor().equals(e.getDescriptor())) {
      index++;
    }
    return index;
  }
}
