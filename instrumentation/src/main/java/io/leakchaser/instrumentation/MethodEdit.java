package io.leakchaser.instrumentation;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;

/** One kind of change to the method bodies of a class. */
sealed interface MethodEdit {
  /** Asked of each method that has code. One that no edit applies to is copied unparsed. */
  boolean appliesTo(ClassFile.Method method);

  /** What the user loses without this edit, as a clause; null if nothing worth a warning. */
  @Nullable String loss(ClassFile.Method method);

  /** An edit that most classes need, and that only adds instructions. These are made first. */
  non-sealed interface Spliced extends MethodEdit {
    void plan(Splices splices);
  }

  /** An edit that is rare enough to afford having ASM take the class apart. */
  non-sealed interface Visited extends MethodEdit {
    MethodVisitor apply(ClassFile.Method method, MethodVisitor next);
  }
}
