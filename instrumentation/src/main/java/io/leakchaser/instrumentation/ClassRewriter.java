package io.leakchaser.instrumentation;

import static org.objectweb.asm.Opcodes.ASM9;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;

/**
 * Applies edits to one class, and gives them up in a method that they would make too large. Frames
 * are never computed: that would load classes, and guess wrong after other agents.
 */
final class ClassRewriter {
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

  ClassRewriter(ClassFile file, List<MethodEdit> edits, Monitor monitor) {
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
  byte @Nullable [] rewrite() {
    while (hasEdits()) {
      try {
        byte[] bytes = splice();
        if (needsVisit()) {
          ClassReader reader = new ClassReader(bytes);
          ClassWriter writer = new ClassWriter(reader, 0);
          visit(reader, writer);
          bytes = writer.toByteArray();
        }
        if (!dropEditsPastJitLimit(bytes)) {
          return bytes;
        }
      } catch (MethodTooLargeException e) {
        int index = indexOf(e);
        if (editsByMethod.get(index).isEmpty()) {
          throw e;
        }
        dropEdit(
            index,
            "method-too-large",
            "would pass the JVM's limit of 64 KB, or of 32 KB for a jump,");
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

  boolean droppedEdits() {
    return droppedEdits;
  }

  boolean hasEdits() {
    for (List<MethodEdit> edits : editsByMethod) {
      if (!edits.isEmpty()) {
        return true;
      }
    }
    return false;
  }

  void writeTo(ClassVisitor target) {
    visit(new ClassReader(splice()), target);
  }

  private byte[] splice() {
    Splicer splicer = new Splicer(file);
    for (current = 0; current < editsByMethod.size(); current++) {
      List<MethodEdit> edits = editsByMethod.get(current);
      Splices splices = null;
      for (int i = 0; i < edits.size(); i++) {
        if (edits.get(i) instanceof MethodEdit.Spliced spliced) {
          splices = splices == null ? splicer.begin(file.methods.get(current)) : splices;
          spliced.plan(splices);
        }
      }
      if (splices != null) {
        splicer.write(splices);
      }
    }
    current = -1;
    return splicer.finish();
  }

  private boolean needsVisit() {
    for (List<MethodEdit> edits : editsByMethod) {
      for (int i = 0; i < edits.size(); i++) {
        if (edits.get(i) instanceof MethodEdit.Visited) {
          return true;
        }
      }
    }
    return false;
  }

  private void visit(ClassReader reader, ClassVisitor target) {
    reader.accept(
        new ClassVisitor(ASM9, target) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
            List<MethodEdit> edits = editsByMethod.get(++current);
            for (int i = edits.size() - 1; i >= 0; i--) {
              if (edits.get(i) instanceof MethodEdit.Visited edit) {
                next = edit.apply(file.methods.get(current), next);
              }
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
