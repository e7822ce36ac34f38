package io.leakchaser.instrumentation.causes.reading;

import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IDIV;
import static org.objectweb.asm.Opcodes.IREM;
import static org.objectweb.asm.Opcodes.LDIV;
import static org.objectweb.asm.Opcodes.LREM;
import static org.objectweb.asm.Opcodes.SALOAD;

import io.leakchaser.instrumentation.causes.program.MethodCode;
import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint;
import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.MethodInsnNode;

/** Lists the places at which a thread can leave the way from an add to its removal. */
final class Ways {
  /** Beside calls and the reading of arrays. */
  private static final Set<Integer> MAY_THROW =
      Set.of(GETFIELD, CHECKCAST, ARRAYLENGTH, IDIV, LDIV, IREM, LREM);

  private Ways() {}

  /** The part of a way that is in one method. Below the first method it starts at index 0. */
  static List<Waypoint> through(MethodCode code, int start, BitSet ends, int depth) {
    BitSet ahead =
        MethodCode.reach(start, index -> ends.get(index) ? List.of() : code.nextOrHandler(index));
    BitSet onWay = leadingTo(code, ends, depth == 0 ? start : -1);
    BitSet afterEnds = new BitSet();
    ends.stream().forEach(end -> afterEnds.or(code.after(end)));
    List<Waypoint> way = new ArrayList<>();
    for (int index : ahead.stream().toArray()) {
      int opcode = code.at(index).getOpcode();
      List<Integer> leaving = code.next(index).stream().filter(next -> !onWay.get(next)).toList();
      if (index == start && depth == 0) {
        way.add(waypoint(code, index, Kind.START, depth, index));
      } else if (ends.get(index)) {
        way.add(waypoint(code, index, Kind.END, depth, index));
      } else if (onWay.get(index) && !leaving.isEmpty()) {
        int exit = exitOf(code, leaving, afterEnds);
        Kind kind =
            exit < 0
                ? Kind.TEST_THAT_BRANCHES
                : code.returns(exit) ? Kind.TEST_THAT_RETURNS : Kind.TEST_THAT_THROWS;
        way.add(waypoint(code, index, kind, depth, exit < 0 ? index : exit));
      } else if (onWay.get(index)
          && (code.at(index) instanceof MethodInsnNode
              || MAY_THROW.contains(opcode)
              || (opcode >= IALOAD && opcode <= SALOAD))) {
        way.add(waypoint(code, index, Kind.MAY_THROW, depth, index));
      }
    }
    return way;
  }

  /** What gets to an end if nothing throws, without coming round to the start. */
  private static BitSet leadingTo(MethodCode code, BitSet ends, int start) {
    BitSet leading = (BitSet) ends.clone();
    for (int before = -1; before != leading.cardinality(); ) {
      before = leading.cardinality();
      for (int index = code.size() - 1; index >= 0; index--) {
        if (index != start && code.next(index).stream().anyMatch(leading::get)) {
          leading.set(index);
        }
      }
    }
    return leading;
  }

  /** The one return or throw that only those who leave get to, or -1. */
  private static int exitOf(MethodCode code, List<Integer> leaving, BitSet afterEnds) {
    BitSet reached = new BitSet();
    leaving.forEach(next -> reached.or(code.reachUntil(next, index -> false)));
    int[] exits =
        reached.stream()
            .filter(index -> code.returns(index) || code.at(index).getOpcode() == ATHROW)
            .toArray();
    return exits.length == 1 && !afterEnds.get(exits[0]) ? exits[0] : -1;
  }

  private static Waypoint waypoint(MethodCode code, int index, Kind kind, int depth, int exit) {
    String callee =
        code.at(index) instanceof MethodInsnNode call && !call.name.startsWith("<")
            ? call.name
            : "";
    return new Waypoint(code.spot(index), kind, depth, code.spot(exit), callee);
  }
}
