package io.leakchaser.instrumentation.allocations;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Hook;
import io.leakchaser.instrumentation.core.JdkInternals;
import io.leakchaser.instrumentation.core.MethodEdit;
import io.leakchaser.instrumentation.core.TryFinallyVisitor;
import java.util.Set;
import org.objectweb.asm.MethodVisitor;

/** Tells the hook when class loading, a static initialiser or linking begins and ends. */
public final class LinkageEdit implements MethodEdit {

  private final ClassFile file;
  private final Set<String> linkage;

  public LinkageEdit(ClassFile file) {
    this.file = file;
    this.linkage = JdkInternals.linkageMethodsOf(file.name);
  }

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    return method.isStaticInitializer()
        || method.name().equals("loadClass")
        || linkage.contains(method.name());
  }

  @Override
  public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
    return new TryFinallyVisitor(file, next) {
      @Override
      protected void open() {
        Hook.ENTER_LINKAGE.call(mv);
      }

      @Override
      protected void close() {
        Hook.EXIT_LINKAGE.call(mv);
      }
    };
  }

  @Override
  public String loss(ClassFile.Method method) {
    return "the objects that its callees create do not count as shared";
  }
}
