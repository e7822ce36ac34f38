package io.leakchaser.offheap.rewriting;

import static org.objectweb.asm.Opcodes.ACC_STATIC;

import java.util.StringJoiner;
import org.objectweb.asm.Type;

/** A method or field of a class file, with what reading its code has shown. */
final class Member {
  static final String INITIALISER = "<clinit>";
  static final String CONSTRUCTOR = "<init>";
  static final int NO_ARGUMENT = -1;

  final int access;
  final String name;
  final String descriptor;

  int maxLocals;

  /** Whether a constructor does nothing but call super(), on one line, as javac's own does. */
  boolean looksImplicit;

  boolean linksDynamically;
  boolean acquires;

  /** The position of the argument that it releases. */
  int released = NO_ARGUMENT;

  Member(int access, String name, String descriptor) {
    this.access = access;
    this.name = name;
    this.descriptor = descriptor;
  }

  String key() {
    return name.concat(descriptor);
  }

  boolean is(int flags) {
    return (access & flags) != 0;
  }

  boolean handlesResource() {
    return acquires || released != NO_ARGUMENT;
  }

  boolean matches(Member other) {
    return key().equals(other.key()) && is(ACC_STATIC) == other.is(ACC_STATIC);
  }

  /** As in source: "static long init(int, boolean)". */
  @Override
  public String toString() {
    String modifier = is(ACC_STATIC) ? "static " : "";
    if (!descriptor.startsWith("(")) {
      return modifier + Type.getType(descriptor).getClassName() + " " + name;
    }
    if (name.equals(INITIALISER)) {
      return "static {}";
    }
    return name.equals(CONSTRUCTOR)
        ? "constructor" + parameters()
        : modifier + Type.getReturnType(descriptor).getClassName() + " " + name + parameters();
  }

  String parameters() {
    StringJoiner parameters = new StringJoiner(", ", "(", ")");
    for (Type type : Type.getArgumentTypes(descriptor)) {
      parameters.add(type.getClassName());
    }
    return parameters.toString();
  }
}
