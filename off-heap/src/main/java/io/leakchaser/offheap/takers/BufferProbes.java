package io.leakchaser.offheap.takers;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.SWAP;

import io.leakchaser.hook.LeakChaserPools;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Tells the hook when a pool of Netty's hands a buffer out, resizes it and gets it back. */
final class BufferProbes implements ClassFileTransformer {
  private static final String HOOK = Type.getInternalName(LeakChaserPools.class);

  /** How the package's name ends, also when it is shaded. */
  private static final String PACKAGE = "/buffer/";

  private enum Event {
    ACQUIRED,
    RESIZED,
    RELEASED
  }

  /** In the method, @ stands for the package. */
  private record Probe(String className, String method, Event event) {}

  private static final String ADAPTIVE = "AdaptivePoolingAllocator";
  private static final List<Probe> PROBES =
      List.of(
          new Probe("PoolArena", "allocate(L@PoolThreadCache;II)L@PooledByteBuf;", Event.ACQUIRED),
          new Probe("PooledByteBuf", "capacity(I)L@ByteBuf;", Event.RESIZED),
          new Probe("PooledByteBuf", "deallocate()V", Event.RELEASED),
          new Probe(ADAPTIVE, "allocate(II)L@ByteBuf;", Event.ACQUIRED),
          new Probe(ADAPTIVE + "$AdaptiveByteBuf", "capacity(I)L@ByteBuf;", Event.RESIZED),
          new Probe(ADAPTIVE + "$AdaptiveByteBuf", "deallocate()V", Event.RELEASED));

  private volatile @Nullable String unknownClass;

  static boolean concerns(String internalName) {
    return countProbes(internalName) > 0;
  }

  private static int countProbes(String internalName) {
    int count = 0;
    if (internalName.contains("netty") && internalName.contains(PACKAGE)) {
      for (Probe probe : PROBES) {
        count += internalName.endsWith(PACKAGE + probe.className()) ? 1 : 0;
      }
    }
    return count;
  }

  /** A class that did not get all its probes. With no release seen, every buffer would leak. */
  @Nullable String unknownClass() {
    return unknownClass;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (name == null || !concerns(name)) {
      return null;
    }
    try {
      ClassReader reader = new ClassReader(bytes);
      ClassWriter writer = new ClassWriter(reader, 0);
      Inserter inserter = new Inserter(writer, name);
      reader.accept(inserter, 0);
      if (inserter.inserted == countProbes(name)) {
        return writer.toByteArray();
      }
    } catch (RuntimeException e) {
      // The class file is of a later version than ASM reads.
    }
    unknownClass = name.replace('/', '.');
    return null;
  }

  private static final class Inserter extends ClassVisitor {
    private final String className;
    private final String prefix;
    int inserted;

    Inserter(ClassVisitor next, String className) {
      super(ASM9, next);
      this.className = className;
      prefix = className.substring(0, className.lastIndexOf('/') + 1);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] thrown) {
      MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
      for (Probe probe : PROBES) {
        if (className.equals(prefix + probe.className())
            && probe.method().replace("@", prefix).equals(name + descriptor)) {
          inserted++;
          return new Calls(next, probe.event(), Type.getReturnType(descriptor));
        }
      }
      return next;
    }
  }

  /** It adds no branch, so the method's frames stay as they are. */
  private static final class Calls extends MethodVisitor {
    private final Event event;
    private final Type returned;

    Calls(MethodVisitor next, Event event, Type returned) {
      super(ASM9, next);
      this.event = event;
      this.returned = returned;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (event == Event.RELEASED) {
        visitVarInsn(ALOAD, 0);
        visitMethodInsn(INVOKESTATIC, HOOK, "released", "(Ljava/lang/Object;)V", false);
      }
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == ARETURN && event == Event.ACQUIRED) {
        super.visitInsn(DUP);
        ask("isDirect", "()Z");
        super.visitInsn(SWAP);
        // Stack: buffer, direct, buffer
        ask("capacity", "()I");
        visitMethodInsn(INVOKESTATIC, HOOK, "acquired", "(ZLjava/lang/Object;I)V", false);
      } else if (opcode == ARETURN && event == Event.RESIZED) {
        super.visitInsn(DUP);
        ask("capacity", "()I");
        // Stack: buffer, buffer, capacity
        visitMethodInsn(INVOKESTATIC, HOOK, "resized", "(Ljava/lang/Object;I)V", false);
      }
      super.visitInsn(opcode);
    }

    /** Pushes what a method of the buffer on top of the stack returns. */
    private void ask(String method, String descriptor) {
      super.visitInsn(DUP);
      visitMethodInsn(INVOKEVIRTUAL, returned.getInternalName(), method, descriptor, false);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(stack + 3, locals);
    }
  }
}
