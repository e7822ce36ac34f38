package io.leakchaser.instrumentation.regions;

import static org.objectweb.asm.Opcodes.ACC_PUBLIC;

import io.leakchaser.instrumentation.core.ClassFile;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.method.ParameterDescription;
import net.bytebuddy.description.type.TypeDescription;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * A method as ByteBuddy wants it described, made from its descriptor alone. A type pool would read
 * the class files of its parameters, which may be missing.
 */
final class AdvisedMethod extends MethodDescription.Latent {
  final String transactionName;
  final RegionSpec region;

  AdvisedMethod(String owner, ClassFile.Method method, RegionSpec region) {
    super(
        describe(Type.getObjectType(owner)),
        method.name(),
        method.access(),
        List.of(),
        describe(Type.getReturnType(method.descriptor())).asGenericType(),
        parameters(method),
        List.of(),
        List.of(),
        null,
        null);
    this.transactionName = TransactionNameEdit.transactionName(owner, method.name());
    this.region = region;
  }

  private static List<ParameterDescription.Token> parameters(ClassFile.Method method) {
    List<ParameterDescription.Token> parameters = new ArrayList<>();
    for (Type type : Type.getArgumentTypes(method.descriptor())) {
      parameters.add(new ParameterDescription.Token(describe(type).asGenericType()));
    }
    return parameters;
  }

  private static TypeDescription describe(Type type) {
    return switch (type.getSort()) {
      case Type.ARRAY ->
          TypeDescription.ArrayProjection.of(describe(type.getElementType()), type.getDimensions());
      case Type.OBJECT -> named(type.getClassName());
      default -> TypeDescription.ForLoadedType.of(primitive(type));
    };
  }

  private static TypeDescription named(String name) {
    TypeDescription.Generic object = TypeDescription.ForLoadedType.of(Object.class).asGenericType();
    return new TypeDescription.Latent(name, ACC_PUBLIC, object) {
      @Override
      public @Nullable TypeDescription getDeclaringType() {
        return null;
      }
    };
  }

  private static Class<?> primitive(Type type) {
    return switch (type.getSort()) {
      case Type.BOOLEAN -> boolean.class;
      case Type.CHAR -> char.class;
      case Type.BYTE -> byte.class;
      case Type.SHORT -> short.class;
      case Type.INT -> int.class;
      case Type.FLOAT -> float.class;
      case Type.LONG -> long.class;
      case Type.DOUBLE -> double.class;
      default -> void.class;
    };
  }
}
