package io.leakchaser.instrumentation.core;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.DUP2_X1;
import static org.objectweb.asm.Opcodes.DUP2_X2;
import static org.objectweb.asm.Opcodes.DUP_X1;
import static org.objectweb.asm.Opcodes.DUP_X2;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNONNULL;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.INVOKEDYNAMIC;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.JSR;
import static org.objectweb.asm.Opcodes.LOOKUPSWITCH;
import static org.objectweb.asm.Opcodes.MULTIANEWARRAY;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SWAP;
import static org.objectweb.asm.Opcodes.TABLESWITCH;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;

/**
 * Finds out what each constructor call in a method initialises and where it leaves that, and which
 * field accesses are on {@code this}.
 */
public final class Constructions {
  public enum Result {
    /** The object is on top of the stack after the call, as after javac's new and dup. */
    ON_STACK,
    /** The object is in a local variable, deeper in the stack, or nowhere. */
    ELSEWHERE,
    /** A call of super or this, or a string builder that cannot leave the method. */
    IGNORED
  }

  private record Call(Result result, int origin, boolean builder) {}

  private record Store(int origin, int local) {}

  private final ClassFile file;
  private final ClassFile.Method method;
  private final OperandStack stack;
  private final List<Call> calls = new ArrayList<>();
  private final List<Store> stores = new ArrayList<>();
  private final BitSet accessesToLocal0 = new BitSet();
  private int accesses;
  private boolean overwritesLocal0;

  public Constructions(ClassFile file, ClassFile.Method method) {
    this.file = file;
    this.method = method;
    stack = new OperandStack(method);
    int code = method.code();
    int end = code + method.length();
    for (int offset = code; offset < end; offset = Instructions.next(file.reader, code, offset)) {
      stack.arriveAt(offset - code);
      execute(offset);
    }
  }

  /** The result of the method's nth call of a constructor. */
  public Result result(int n) {
    Call call = calls.get(n);
    return call.builder() && isConfined(call.origin()) ? Result.IGNORED : call.result();
  }

  /** Whether the nth getfield or putfield of an instance method may be on {@code this}. */
  public boolean mayAccessThis(int n) {
    return accessesToLocal0.get(n) || stack.hasLostThis();
  }

  /** Whether it certainly is. */
  public boolean accessesThis(int n) {
    return accessesToLocal0.get(n) && !overwritesLocal0;
  }

  public static boolean isStringBuilder(String owner) {
    return owner.equals("java/lang/StringBuilder") || owner.equals("java/lang/StringBuffer");
  }

  private boolean isConfined(int origin) {
    for (Store store : stores) {
      if (store.origin() == origin && stack.hasEscaped(OperandStack.THIS - store.local())) {
        return false;
      }
    }
    return !stack.hasEscaped(origin);
  }

  private void execute(int offset) {
    ClassReader reader = file.reader;
    boolean wide = reader.readByte(offset) == Instructions.WIDE;
    int opcode = reader.readByte(wide ? offset + 1 : offset);
    switch (opcode) {
      case NEW -> stack.push(offset - method.code() + 1);
      case ALOAD -> stack.push(OperandStack.THIS - local(offset, wide));
      case ASTORE -> store(local(offset, wide));
      case POP -> stack.pop();
      case DUP, DUP_X1, DUP_X2 -> stack.duplicate(1, opcode - DUP + 1);
      case DUP2, DUP2_X1, DUP2_X2 -> stack.duplicate(2, opcode - DUP2 + 2);
      case SWAP -> {
        stack.duplicate(1, 2);
        stack.pop();
      }
      case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> accessField(opcode, offset);
      case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE, INVOKEDYNAMIC ->
          invoke(opcode, offset);
      case MULTIANEWARRAY -> stack.replace(reader.readByte(offset + 3), 1);
      case JSR, Instructions.JSR_W -> stack.loseAll();
      default -> {
        if (opcode >= Instructions.ALOAD_0 && opcode <= Instructions.ALOAD_0 + 3) {
          stack.push(OperandStack.THIS - (opcode - Instructions.ALOAD_0));
        } else if (opcode >= Instructions.ASTORE_0 && opcode <= Instructions.ASTORE_0 + 3) {
          store(opcode - Instructions.ASTORE_0);
        } else {
          stack.replace(Instructions.popped(opcode), Instructions.pushed(opcode));
          branch(opcode, offset);
        }
      }
    }
  }

  private int local(int offset, boolean wide) {
    return wide ? file.reader.readUnsignedShort(offset + 2) : file.reader.readByte(offset + 1);
  }

  private void store(int local) {
    overwritesLocal0 |= local == 0;
    int origin = stack.pop();
    if (origin > 0) {
      stores.add(new Store(origin, local));
    } else {
      stack.lose(origin);
    }
  }

  private void accessField(int opcode, int offset) {
    char type = file.descriptorAt(offset).charAt(0);
    int size = type == 'J' || type == 'D' ? 2 : 1;
    int target = opcode == GETFIELD || opcode == PUTFIELD ? 1 : 0;
    boolean reads = opcode == GETFIELD || opcode == GETSTATIC;
    if (target == 1) {
      accessesToLocal0.set(accesses++, stack.peek(reads ? 0 : size) == OperandStack.THIS);
    }
    stack.replace(reads ? target : target + size, reads ? size : 0);
  }

  private void invoke(int opcode, int offset) {
    String descriptor = file.descriptorAt(offset);
    int sizes = Type.getArgumentsAndReturnSizes(descriptor);
    int returned = sizes & 3;
    stack.replace((sizes >> 2) - 1, 0);
    if (opcode == INVOKESTATIC || opcode == INVOKEDYNAMIC) {
      stack.replace(0, returned);
      return;
    }
    String owner = file.ownerAt(offset);
    boolean builder = isStringBuilder(owner);
    if (opcode == INVOKESPECIAL && file.nameAt(offset).equals("<init>")) {
      construct(stack.pop(), builder);
    } else if (builder && (!descriptor.endsWith(";") || descriptor.endsWith("/String;"))) {
      stack.pop();
      stack.replace(0, returned);
    } else if (!builder || !descriptor.startsWith(owner, descriptor.indexOf(')') + 2)) {
      stack.replace(1, returned);
    }
    // What remains is append and its like, which return the builder that is on the stack.
  }

  private void construct(int origin, boolean builder) {
    if (origin == OperandStack.THIS && method.isConstructor()) {
      calls.add(new Call(Result.IGNORED, origin, false));
    } else if (origin > 0 && stack.peek(0) == origin) {
      calls.add(new Call(Result.ON_STACK, origin, builder));
    } else {
      calls.add(new Call(Result.ELSEWHERE, origin, false));
    }
  }

  private void branch(int opcode, int offset) {
    ClassReader reader = file.reader;
    int from = offset - method.code();
    if ((opcode >= IFEQ && opcode <= GOTO) || opcode == IFNULL || opcode == IFNONNULL) {
      stack.jump(from, from + reader.readShort(offset + 1));
    } else if (opcode == Instructions.GOTO_W) {
      stack.jump(from, from + reader.readInt(offset + 1));
    } else if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
      int table = Instructions.switchTable(method.code(), offset);
      int end = Instructions.next(reader, method.code(), offset);
      stack.jump(from, from + reader.readInt(table));
      for (int entry = table + 12; entry < end; entry += opcode == TABLESWITCH ? 4 : 8) {
        stack.jump(from, from + reader.readInt(entry));
      }
    }
    if ((opcode >= GOTO && opcode <= RETURN) || opcode == ATHROW || opcode == Instructions.GOTO_W) {
      stack.endPath();
    }
  }
}
