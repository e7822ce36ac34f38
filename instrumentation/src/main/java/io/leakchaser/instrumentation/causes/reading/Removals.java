package io.leakchaser.instrumentation.causes.reading;

import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import io.leakchaser.instrumentation.causes.flow.Condition;
import io.leakchaser.instrumentation.causes.flow.Condition.Relation;
import io.leakchaser.instrumentation.causes.flow.Symbol;
import io.leakchaser.instrumentation.causes.flow.Trace;
import io.leakchaser.instrumentation.causes.flow.Trace.Decision;
import io.leakchaser.instrumentation.causes.flow.Use;
import io.leakchaser.instrumentation.causes.flow.Use.Role;
import io.leakchaser.instrumentation.causes.program.MemberRef;
import io.leakchaser.instrumentation.causes.program.MethodCode;
import io.leakchaser.instrumentation.causes.program.Place;
import io.leakchaser.instrumentation.causes.program.Program;
import io.leakchaser.instrumentation.causes.reading.Neighbourhood.Reach;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.JumpInsnNode;

/**
 * Tells the removals that could keep a container small from the rest, and finds what guards them.
 */
final class Removals {
  /** The methods by which an object begins and ends its life. */
  private static final Pattern LIFE_CYCLE =
      Pattern.compile(
          "(?i)_?(do|internal|on|post|impl)?(close|shutdown|stop|destroy|dispose|terminate|finalize"
              + "|start|init|initiali[sz]e|afterPropertiesSet|readObject|readExternal|clone)"
              + "(Now|Internal|Gracefully|Immediately|Impl|0)?");

  private static final Pattern RELEASING =
      Pattern.compile("close|cancel|release|dispose|(un|de)(register|subscribe).*");

  private static final int MOST_CALLS = 4;

  private final Neighbourhood near;
  private final Program program;

  Removals(Neighbourhood near) {
    this.near = near;
    this.program = near.program;
  }

  List<Use> among(Collection<Use> uses, boolean isRefilled) {
    // A field that is set to null and never again to a container has come to the end of its life.
    return uses.stream()
        .filter(use -> use.role().removes())
        .filter(use -> use.role() != Role.NULLIFY || isRefilled)
        .filter(use -> runsInLife(use.place().method(), use, MOST_CALLS))
        .toList();
  }

  private boolean runsInLife(MemberRef method, Use use, int calls) {
    if (isOwnersLifeCycle(method, use)) {
      return false;
    }
    return calls == 0
        || !program.isCalledOnlyInNest(method)
        || near.callersOf(method).stream()
            .anyMatch(caller -> !caller.equals(method) && runsInLife(caller, use, calls - 1));
  }

  private boolean isOwnersLifeCycle(MemberRef method, Use use) {
    boolean empties = use.role().empties() || use.place().code().isInLoop(use.place().index());
    if (!empties || !LIFE_CYCLE.matcher(method.name()).matches()) {
      return false;
    }
    // An object that closes and leaves a static registry is not the registry's owner.
    return program.is(method, ACC_STATIC)
        ? near.levels.isStatic() && use.role() != Role.DROP
        : near.levels.linkTo(method.owner()) >= near.levels.firstOwnLink();
  }

  /** The nearest public method that leads to one, or a further one that is meant to release. */
  @Nullable String entranceOf(MemberRef method) {
    return near.withCallers(List.of(method), MOST_CALLS).stream()
        .filter(
            each ->
                program.is(each, ACC_PUBLIC)
                    && !program.is(each, ACC_SYNTHETIC)
                    && !each.name().equals("main"))
        .min(Comparator.comparing(each -> !RELEASING.matcher(each.name()).matches()))
        .map(MemberRef::shortName)
        .orElse(null);
  }

  /** The look-ups on which alone it depends whether an entry is removed. */
  Set<Place> lookUpsBefore(Use removal, List<Trace> traces, Reach adding) {
    Set<Place> lookUps = new LinkedHashSet<>();
    Reach removing = near.reachOf(List.of(removal));
    for (Trace trace : traces) {
      MethodCode code = trace.code;
      Map<Integer, Integer> waysIfFound = new HashMap<>();
      List<Decision> tests =
          trace.decisions.stream().filter(each -> isOfLookUp(code, each)).toList();
      tests.forEach(
          test ->
              waysIfFound.put(
                  test.index(), code.next(test.index()).get(jumpsIfFound(test) ? 0 : 1)));
      for (Decision test : tests) {
        BitSet removals = near.find(code, removing);
        BitSet ifFound =
            MethodCode.reach(
                test.index(),
                index ->
                    removals.get(index)
                        ? List.of()
                        : waysIfFound.containsKey(index)
                            ? List.of(waysIfFound.get(index))
                            : code.next(index));
        boolean decides =
            code.onlyAfter(test.index(), jumpsIfFound(test)).intersects(removals)
                && !ifFound.intersects(code.where(code::returns));
        // What is looked for and then added was not there to be removed.
        if (decides && !code.after(test.index()).intersects(near.find(code, adding))) {
          lookUps.add(((Symbol.Found) test.condition().left()).lookUp());
        }
      }
    }
    return lookUps;
  }

  private static boolean isOfLookUp(MethodCode code, Decision decision) {
    Condition condition = decision.condition();
    return condition.left() instanceof Symbol.Found
        && condition.right().equals(new Symbol.Constant(0))
        && code.at(decision.index()) instanceof JumpInsnNode;
  }

  private static boolean jumpsIfFound(Decision test) {
    return test.condition().relation() == Relation.UNEQUAL;
  }
}
