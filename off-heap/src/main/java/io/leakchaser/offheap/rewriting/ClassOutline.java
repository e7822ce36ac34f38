package io.leakchaser.offheap.rewriting;

import static org.objectweb.asm.Opcodes.ASM9;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** What a class file declares: a real class, a model or a peer. */
final class ClassOutline {
  private static final String PACKAGE = "Lio/leakchaser/model/";
  private static final String MODEL = PACKAGE + "Model;";
  private static final String PEER = PACKAGE + "Peer;";
  private static final String ACQUIRES = PACKAGE + "Acquires;";
  private static final String RELEASES = PACKAGE + "Releases;";

  final ClassReader reader;
  final String name;
  final int version;
  final List<Member> methods = new ArrayList<>();
  final List<Member> fields = new ArrayList<>();

  /** The internal names that its annotations give. */
  @Nullable String modelOf;

  @Nullable String peerOf;

  ClassOutline(byte[] bytes) {
    reader = new ClassReader(bytes);
    name = reader.getClassName();
    version = reader.readUnsignedShort(6);
    reader.accept(new Declarations(), ClassReader.SKIP_FRAMES);
  }

  static String dotted(String internalName) {
    return internalName.replace('/', '.');
  }

  @Nullable Member method(String key) {
    for (Member method : methods) {
      if (method.key().equals(key)) {
        return method;
      }
    }
    return null;
  }

  private final class Declarations extends ClassVisitor {
    Declarations() {
      super(ASM9);
    }

    @Override
    public AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
      return new AnnotationVisitor(ASM9) {
        @Override
        public void visit(String element, Object value) {
          if (descriptor.equals(MODEL)) {
            modelOf = value.toString().strip().replace('.', '/');
          } else if (descriptor.equals(PEER)) {
            peerOf = value.toString().strip().replace('.', '/');
          }
        }
      };
    }

    @Override
    public @Nullable FieldVisitor visitField(
        int access, String field, String descriptor, String signature, @Nullable Object constant) {
      fields.add(new Member(access, field, descriptor));
      return null;
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String method, String descriptor, String signature, String[] thrown) {
      Member member = new Member(access, method, descriptor);
      methods.add(member);
      return new Facts(member);
    }
  }

  private static final class Facts extends MethodVisitor {
    private final Member method;
    private int lines;
    private int actions;

    Facts(Member method) {
      super(ASM9);
      this.method = method;
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
      method.acquires |= descriptor.equals(ACQUIRES);
      if (descriptor.equals(RELEASES)) {
        List<Type> parameters = List.of(Type.getArgumentTypes(method.descriptor));
        method.released = Math.max(0, parameters.indexOf(Type.LONG_TYPE));
      }
      return null;
    }

    @Override
    public @Nullable AnnotationVisitor visitParameterAnnotation(
        int parameter, String descriptor, boolean visible) {
      if (descriptor.equals(RELEASES)) {
        method.released = parameter;
      }
      return null;
    }

    @Override
    public void visitLineNumber(int line, Label start) {
      lines++;
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean face) {
      actions++;
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      actions++;
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String type, Handle linker, Object... more) {
      method.linksDynamically = true;
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      method.maxLocals = locals;
      method.looksImplicit = method.key().equals("<init>()V") && lines <= 1 && actions == 1;
    }
  }
}
