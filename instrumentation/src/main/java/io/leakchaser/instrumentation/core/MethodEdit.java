package io.leakchaser.instrumentation.core;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;

/** One kind of change to the method bodies of a class. */
public interface MethodEdit {
  /** Asked of each method that has code. One that no edit applies to is copied unparsed. */
  boolean appliesTo(ClassFile.Method method);

  /** What the user loses without this edit, as a clause; null if nothing worth a warning. */
  @Nullable String loss(ClassFile.Method method);

  MethodVisitor apply(ClassFile.Method method, MethodVisitor next);
}
