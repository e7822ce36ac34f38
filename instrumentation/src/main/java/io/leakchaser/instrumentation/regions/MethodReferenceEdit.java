package io.leakchaser.instrumentation.regions;

import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Instructions;
import io.leakchaser.instrumentation.core.MethodEdit;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Opens a transaction in the class that the JDK generates for a method reference to a handler. */
public final class MethodReferenceEdit implements MethodEdit {
  private final ClassFile file;
  private final String host;

  public MethodReferenceEdit(ClassFile file, String host) {
    this.file = file;
    this.host = host;
  }

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    return method.is(ACC_PUBLIC)
        && !method.is(ACC_STATIC)
        && !method.isConstructor()
        && isHandler(method);
  }

  /** A lambda's own body opens its transaction, so only a method reference needs one here. */
  private boolean isHandler(ClassFile.Method method) {
    if (!EntryPoints.isCallbackName(method.name())) {
      return false;
    }
    int call = forwardingCall(method);
    if (call == 0 || HandlerLambdas.isBody(file.nameAt(call))) {
      return false;
    }
    List<String> types = EntryPoints.typesDeclaring(method.name(), exactDescriptor(method));
    return !Collections.disjoint(types, List.of(file.reader.getInterfaces()))
        && !EntryPoints.isFramework(host)
        && !EntryPoints.isFramework(file.ownerAt(call));
  }

  /** The method of a generic interface takes an Object, and casts it. */
  private String exactDescriptor(ClassFile.Method method) {
    if (method.descriptor().equals("(Ljava/lang/Object;)V")) {
      int code = method.code();
      int end = code + method.length();
      for (int offset = code; offset < end; offset = Instructions.next(file.reader, code, offset)) {
        if (file.reader.readByte(offset) == CHECKCAST) {
          Type type = (Type) file.constant(file.reader.readUnsignedShort(offset + 1));
          return Type.getMethodDescriptor(Type.VOID_TYPE, type);
        }
      }
    }
    return method.descriptor();
  }

  @Override
  public MethodVisitor apply(ClassFile.Method method, MethodVisitor next) {
    int call = forwardingCall(method);
    String name = TransactionNameEdit.transactionName(file.ownerAt(call), file.nameAt(call));
    return new RegionEdit.RegionVisitor(file, method, RegionSpec.INFER, name, next);
  }

  /** The offset of the call of the application's method, or 0. */
  private int forwardingCall(ClassFile.Method method) {
    int code = method.code();
    int end = code + method.length();
    for (int offset = code; offset < end; offset = Instructions.next(file.reader, code, offset)) {
      int opcode = file.reader.readByte(offset);
      if (opcode >= INVOKEVIRTUAL
          && opcode <= INVOKEINTERFACE
          && !file.ownerAt(offset).startsWith("java/")) {
        return offset;
      }
    }
    return 0;
  }

  @Override
  public String loss(ClassFile.Method method) {
    return "it is not a transaction";
  }
}
