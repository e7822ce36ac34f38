package io.leakchaser.instrumentation.causes.program;

import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.RET;
import static org.objectweb.asm.Opcodes.RETURN;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** A method's instructions, by index, and the ways from one to another. */
public record MethodCode(MemberRef method, @Nullable String file, MethodNode node) {
  private static final Set<String> WAITS =
      Set.of("sleep", "wait", "await", "awaitNanos", "park", "parkNanos", "take", "select");

  public int size() {
    return node.instructions.size();
  }

  public AbstractInsnNode at(int index) {
    return node.instructions.get(index);
  }

  public int indexOf(AbstractInsnNode instruction) {
    return node.instructions.indexOf(instruction);
  }

  public boolean isStatic() {
    return (node.access & ACC_STATIC) != 0;
  }

  public BitSet where(IntPredicate test) {
    BitSet found = new BitSet();
    IntStream.range(0, size()).filter(test).forEach(found::set);
    return found;
  }

  public int line(int index) {
    for (AbstractInsnNode at = at(index); at != null; at = at.getPrevious()) {
      if (at instanceof LineNumberNode number) {
        return number.line;
      }
    }
    return 0;
  }

  public Spot spot(int index) {
    if (index == Spot.ENTRY) {
      return new Spot(method, index, file, line(skipLabels(0)), "", 0, 0);
    }
    String shape = Spot.shapeOf(at(index));
    List<AbstractInsnNode> alike = Spot.withShape(node.instructions, line(index), shape);
    return new Spot(
        method, index, file, line(index), shape, alike.indexOf(at(index)), alike.size());
  }

  /** The first real instruction from here on. */
  public int skipLabels(int index) {
    return at(index).getOpcode() < 0 && index + 1 < size() ? skipLabels(index + 1) : index;
  }

  public boolean returns(int index) {
    return at(index).getOpcode() >= IRETURN && at(index).getOpcode() <= RETURN;
  }

  /** Where it goes unless it throws. For a test, the jump comes first. */
  public List<Integer> next(int index) {
    AbstractInsnNode instruction = at(index);
    List<Integer> next = new ArrayList<>(2);
    if (instruction instanceof TableSwitchInsnNode table) {
      table.labels.forEach(label -> next.add(indexOf(label)));
      next.add(indexOf(table.dflt));
      return next;
    } else if (instruction instanceof LookupSwitchInsnNode lookup) {
      lookup.labels.forEach(label -> next.add(indexOf(label)));
      next.add(indexOf(lookup.dflt));
      return next;
    } else if (instruction instanceof JumpInsnNode jump) {
      next.add(indexOf(jump.label));
    }
    int opcode = instruction.getOpcode();
    if (opcode != GOTO
        && opcode != ATHROW
        && opcode != RET
        && !returns(index)
        && index + 1 < size()) {
      next.add(index + 1);
    }
    return next;
  }

  public List<Integer> nextOrHandler(int index) {
    List<Integer> next = next(index);
    for (TryCatchBlockNode block : node.tryCatchBlocks) {
      if (indexOf(block.start) <= index && index < indexOf(block.end)) {
        next.add(indexOf(block.handler));
      }
    }
    return next;
  }

  /** All that the given steps lead to from a start, with the start. */
  public static BitSet reach(int start, IntFunction<List<Integer>> steps) {
    BitSet seen = new BitSet();
    Deque<Integer> pending = new ArrayDeque<>(List.of(start));
    while (!pending.isEmpty()) {
      int index = pending.pop();
      if (!seen.get(index)) {
        seen.set(index);
        pending.addAll(steps.apply(index));
      }
    }
    return seen;
  }

  /** What can run from a start on, if nothing throws, up to and with the first stop. */
  public BitSet reachUntil(int start, IntPredicate stops) {
    return reach(start, index -> stops.test(index) ? List.of() : next(index));
  }

  /** What can run after an instruction, before any loop comes round. */
  public BitSet after(int start) {
    BitSet after =
        reach(start, index -> nextOrHandler(index).stream().filter(to -> to > index).toList());
    after.clear(start);
    return after;
  }

  /** What only one way out of a test leads to. */
  public BitSet onlyAfter(int test, boolean jumps) {
    List<Integer> ways = next(test);
    BitSet only = reachUntil(ways.get(jumps ? 0 : 1), index -> index == test);
    only.andNot(reachUntil(ways.get(jumps ? 1 : 0), index -> index == test));
    only.clear(test);
    return only;
  }

  public boolean isInLoop(int index) {
    return next(index).stream().anyMatch(next -> reach(next, this::next).get(index));
  }

  public boolean isOnlyAfterException(int index) {
    return !reach(0, this::next).get(index);
  }

  /** Whether it is in a loop that may last for ever, and so keep its old code. */
  public boolean mayBeRunning(int index) {
    return index != Spot.ENTRY
        && isInLoop(index)
        && (method.name().equals("main")
            || method.name().equals("run")
            || where(this::returns).isEmpty()
            || !where(at -> at(at) instanceof MethodInsnNode call && WAITS.contains(call.name))
                .isEmpty());
  }
}
