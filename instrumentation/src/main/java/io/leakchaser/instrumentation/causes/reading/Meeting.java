package io.leakchaser.instrumentation.causes.reading;

import io.leakchaser.instrumentation.causes.program.MethodCode;
import io.leakchaser.instrumentation.causes.program.Program;
import io.leakchaser.instrumentation.causes.program.Spot;
import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * How an add and a removal are related, from a stack of each.
 *
 * @param way from the one to the other, where the add comes first
 */
public record Meeting(Order order, List<Waypoint> way) {
  /** From the one that says least of where to look to the one that says most. */
  public enum Order {
    /** They are separate callbacks, or run on different threads. */
    APART,
    /** They meet in code that cannot be read, or that no counter would get into. */
    UNREADABLE,
    REMOVAL_FIRST,
    ADD_FIRST
  }

  /** The frames that led to a spot, the outermost first. */
  public record Stack(Spot spot, List<StackTraceElement> frames) {}

  private record Calls(MethodCode code, BitSet indexes) {}

  public static Meeting of(Program program, Stack add, Stack removal) {
    if (add.frames.isEmpty() || removal.frames.isEmpty()) {
      return new Meeting(Order.UNREADABLE, List.of());
    }
    int frame = lastCommonFrame(add.frames, removal.frames);
    if (frame < 0 || (isJdk(add, frame) && !isJdk(add, add.frames.size() - 1))) {
      return new Meeting(Order.APART, List.of());
    }
    Calls adding = callsAt(program, add, frame);
    Calls removing = callsAt(program, removal, frame);
    if (adding == null || removing == null) {
      return new Meeting(Order.UNREADABLE, List.of());
    }
    MethodCode code = adding.code;
    int start = adding.indexes.nextSetBit(0);
    BitSet ends = code.after(start);
    ends.and(removing.indexes);
    if (!code.equals(removing.code) || adding.indexes.intersects(removing.indexes)) {
      return new Meeting(Order.APART, List.of());
    } else if (ends.isEmpty()) {
      boolean isBefore = removing.indexes.stream().anyMatch(index -> code.after(index).get(start));
      return new Meeting(isBefore ? Order.REMOVAL_FIRST : Order.APART, List.of());
    }
    if (code.mayBeRunning(start)) {
      return new Meeting(Order.UNREADABLE, List.of());
    }
    List<Waypoint> way = new ArrayList<>(Ways.through(code, start, ends, 0));
    for (int below = frame, depth = 1; below < removal.frames.size(); below++) {
      Calls calls =
          isJdk(removal, below) && !isJdk(removal, frame) ? null : callsAt(program, removal, below);
      if (calls != null && isCallback(calls, removal, below, add)) {
        return new Meeting(Order.APART, List.of());
      } else if (calls != null && below > frame) {
        way.addAll(Ways.through(calls.code, 0, calls.indexes, depth++));
      }
    }
    return new Meeting(Order.ADD_FIRST, way);
  }

  private static int lastCommonFrame(List<StackTraceElement> one, List<StackTraceElement> other) {
    int frame = -1;
    while (frame + 1 < Math.min(one.size(), other.size())
        && (frame < 0 || one.get(frame).getLineNumber() == other.get(frame).getLineNumber())
        && one.get(frame + 1).getClassName().equals(other.get(frame + 1).getClassName())
        && one.get(frame + 1).getMethodName().equals(other.get(frame + 1).getMethodName())) {
      frame++;
    }
    return frame;
  }

  /** The instructions that a frame may be at. A finally block is in its method more than once. */
  private static @Nullable Calls callsAt(Program program, Stack stack, int frame) {
    StackTraceElement element = stack.frames.get(frame);
    if (frame == stack.frames.size() - 1) {
      MethodCode code = program.code(stack.spot.method());
      return code == null
          ? null
          : new Calls(code, code.where(index -> index == stack.spot.index()));
    }
    String callee = stack.frames.get(frame + 1).getMethodName();
    List<Calls> found =
        program.methodsOf(typeAt(stack, frame)).stream()
            .filter(method -> method.name().equals(element.getMethodName()))
            .flatMap(method -> Stream.ofNullable(program.code(method)))
            .map(code -> new Calls(code, callsIn(code, element.getLineNumber(), callee)))
            .filter(calls -> !calls.indexes.isEmpty())
            .toList();
    return found.size() == 1 ? found.get(0) : null;
  }

  private static BitSet callsIn(MethodCode code, int line, String callee) {
    BitSet calls =
        code.where(index -> code.at(index) instanceof MethodInsnNode && code.line(index) == line);
    BitSet named =
        code.where(
            index -> calls.get(index) && ((MethodInsnNode) code.at(index)).name.equals(callee));
    // A lambda is called by another name.
    return named.isEmpty() ? code.where(index -> index == calls.length() - 1) : named;
  }

  /** Whether a library calls, through its own interface or a listener's, a class that also adds. */
  private static boolean isCallback(Calls calls, Stack removal, int frame, Stack add) {
    if (frame + 1 == removal.frames.size()) {
      return false;
    }
    String declared = ((MethodInsnNode) calls.code.at(calls.indexes.nextSetBit(0))).owner;
    String caller = projectOf(typeAt(removal, frame));
    String callee = removal.frames.get(frame + 1).getClassName();
    return !projectOf(typeAt(removal, frame + 1)).equals(caller)
        && (projectOf(declared).equals(caller)
            || (declared.endsWith("Listener") && !declared.equals(typeAt(removal, frame + 1))))
        && add.frames.stream().anyMatch(each -> each.getClassName().equals(callee));
  }

  /** The first two parts of its package. */
  private static String projectOf(String type) {
    return Program.packageOf(type).replaceFirst("^([^/]*/[^/]*)/.*", "$1");
  }

  private static boolean isJdk(Stack stack, int frame) {
    return Program.isJdk(typeAt(stack, frame));
  }

  private static String typeAt(Stack stack, int frame) {
    return stack.frames.get(frame).getClassName().replace('.', '/');
  }
}
