package io.leakchaser.instrumentation.causes.flow;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.GOTO;

import io.leakchaser.instrumentation.causes.flow.Condition.Relation;
import io.leakchaser.instrumentation.causes.flow.Levels.Kind;
import io.leakchaser.instrumentation.causes.flow.Symbol.Constant;
import io.leakchaser.instrumentation.causes.flow.Symbol.Form;
import io.leakchaser.instrumentation.causes.flow.Symbol.Found;
import io.leakchaser.instrumentation.causes.flow.Symbol.Lambda;
import io.leakchaser.instrumentation.causes.flow.Symbol.Part;
import io.leakchaser.instrumentation.causes.flow.Symbol.Plain;
import io.leakchaser.instrumentation.causes.flow.Symbol.Truth;
import io.leakchaser.instrumentation.causes.flow.Use.Outcome;
import io.leakchaser.instrumentation.causes.flow.Use.Role;
import io.leakchaser.instrumentation.causes.program.MemberRef;
import io.leakchaser.instrumentation.causes.program.MethodCode;
import io.leakchaser.instrumentation.causes.program.Place;
import io.leakchaser.instrumentation.causes.program.Program;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** Works out a call on the container, or on a collection or a cell that it is in. */
final class CollectionCalls {
  private final Effects effects;
  private final Tracer tracer;
  private final Calls calls;
  private final Place place;

  CollectionCalls(Effects effects, Calls calls, Place place) {
    this.effects = effects;
    this.tracer = effects.tracer;
    this.calls = calls;
    this.place = place;
  }

  /** Null if the method is one to follow. */
  @Nullable Symbol call(Part part, MemberRef method, List<Symbol> operands) {
    Kind kind = tracer.levelOf(part).kind();
    Verb verb = Verb.of(method.name());
    if (kind == Kind.OBJECT || (verb == Verb.OTHER && !isOfTheJdk(method))) {
      return null;
    }
    Symbol last = operands.get(operands.size() - 1);
    if (kind == Kind.COLLECTION) {
      applyLambda(part, verb, method, last);
    }
    if (method.name().equals("clone")) {
      return new Part(part.level(), Form.COPY);
    } else if (verb == Verb.VIEW) {
      return part.form() == Form.ITSELF ? new Part(part.level(), Form.VIEW) : part;
    } else if (verb == Verb.READ || verb == Verb.SELECT) {
      boolean isAll = verb == Verb.READ && part.form() != Form.SELECTION;
      return new Part(part.level(), isAll ? Form.READ_ONLY : Form.SELECTION);
    } else if (tracer.isContainer(part)) {
      return onContainer(part, verb, method, operands);
    }
    return kind == Kind.CELL
        ? onCell(part, verb, method, last)
        : onParent(part, verb, method, last);
  }

  private boolean isOfTheJdk(MemberRef method) {
    MemberRef declared = tracer.program.declaration(method);
    return Program.isJdk(declared == null ? method.owner() : declared.owner());
  }

  /** A function that is given to a collection is called with its elements. */
  private void applyLambda(Part part, Verb verb, MemberRef method, Symbol function) {
    boolean isByKey = verb == Verb.ADD || verb == Verb.COMPUTE;
    if (function instanceof Lambda lambda
        && !(isByKey && tracer.isContainer(part))
        && calls.apply(lambda, effects.element(part)) instanceof Truth truth
        && method.name().matches("removeIf|filter|takeWhile")) {
      truth.conditions().forEach(condition -> effects.decide(place.index(), condition));
    }
  }

  private Symbol onCell(Part cell, Verb verb, MemberRef method, Symbol last) {
    if (verb == Verb.SET) {
      effects.replace(place, cell.level() + 1, last, place.method().isInitialiser());
    } else if (verb == Verb.REMOVE || verb == Verb.CLEAR) {
      note(cell, Role.DROP, Outcome.UNSEEN);
    } else {
      effects.doubtIf(last instanceof Lambda);
    }
    return givesElement(method) ? effects.element(cell) : Plain.UNKNOWN;
  }

  private Symbol onParent(Part parent, Verb verb, MemberRef method, Symbol last) {
    switch (verb) {
      case REMOVE, REMOVE_MATCHING, REMOVE_NEXT, CLEAR, WITHOUT -> {
        if (!effects.isWhereNothingIs(place)) {
          note(parent, Role.DROP, Outcome.UNSEEN);
        }
      }
      case ADD, SET -> {
        effects.trace.storesCopy |= last instanceof Part;
        // It may replace the container, or be for another key.
        effects.doubtIf(
            method.name().matches("put|set")
                && !(last instanceof Part)
                && !place.method().isInitialiser()
                && !effects.isWhereNothingIs(place));
      }
      case COMPUTE -> {
        if (mayGiveNull(last)) {
          note(parent, Role.DROP, Outcome.UNSEEN);
        }
      }
      default -> {}
    }
    if (givesElement(method)) {
      return effects.element(parent);
    }
    return verb == Verb.LOOK_UP ? new Found(place) : Plain.UNKNOWN;
  }

  private static boolean givesElement(MemberRef method) {
    return Type.getReturnType(method.descriptor()).getSort() == Type.OBJECT
        && !method.name().matches("getKey|toString|getClass");
  }

  private Symbol onContainer(Part part, Verb verb, MemberRef method, List<Symbol> operands) {
    String name = method.name();
    Symbol last = operands.get(operands.size() - 1);
    boolean isByIndex = method.descriptor().startsWith("(I)") && isList();
    switch (verb) {
      case ADD -> note(part, Role.ADD, outcomeOfAdding(method));
      case REMOVE -> {
        if (operands.size() > 1) {
          note(
              part,
              isByIndex ? Role.REMOVE_CURRENT : roleOfRemoving(operands.get(1)),
              outcomeOfRemoving(method));
        } else {
          note(
              part,
              method.descriptor().equals("()V") ? Role.REMOVE_CURRENT : Role.REMOVE_NEXT,
              Outcome.ALWAYS);
        }
      }
      case REMOVE_MATCHING -> note(part, Role.REMOVE_MATCHING, Outcome.SIZE);
      case REMOVE_NEXT -> note(part, Role.REMOVE_NEXT, outcomeOfRemoving(method));
      case CLEAR -> note(part, Role.CLEAR, Outcome.SIZE);
      case COMPUTE -> {
        if (!name.equals("computeIfPresent")) {
          note(part, Role.ADD, Outcome.COMPUTED);
        }
        if (mayGiveNull(last)) {
          note(part, Role.REMOVE_CURRENT, Outcome.COMPUTED);
        }
      }
      case WITH, WITHOUT -> {
        Part copy = new Part(part.level(), Form.COPY);
        note(copy, verb == Verb.WITH ? Role.ADD : Role.REMOVE_CURRENT, Outcome.SIZE);
        return copy;
      }
      case LOOK_UP -> {
        if (isByIndex || last.dependsOn(Symbol.ON_ENTRY)) {
          return Plain.ENTRY;
        } else if (last instanceof Lambda && name.equals("get")) {
          // A cache's get with a loader.
          note(part, Role.ADD, Outcome.SIZE);
        } else if (operands.size() == 2 && outcomeOfRemoving(method) == Outcome.RESULT_IS_THERE) {
          note(part, Role.LOOK_UP, Outcome.RESULT_IS_THERE);
          return new Found(place);
        }
      }
      case SIZE -> {
        return part.form() == Form.SELECTION || operands.size() > 1 ? Plain.UNKNOWN : Plain.SIZE;
      }
      case IS_EMPTY -> {
        return new Truth(Set.of(new Condition(place, Plain.SIZE, Relation.EQUAL, new Constant(0))));
      }
      default -> {}
    }
    return verb == Verb.PEEK || verb == Verb.REMOVE_NEXT ? Plain.ENTRY : Plain.UNKNOWN;
  }

  private static Role roleOfRemoving(Symbol key) {
    if (key == Plain.COLLECTED) {
      return Role.REMOVE_COLLECTED;
    }
    return key.dependsOn(Symbol.ON_ENTRY) ? Role.REMOVE_CURRENT : Role.REMOVE_KEY;
  }

  private boolean isList() {
    return tracer.program.isSubtype(tracer.levels.container().type(), "java/util/List");
  }

  private static Outcome outcomeOfAdding(MemberRef method) {
    String name = method.name();
    if (name.matches(".*All.*|computeIfAbsent")) {
      return Outcome.SIZE;
    } else if (method.descriptor().endsWith(")Z")) {
      return Outcome.RESULT_IS_THERE;
    } else if (name.startsWith("put") && method.descriptor().endsWith(")Ljava/lang/Object;")) {
      return Outcome.RESULT_IS_NULL;
    }
    return method.owner().startsWith("java/util/") && !name.equals("setProperty")
        ? Outcome.ALWAYS
        : Outcome.SIZE;
  }

  private static Outcome outcomeOfRemoving(MemberRef method) {
    return method.descriptor().matches(".*\\)(Z|Ljava/.*)")
        ? Outcome.RESULT_IS_THERE
        : Outcome.SIZE;
  }

  private void note(Part part, Role role, Outcome outcome) {
    if (part.form() == Form.READ_ONLY || part.form() == Form.SELECTION || isPassingOn(role)) {
      return;
    }
    // Where a method reference is made, or is given to forEach, there is no call to count.
    boolean isCall =
        place.code().at(place.index()) instanceof MethodInsnNode call
            && !Set.of(Verb.OTHER, Verb.READ, Verb.SELECT).contains(Verb.of(call.name));
    Use use =
        new Use(
            place, role, isCall ? outcome : Outcome.UNSEEN, isCall && part.form() == Form.ITSELF);
    (part.form() == Form.COPY ? effects.trace.usesOfCopies : effects.trace.uses).add(use);
  }

  /** A collection's own remove that calls super.remove is counted where it is called. */
  private boolean isPassingOn(Role role) {
    Verb own = Verb.of(place.method().name());
    return own != Verb.OTHER
        && (own == Verb.ADD) == (role == Role.ADD)
        && tracer.program.isSubtype(tracer.levels.container().type(), place.method().owner());
  }

  private boolean mayGiveNull(Symbol function) {
    return !(function instanceof Lambda lambda) || mayGiveNull(lambda.body(), 2);
  }

  private boolean mayGiveNull(MemberRef method, int depth) {
    MemberRef declared =
        Program.isJdk(method.owner()) && !method.name().startsWith("lambda$")
            ? null
            : tracer.program.declaration(method);
    MethodCode code = declared == null ? null : tracer.program.code(declared);
    for (int i = 0; code != null && i < code.size() - 1; i++) {
      int next = code.at(code.skipLabels(i + 1)).getOpcode();
      boolean isResult = next == ARETURN || next == GOTO || next == ASTORE;
      if (isResult && code.at(i).getOpcode() == ACONST_NULL) {
        return true;
      } else if (next == ARETURN
          && depth > 0
          && code.at(i) instanceof MethodInsnNode call
          && mayGiveNull(MemberRef.of(call), depth - 1)) {
        return true;
      }
    }
    return false;
  }
}
