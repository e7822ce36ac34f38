package io.leakchaser.instrumentation.regions;

import static org.objectweb.asm.Opcodes.ACC_BRIDGE;
import static org.objectweb.asm.Opcodes.ASM9;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Monitor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Reads the annotations that make regions. They go by name, as any loader may bring the API. */
final class RegionAnnotations extends ClassVisitor {
  private static final String TRANSACTION = "Lio/leakchaser/Transaction;";
  private static final String IDENTIFIER = "Lio/leakchaser/TransactionId;";
  private static final String SHARE = "Lio/leakchaser/Share;";

  private record Problem(String code, String message) {}

  private final ClassFile file;
  private final List<Problem> problems = new ArrayList<>();
  private final Map<Integer, RegionSpec> regions = new HashMap<>();
  private int index = -1;

  RegionAnnotations(ClassFile file) {
    super(ASM9);
    this.file = file;
  }

  RegionAnnotations read() {
    if (file.mentionsLeakChaser) {
      file.reader.accept(this, ClassReader.SKIP_CODE);
    }
    return this;
  }

  void reportMisuse(Monitor monitor) {
    for (Problem problem : problems) {
      monitor.warn(problem.code(), problem.message());
    }
  }

  /** What the annotations make of the class's nth method. */
  @Nullable RegionSpec region(int n) {
    return regions.isEmpty() ? null : regions.get(n);
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    ClassFile.Method method = file.methods.get(++index);
    // javac copies a method's annotations to its bridges.
    return method.is(ACC_BRIDGE) ? null : new MethodAnnotations(method);
  }

  private final class MethodAnnotations extends MethodVisitor {
    private final ClassFile.Method method;
    private final List<Integer> identifiers = new ArrayList<>();
    private RegionSpec.@Nullable Kind kind;

    MethodAnnotations(ClassFile.Method method) {
      super(ASM9);
      this.method = method;
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
      if (descriptor.equals(TRANSACTION)) {
        kind = RegionSpec.Kind.INFER;
        return new AnnotationVisitor(ASM9) {
          @Override
          public void visitEnum(String name, String type, String value) {
            if (name.equals("mode") && value.equals("CHECK")) {
              kind = RegionSpec.Kind.CHECK;
            }
          }
        };
      }
      if (descriptor.equals(SHARE) && kind == null) {
        kind = RegionSpec.Kind.SHARE;
      }
      return null;
    }

    @Override
    public @Nullable AnnotationVisitor visitParameterAnnotation(
        int parameter, String descriptor, boolean visible) {
      if (descriptor.equals(IDENTIFIER)) {
        identifiers.add(parameter);
      }
      return null;
    }

    @Override
    public void visitEnd() {
      if (kind != null && method.length() == 0) {
        warn("region-without-body", "is abstract or native, so its annotation has no effect.");
      } else if (kind != null) {
        regions.put(
            index,
            kind == RegionSpec.Kind.SHARE ? RegionSpec.SHARE : new RegionSpec(kind, identifier()));
      }
    }

    private int identifier() {
      if (identifiers.isEmpty()) {
        return RegionSpec.NO_IDENTIFIER;
      }
      if (identifiers.size() > 1) {
        warn("bad-identifier", "has more than one @TransactionId. Only the first counts.");
      }
      int first = identifiers.get(0);
      if (Type.getArgumentTypes(method.descriptor())[first].getSort() < Type.ARRAY) {
        warn(
            "bad-identifier",
            "has @TransactionId on a primitive, which cannot die. The transaction's deadline is its end.");
        return RegionSpec.NO_IDENTIFIER;
      }
      return first;
    }

    private void warn(String code, String problem) {
      problems.add(new Problem(code, file.nameOf(method) + " " + problem));
    }
  }
}
