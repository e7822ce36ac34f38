package io.leakchaser.instrumentation.causes.reading;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;

import io.leakchaser.instrumentation.causes.flow.Condition;
import io.leakchaser.instrumentation.causes.flow.Symbol;
import io.leakchaser.instrumentation.causes.flow.Symbol.Stored;
import io.leakchaser.instrumentation.causes.flow.Trace;
import io.leakchaser.instrumentation.causes.flow.Trace.Change;
import io.leakchaser.instrumentation.causes.flow.Trace.Decision;
import io.leakchaser.instrumentation.causes.flow.Trace.Write;
import io.leakchaser.instrumentation.causes.flow.Tracer;
import io.leakchaser.instrumentation.causes.flow.Use;
import io.leakchaser.instrumentation.causes.flow.Use.Role;
import io.leakchaser.instrumentation.causes.program.MemberRef;
import io.leakchaser.instrumentation.causes.program.MethodCode;
import io.leakchaser.instrumentation.causes.program.Place;
import io.leakchaser.instrumentation.causes.program.Program;
import io.leakchaser.instrumentation.causes.reading.Neighbourhood.Reach;
import io.leakchaser.tracker.code.CodeBound.Kind;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Finds the comparisons of a size, a weight or an age on which entries are removed or refused. */
final class Limits {
  private final Neighbourhood near;
  private final Tracer tracer;
  private final Reach adding;
  private final Reach removing;
  private final Reach sweeping;
  private final Reach emptying;
  private final Set<Write> writesOfAdders = new HashSet<>();

  Limits(Neighbourhood near, Tracer tracer, Reach adding, List<Use> removals) {
    this.near = near;
    this.tracer = tracer;
    this.adding = adding;
    this.removing = near.reachOf(removals);
    this.sweeping = near.reachOf(removals.stream().filter(Limits::takesMany).toList());
    this.emptying = near.reachOf(removals.stream().filter(use -> use.role().empties()).toList());
  }

  private static boolean takesMany(Use removal) {
    return removal.role().empties()
        || removal.role() == Role.REMOVE_MATCHING
        || removal.outcome() == Use.Outcome.UNSEEN
        || removal.place().code().isInLoop(removal.place().index());
  }

  List<Limit> in(List<Trace> traces) {
    traces.stream()
        .filter(
            trace ->
                adding.methods().contains(trace.code.method())
                    && !trace.code.method().isInitialiser())
        .forEach(trace -> writesOfAdders.addAll(trace.writes));
    Set<Limit> limits = new LinkedHashSet<>();
    for (Trace trace : traces) {
      trace.decisions.stream()
          .flatMap(decision -> Stream.ofNullable(limitOf(trace, decision)))
          .forEach(limits::add);
    }
    return List.copyOf(limits);
  }

  private @Nullable Limit limitOf(Trace trace, Decision decision) {
    Condition condition = decision.condition();
    Formula formula = formulaOf(new Symbol.Computed(condition.left(), '-', condition.right(), 0));
    if (formula == null || !(Math.abs(formula.slope()) > 0)) {
      return null;
    }
    Kind kind = kindOf(formula.measure());
    boolean holdsWhenOver =
        switch (condition.relation()) {
          case EQUAL -> true;
          case UNEQUAL -> false;
          case GREATER, AT_LEAST -> formula.slope() > 0;
          case LESS, AT_MOST -> formula.slope() < 0;
        };
    Place place = new Place(trace.code, decision.index());
    BitSet over = whenOver(place, holdsWhenOver);
    boolean removes = over.intersects(near.find(trace.code, removing));
    boolean acts =
        kind == Kind.AGE
            ? (removes || gathersToRemove(place, over)) && (!formula.isBare() || isPlainMap())
            : (removes && !isPeriodic(trace, formula, over)) || refuses(place, holdsWhenOver);
    if (!acts) {
      return null;
    }
    boolean isEldestTest = tracer.isEldestTest(place.method());
    boolean sweeps =
        !isEldestTest && (kind == Kind.AGE || over.intersects(near.find(trace.code, sweeping)));
    return new Limit(
        kind,
        formula.detached(),
        near.point(condition.place(), false),
        near.point(place, false),
        sweeps,
        isEldestTest || (kind != Kind.AGE && isOnEveryAdd(trace, place, formula)));
  }

  private @Nullable Formula formulaOf(Symbol difference) {
    List<Symbol> terms = Formula.termsOf(difference).toList();
    boolean isAge = difference.dependsOn(Symbol.ON_TIME) && difference.dependsOn(Symbol.ON_ENTRY);
    Symbol measure =
        terms.stream()
            .filter(
                term ->
                    isAge
                        ? term.dependsOn(Symbol.ON_TIME)
                        : term == Symbol.Plain.SIZE || grows(term))
            .min((a, b) -> Boolean.compare(a instanceof Stored, b instanceof Stored))
            .orElse(null);
    boolean isSteady =
        terms.stream()
            .filter(term -> !term.equals(measure))
            .noneMatch(
                term ->
                    grows(term)
                        || isWritten(term, Change.DERIVED)
                        || (!isAge && term.dependence() != 0));
    return measure != null && isSteady ? new Formula(difference, measure) : null;
  }

  private Kind kindOf(Symbol measure) {
    if (measure.dependsOn(Symbol.ON_TIME)) {
      return Kind.AGE;
    }
    return isWritten(measure, Change.PLUS_SOME) ? Kind.WEIGHT : Kind.ENTRIES;
  }

  private boolean grows(Symbol term) {
    return isWritten(term, Change.PLUS_ONE) || isWritten(term, Change.PLUS_SOME);
  }

  private boolean isWritten(Symbol term, Change change) {
    return term instanceof Stored field && writesOfAdders.contains(new Write(field, change));
  }

  /** What runs only past the limit. For a predicate, that is the instruction that asks it. */
  private static BitSet whenOver(Place decision, boolean holdsWhenOver) {
    MethodCode code = decision.code();
    return code.at(decision.index()) instanceof JumpInsnNode
        ? code.onlyAfter(decision.index(), holdsWhenOver)
        : code.where(index -> holdsWhenOver && index == decision.index());
  }

  /** A sweep often lists the old entries first, and removes them afterwards. */
  private boolean gathersToRemove(Place decision, BitSet over) {
    MethodCode code = decision.code();
    return over.stream()
            .anyMatch(
                index ->
                    code.at(index) instanceof MethodInsnNode call
                        && call.owner.startsWith("java/util/")
                        && call.name.matches("add|filter|takeWhile"))
        && code.reachUntil(decision.index(), index -> false).intersects(near.find(code, removing));
  }

  /** Deadlines in a queue or a sorted map are those of timers, which may be any time away. */
  private boolean isPlainMap() {
    String type = near.levels.container().type();
    return near.program.isSubtype(type, "java/util/Map")
        && !near.program.isSubtype(type, "java/util/SortedMap");
  }

  /** A counter that starts again while entries stay only says when to tidy up. */
  private boolean isPeriodic(Trace trace, Formula formula, BitSet over) {
    return formula.measure() instanceof Stored counter
        && trace.writes.contains(new Write(counter, Change.RESET))
        && !over.intersects(near.find(trace.code, emptying));
  }

  private boolean refuses(Place decision, boolean jumpsWhenOver) {
    MethodCode code = decision.code();
    if (!(code.at(decision.index()) instanceof JumpInsnNode)) {
      return false;
    }
    BitSet adds = near.find(code, adding);
    int over = code.next(decision.index()).get(jumpsWhenOver ? 0 : 1);
    return code.onlyAfter(decision.index(), !jumpsWhenOver).intersects(adds)
        && !code.reachUntil(over, index -> index == decision.index()).intersects(adds);
  }

  private boolean isOnEveryAdd(Trace trace, Place decision, Formula formula) {
    // In "max > 0 && size > max", the first test is passed by any limit that counts.
    List<Symbol> terms = Formula.termsOf(formula.difference()).toList();
    List<Place> tests =
        trace.decisions.stream()
            .filter(
                each ->
                    each.index() == decision.index()
                        || (each.condition().right() instanceof Symbol.Constant
                            && each.condition().left() instanceof Stored field
                            && terms.contains(field)
                            && !field.equals(formula.measure())))
            .map(each -> new Place(trace.code, each.index()))
            .toList();
    BitSet own = near.find(trace.code, new Reach(tests, Set.of()));
    boolean alwaysTests =
        !trace.code.reachUntil(0, own::get).intersects(trace.code.where(trace.code::returns));
    Reach testing = new Reach(tests, alwaysTests ? Set.of(decision.method()) : Set.of());
    return !adding.places().isEmpty()
        && adding.places().stream().allMatch(add -> isTested(add, testing, 2));
  }

  private boolean isTested(Place add, Reach testing, int calls) {
    MethodCode code = add.code();
    BitSet tests = near.find(code, testing);
    BitSet untested = code.reachUntil(add.index(), tests::get);
    untested.andNot(tests);
    untested.clear(add.index());
    if (add.method().isInitialiser()
        || !code.reachUntil(0, tests::get).get(add.index())
        || untested.stream()
            .noneMatch(index -> code.next(index).isEmpty() || mayThrow(code, index))) {
      return true;
    }
    Set<MemberRef> callers = near.callersOf(add.method());
    Reach callee = new Reach(List.of(), Set.of(add.method()));
    return calls > 0
        && near.program.is(add.method(), ACC_PRIVATE)
        && callers.stream()
            .map(near.program::code)
            .allMatch(
                caller ->
                    caller != null
                        && near.find(caller, callee).stream()
                            .allMatch(
                                index -> isTested(new Place(caller, index), testing, calls - 1)));
  }

  /** Any call but a getter's, or one of the JDK's collections and numbers. */
  private static boolean mayThrow(MethodCode code, int index) {
    return code.at(index) instanceof MethodInsnNode call
        && (Program.isJdk(call.owner)
            ? call.owner.matches("java/(io|n|sql|util/function|lang/Runnable).*")
            : Type.getArgumentCount(call.desc) > 0 || call.desc.endsWith("V"));
  }
}
