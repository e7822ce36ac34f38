package io.leakchaser.instrumentation.causes.program;

import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.MethodInsnNode;

/** A field or a method, as a class file names it. */
public record MemberRef(String owner, String name, String descriptor) {
  public static MemberRef of(MethodInsnNode call) {
    return new MemberRef(call.owner, call.name, call.desc);
  }

  public static MemberRef of(Handle handle) {
    return new MemberRef(handle.getOwner(), handle.getName(), handle.getDesc());
  }

  public boolean isMethod() {
    return descriptor.startsWith("(");
  }

  /** A constructor, a class's initialiser, or that of a Scala trait. */
  public boolean isInitialiser() {
    return name.startsWith("<") || name.equals("$init$");
  }

  /** As "Checkout.pay". */
  public String shortName() {
    return owner.substring(owner.lastIndexOf('/') + 1) + "." + name;
  }
}
