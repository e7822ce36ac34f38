package io.leakchaser.offheap.rewriting;

import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.V1_5;
import static org.objectweb.asm.Opcodes.V1_6;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** Gives real methods the bodies of their model, or a call to their peer. All else stays real. */
final class BodyEdit {
  private final ClassOutline real;
  private final @Nullable ClassOutline model;
  private final ClassSubstitute.Plan plan;

  BodyEdit(ClassOutline real, @Nullable ClassOutline model, ClassSubstitute.Plan plan) {
    this.real = real;
    this.model = model;
    this.plan = plan;
  }

  byte[] rewrite() {
    ClassWriter writer = new ClassWriter(real.reader, ClassWriter.COMPUTE_MAXS);
    real.reader.accept(
        new ClassVisitor(ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            Member method = new Member(access, name, descriptor);
            if (!plan.peers().containsKey(method.key())
                && !plan.modelled().containsKey(method.key())) {
              return super.visitMethod(access, name, descriptor, signature, thrown);
            }
            // The modifier native is the only one that may change in a class that is already
            // loaded.
            return replacing(
                method,
                super.visitMethod(access & ~ACC_NATIVE, name, descriptor, signature, thrown));
          }
        },
        0);
    return writer.toByteArray();
  }

  /** Keeps the real method's annotations, and drops its code. */
  private MethodVisitor replacing(Member method, MethodVisitor next) {
    return new MethodVisitor(ASM9, next) {
      @Override
      public void visitCode() {
        mv = null;
      }

      @Override
      public void visitEnd() {
        Member modelled = plan.modelled().get(method.key());
        if (modelled == null || plan.peers().containsKey(method.key())) {
          callPeer(method, next);
        } else if (modelled.is(ACC_NATIVE)) {
          throwUnsatisfied(method, next);
        } else {
          copyBody(method, next);
        }
      }
    };
  }

  private void copyBody(Member method, MethodVisitor next) {
    MethodVisitor codeOnly =
        new MethodVisitor(ASM9) {
          @Override
          public void visitCode() {
            mv = next;
            super.visitCode();
          }
        };
    ClassVisitor finder =
        new ClassVisitor(ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return method.key().equals(name.concat(descriptor)) ? codeOnly : null;
          }
        };
    Objects.requireNonNull(model)
        .reader
        .accept(finder, real.version < V1_6 ? ClassReader.SKIP_FRAMES : 0);
  }

  private void throwUnsatisfied(Member method, MethodVisitor next) {
    GeneratorAdapter code = begin(method, next);
    code.throwException(
        Type.getType(UnsatisfiedLinkError.class),
        ClassOutline.dotted(real.name) + "." + method.name + method.parameters() + " (no peer)");
    code.endMethod();
  }

  private void callPeer(Member method, MethodVisitor next) {
    GeneratorAdapter code = begin(method, next);
    pushOwnClass(code);
    code.push(method.key());
    Type object = Type.getType(Object.class);
    Type[] parameters = Type.getArgumentTypes(method.descriptor);
    int receivers = method.is(ACC_STATIC) ? 0 : 1;
    code.push(receivers + parameters.length);
    code.newArray(object);
    for (int i = 0; i < receivers + parameters.length; i++) {
      // Stack: class, key, array
      code.dup();
      code.push(i);
      if (i < receivers) {
        code.loadThis();
      } else {
        code.loadArg(i - receivers);
        code.valueOf(parameters[i - receivers]);
      }
      code.arrayStore(object);
    }
    NativeHook.CALL_PEER.call(code);
    code.unbox(Type.getReturnType(method.descriptor));
    code.returnValue();
    code.endMethod();
  }

  private void pushOwnClass(GeneratorAdapter code) {
    if (real.version >= V1_5) {
      code.push(Type.getObjectType(real.name));
    } else {
      code.push(ClassOutline.dotted(real.name));
      code.visitMethodInsn(
          INVOKESTATIC,
          "java/lang/Class",
          "forName",
          "(Ljava/lang/String;)Ljava/lang/Class;",
          false);
    }
  }

  private static GeneratorAdapter begin(Member method, MethodVisitor next) {
    next.visitCode();
    return new GeneratorAdapter(next, method.access, method.name, method.descriptor);
  }
}
