package io.leakchaser.instrumentation.regions;

import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;
import static org.objectweb.asm.Opcodes.V1_6;

import io.leakchaser.hook.LeakChaserHook;
import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.MethodEdit;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.IdentityHashMap;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.scaffold.TypeInitializer;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.auxiliary.AuxiliaryType;
import net.bytebuddy.implementation.bytecode.StackManipulation;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import net.bytebuddy.implementation.bytecode.constant.IntegerConstant;
import net.bytebuddy.implementation.bytecode.constant.NullConstant;
import net.bytebuddy.implementation.bytecode.constant.TextConstant;
import net.bytebuddy.implementation.bytecode.member.MethodVariableAccess;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;

/**
 * Turns methods into regions with ByteBuddy's advice. It defines no class, so ByteBuddy's nexus and
 * its use of Unsafe never come into play.
 */
final class RegionAdvice {
  @Retention(RetentionPolicy.RUNTIME)
  @interface Name {}

  @Retention(RetentionPolicy.RUNTIME)
  @interface Check {}

  @Retention(RetentionPolicy.RUNTIME)
  @interface Identifier {}

  static final class TransactionCode {
    private TransactionCode() {}

    @Advice.OnMethodEnter
    static @Nullable Object enter(
        @Name String name, @Check boolean check, @Identifier Object identifier) {
      return LeakChaserHook.enterTransaction(name, check, identifier);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.Enter Object token) {
      LeakChaserHook.exitRegion(token);
    }
  }

  static final class ShareCode {
    private ShareCode() {}

    @Advice.OnMethodEnter
    static @Nullable Object enter() {
      return LeakChaserHook.enterShare();
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.Enter Object token) {
      LeakChaserHook.exitRegion(token);
    }
  }

  /** Supplies the parameters of {@link TransactionCode#enter}. */
  private enum Argument implements Advice.OffsetMapping {
    NAME,
    CHECK,
    IDENTIFIER;

    @Override
    public Target resolve(
        TypeDescription type,
        MethodDescription method,
        Assigner assigner,
        Advice.ArgumentHandler arguments,
        Sort sort) {
      return new Target.ForStackManipulation(load((AdvisedMethod) method));
    }

    private StackManipulation load(AdvisedMethod method) {
      int identifier = method.region.identifier();
      return switch (this) {
        case NAME -> new TextConstant(method.transactionName);
        case CHECK -> IntegerConstant.forValue(method.region.kind() == RegionSpec.Kind.CHECK);
        case IDENTIFIER ->
            identifier == RegionSpec.NO_IDENTIFIER
                ? NullConstant.INSTANCE
                : MethodVariableAccess.load(method.getParameters().get(identifier));
      };
    }
  }

  private final Advice transaction =
      Advice.withCustomMapping()
          .bind(Name.class, (Advice.OffsetMapping) Argument.NAME)
          .bind(Check.class, (Advice.OffsetMapping) Argument.CHECK)
          .bind(Identifier.class, (Advice.OffsetMapping) Argument.IDENTIFIER)
          .to(TransactionCode.class);
  private final Advice share = Advice.to(ShareCode.class);

  /** Advises a sample, so that the rest of ByteBuddy is initialised by this one thread too. */
  RegionAdvice() {
    var sample = new ClassFile.Method(ACC_PUBLIC, "run", "([Ljava/lang/Object;)V", 0, 1, 2);
    MethodVisitor code =
        advise(
            new AdvisedMethod("Sample", sample, new RegionSpec(RegionSpec.Kind.CHECK, 0)),
            V17,
            new MethodVisitor(ASM9) {});
    code.visitCode();
    code.visitInsn(RETURN);
    code.visitMaxs(0, 2);
  }

  MethodEdit edit(ClassFile file, IdentityHashMap<ClassFile.Method, RegionSpec> regions) {
    return new MethodEdit() {
      @Override
      public boolean appliesTo(ClassFile.Method method) {
        return regions.containsKey(method);
      }

      @Override
      public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
        RegionSpec region = regions.get(method);
        return region == null
            ? next
            : advise(new AdvisedMethod(file.name, method, region), file.version(), next);
      }

      @Override
      public String loss(ClassFile.Method method) {
        return "it is neither a transaction nor a share";
      }
    };
  }

  private MethodVisitor advise(AdvisedMethod method, int majorVersion, MethodVisitor next) {
    TypeDescription type = method.getDeclaringType();
    ClassFileVersion version = ClassFileVersion.ofMinorMajor(majorVersion);
    Implementation.Context context =
        Implementation.Context.Disabled.Factory.INSTANCE.make(
            type,
            new AuxiliaryType.NamingStrategy.Suffixing("unused"),
            TypeInitializer.None.INSTANCE,
            version,
            version,
            majorVersion >= V1_6
                ? Implementation.Context.FrameGeneration.GENERATE
                : Implementation.Context.FrameGeneration.DISABLED);
    Advice advice = method.region.kind() == RegionSpec.Kind.SHARE ? share : transaction;
    return advice.wrap(type, method, next, context, TypePool.Empty.INSTANCE, 0, 0);
  }
}
