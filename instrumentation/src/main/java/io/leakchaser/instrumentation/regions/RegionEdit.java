package io.leakchaser.instrumentation.regions;

import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.DOUBLE;
import static org.objectweb.asm.Opcodes.FLOAT;
import static org.objectweb.asm.Opcodes.F_APPEND;
import static org.objectweb.asm.Opcodes.F_CHOP;
import static org.objectweb.asm.Opcodes.F_FULL;
import static org.objectweb.asm.Opcodes.F_SAME;
import static org.objectweb.asm.Opcodes.F_SAME1;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.INTEGER;
import static org.objectweb.asm.Opcodes.LONG;
import static org.objectweb.asm.Opcodes.TOP;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Hook;
import io.leakchaser.instrumentation.core.MethodEdit;
import io.leakchaser.instrumentation.core.TryFinallyVisitor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Turns methods into regions: each opens one as it begins, and closes it however it ends. */
final class RegionEdit implements MethodEdit {
  private final ClassFile file;
  private final IdentityHashMap<ClassFile.Method, RegionSpec> regions;

  RegionEdit(ClassFile file, IdentityHashMap<ClassFile.Method, RegionSpec> regions) {
    this.file = file;
    this.regions = regions;
  }

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    return regions.containsKey(method);
  }

  @Override
  public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
    RegionSpec region = Objects.requireNonNull(regions.get(method));
    return new RegionVisitor(
        file, method, region, TransactionNameEdit.transactionName(file.name, method.name()), next);
  }

  @Override
  public String loss(ClassFile.Method method) {
    return "it is neither a transaction nor a share";
  }

  /**
   * Keeps the region's token in a new local variable, which every frame of the method must name.
   */
  static final class RegionVisitor extends TryFinallyVisitor {
    private final ClassFile.Method method;
    private final RegionSpec region;
    private final String name;

    /** The method's own locals at its latest frame. */
    private final List<Object> locals = new ArrayList<>();

    RegionVisitor(
        ClassFile file,
        ClassFile.Method method,
        RegionSpec region,
        String name,
        MethodVisitor next) {
      super(file, next);
      this.method = method;
      this.region = region;
      this.name = name;
      if (!method.is(ACC_STATIC)) {
        locals.add(file.name);
      }
      for (Type parameter : Type.getArgumentTypes(method.descriptor())) {
        locals.add(
            switch (parameter.getSort()) {
              case Type.LONG -> LONG;
              case Type.DOUBLE -> DOUBLE;
              case Type.FLOAT -> FLOAT;
              case Type.OBJECT, Type.ARRAY -> parameter.getInternalName();
              default -> INTEGER;
            });
      }
    }

    @Override
    protected void open() {
      if (region.kind() == RegionSpec.Kind.SHARE) {
        Hook.ENTER_SHARE.call(mv);
      } else {
        mv.visitLdcInsn(name);
        mv.visitInsn(region.kind() == RegionSpec.Kind.CHECK ? ICONST_1 : ICONST_0);
        if (region.identifier() == RegionSpec.NO_IDENTIFIER) {
          mv.visitInsn(ACONST_NULL);
        } else {
          mv.visitVarInsn(
              ALOAD,
              slotsOf(locals.subList(0, region.identifier() + (method.is(ACC_STATIC) ? 0 : 1))));
        }
        // Stack: name, check, identifier
        Hook.ENTER_TRANSACTION.call(mv);
      }
      mv.visitVarInsn(ASTORE, method.maxLocals());
    }

    @Override
    protected void close() {
      mv.visitVarInsn(ALOAD, method.maxLocals());
      Hook.EXIT_REGION.call(mv);
    }

    @Override
    protected Object[] locals() {
      return withToken(List.of());
    }

    @Override
    public void visitFrame(
        int type,
        int localCount,
        Object @Nullable [] given,
        int stackCount,
        Object @Nullable [] stack) {
      if (type == F_CHOP) {
        locals.subList(locals.size() - localCount, locals.size()).clear();
      } else if (type != F_SAME && type != F_SAME1) {
        if (type != F_APPEND) {
          locals.clear();
        }
        locals.addAll(given == null ? List.of() : Arrays.asList(given).subList(0, localCount));
      }
      Object[] all = withToken(locals);
      super.visitFrame(F_FULL, all.length, all, stackCount, stack);
    }

    private Object[] withToken(List<Object> own) {
      List<Object> all = new ArrayList<>(own);
      all.addAll(Collections.nCopies(method.maxLocals() - slotsOf(own), TOP));
      all.add("java/lang/Object");
      return all.toArray();
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      super.visitMaxs(maxStack, Math.max(maxLocals, method.maxLocals() + 1));
    }

    private static int slotsOf(List<Object> types) {
      int slots = 0;
      for (Object type : types) {
        slots += LONG.equals(type) || DOUBLE.equals(type) ? 2 : 1;
      }
      return slots;
    }
  }
}
