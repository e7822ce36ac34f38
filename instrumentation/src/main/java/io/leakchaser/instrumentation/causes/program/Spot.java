package io.leakchaser.instrumentation.causes.program;

import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.JSR;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * One instruction, described so that it is found again after other agents have added their own.
 *
 * @param index its place in the class file as it was read, or {@link #ENTRY}
 * @param ordinal which it is of the {@code alike} instructions that have this shape in this line
 */
public record Spot(
    MemberRef method,
    int index,
    @Nullable String file,
    int line,
    String shape,
    int ordinal,
    int alike) {
  /** The index that stands for the start of a method. */
  public static final int ENTRY = -1;

  /** As in a stack trace. */
  public String frame() {
    String place = file == null ? "Unknown Source" : line > 0 ? file + ":" + line : file;
    return method.owner().replace('/', '.') + "." + method.name() + "(" + place + ")";
  }

  /** Null if the line no longer has the same instructions of this shape. */
  public @Nullable AbstractInsnNode findIn(InsnList code) {
    List<AbstractInsnNode> found = withShape(code, line, shape);
    return found.size() == alike ? found.get(ordinal) : null;
  }

  static List<AbstractInsnNode> withShape(InsnList code, int line, String shape) {
    List<AbstractInsnNode> found = new ArrayList<>();
    int current = 0;
    for (AbstractInsnNode instruction : code) {
      if (instruction instanceof LineNumberNode number) {
        current = number.line;
      } else if (current == line && shapeOf(instruction).equals(shape)) {
        found.add(instruction);
      }
    }
    return found;
  }

  static String shapeOf(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof MethodInsnNode call) {
      return call.owner + "." + call.name + call.desc;
    } else if (instruction instanceof FieldInsnNode field) {
      return opcode + field.name;
    }
    // JaCoCo turns conditions round.
    boolean isTest = instruction instanceof JumpInsnNode && opcode != GOTO && opcode != JSR;
    return isTest ? "if" : Integer.toString(opcode);
  }
}
