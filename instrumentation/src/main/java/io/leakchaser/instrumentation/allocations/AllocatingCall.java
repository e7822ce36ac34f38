package io.leakchaser.instrumentation.allocations;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Constructions;
import io.leakchaser.instrumentation.core.JdkInternals;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's methods whose result is hooked at their callers: they are native, or the JIT replaces
 * them by an intrinsic and would drop a hook in their body.
 */
enum AllocatingCall {
  OBJECT,
  /** An object for a method handle of a constructor. */
  OBJECT_FOR_HANDLE,
  ARRAY,
  /** An array that is returned as an Object. */
  UNTYPED_ARRAY,

  STRING;

  private static final String ARRAYS = "java/util/Arrays";
  private static final String UNSAFE = "jdk/internal/misc/Unsafe";

  /** Whether {@link #of} knows any method of this name. */
  private static boolean mayBeNamed(String name) {
    return switch (name) {
      case "clone",
          "copyOf",
          "copyOfRange",
          "newInstance",
          "allocateInstance",
          "allocateUninitializedArray",
          "toString",
          "simpleConcat",
          "doConcat",
          "toBytes",
          "implMultiplyToLen" ->
          true;
      default -> false;
    };
  }

  /** What the call at this offset allocates, if anything. */
  static @Nullable AllocatingCall at(ClassFile file, int instruction) {
    String name = file.nameAt(instruction);
    return mayBeNamed(name)
        ? of(file.name, file.ownerAt(instruction), name, file.descriptorAt(instruction))
        : null;
  }

  static @Nullable AllocatingCall of(String caller, String owner, String name, String descriptor) {
    if (!mayBeNamed(name)) {
      return null;
    }
    if (owner.charAt(0) == '[') {
      return name.equals("clone") ? UNTYPED_ARRAY : null;
    }
    // A formatter calls its builder through an interface.
    if (name.equals("toString") && caller.equals("java/util/Formatter")) {
      return descriptor.startsWith("()") && isAppendable(owner) ? STRING : null;
    }
    return switch (owner + "." + name) {
      case "java/lang/Object.clone", "jdk/internal/reflect/ConstructorAccessor.newInstance" ->
          OBJECT;
      case UNSAFE + ".allocateInstance" ->
          caller.equals(JdkInternals.DIRECT_HANDLE) ? OBJECT_FOR_HANDLE : OBJECT;
      case ARRAYS + ".copyOf" -> ARRAY;
      case ARRAYS + ".copyOfRange", "java/math/BigInteger.implMultiplyToLen" -> ARRAY;
      case "java/lang/StringUTF16.toBytes" -> descriptor.equals("([CII)[B") ? ARRAY : null;
      case "java/lang/reflect/Array.newInstance", UNSAFE + ".allocateUninitializedArray" ->
          UNTYPED_ARRAY;
      case "java/lang/StringBuilder.toString",
          "java/lang/StringBuffer.toString",
          "java/lang/StringConcatHelper.simpleConcat",
          "java/lang/StringConcatHelper.doConcat" ->
          STRING;
      default -> null;
    };
  }

  /** Whether a hook in this method would only repeat the one at its callers. */
  static boolean isHookedAtCallers(String owner, String name) {
    return (owner.equals(ARRAYS) && name.startsWith("copyOf"))
        || (owner.equals(UNSAFE) && name.startsWith("allocateUninitializedArray"))
        || (Constructions.isStringBuilder(owner) && name.equals("toString"));
  }

  private static boolean isAppendable(String owner) {
    return Constructions.isStringBuilder(owner)
        || owner.equals("java/lang/Appendable")
        || owner.equals("java/lang/Object");
  }
}
