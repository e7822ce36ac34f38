package io.leakchaser.instrumentation.causes.flow;

import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import io.leakchaser.instrumentation.causes.flow.Condition.Relation;
import io.leakchaser.instrumentation.causes.flow.Levels.Kind;
import io.leakchaser.instrumentation.causes.flow.Symbol.Computed;
import io.leakchaser.instrumentation.causes.flow.Symbol.Constant;
import io.leakchaser.instrumentation.causes.flow.Symbol.Form;
import io.leakchaser.instrumentation.causes.flow.Symbol.Fresh;
import io.leakchaser.instrumentation.causes.flow.Symbol.Part;
import io.leakchaser.instrumentation.causes.flow.Symbol.Plain;
import io.leakchaser.instrumentation.causes.flow.Symbol.Stored;
import io.leakchaser.instrumentation.causes.flow.Trace.Change;
import io.leakchaser.instrumentation.causes.flow.Trace.Decision;
import io.leakchaser.instrumentation.causes.flow.Trace.Doubt;
import io.leakchaser.instrumentation.causes.flow.Trace.Write;
import io.leakchaser.instrumentation.causes.flow.Use.Outcome;
import io.leakchaser.instrumentation.causes.flow.Use.Role;
import io.leakchaser.instrumentation.causes.program.MemberRef;
import io.leakchaser.instrumentation.causes.program.Place;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** What reading and writing fields and arrays gives, and does to the container. */
final class Effects {
  private static final int LONGEST_CHAIN = 5;

  final Tracer tracer;
  final Trace trace;

  /** What the instruction that has just run has made of fresh objects. */
  final Map<Fresh, Symbol> filled = new HashMap<>();

  Effects(Tracer tracer, Trace trace) {
    this.tracer = tracer;
    this.trace = trace;
  }

  /** A parent holds other things too, and its keys. A cast tells them from the next level. */
  Symbol cast(Symbol value, String type) {
    if (!(value instanceof Part part) || part.form() != Form.ITSELF || type.startsWith("[")) {
      return value;
    } else if (type.equals("java/util/Map$Entry") && part.level() > 0) {
      return new Part(part.level() - 1, Form.READ_ONLY);
    }
    Levels.Level level = tracer.levelOf(part);
    boolean fits =
        level.field() != null
            || type.equals("java/lang/Object")
            || tracer.program.isSubtype(level.type(), type);
    return fits ? value : Plain.UNKNOWN;
  }

  Symbol element(Symbol whole) {
    if (whole instanceof Part part) {
      return tracer.isContainer(part) ? Plain.ENTRY : new Part(part.level() + 1, Form.ITSELF);
    }
    return whole.dependsOn(Symbol.ON_ENTRY) ? Plain.ENTRY : Plain.UNKNOWN;
  }

  Symbol constant(Object value) {
    boolean namesField =
        tracer.levels.all().stream()
            .anyMatch(level -> level.field() != null && level.field().name().equals(value));
    doubtIf(namesField && !trace.code.where(this::looksUpField).isEmpty());
    return value instanceof Number number
        ? new Constant(number.doubleValue())
        : new Symbol.Blend(0);
  }

  private boolean looksUpField(int index) {
    return trace.code.at(index) instanceof MethodInsnNode call
        && call.name.matches("(?i).*(field|updater|varhandle|getter|setter|offset).*");
  }

  Symbol read(FieldInsnNode field, Symbol object) {
    Part part = tracer.source(new MemberRef(field.owner, field.name, field.desc));
    if (part != null) {
      return part;
    }
    Symbol value = locate(field, object);
    return field.desc.equals("Ljava/time/Duration;") && value instanceof Stored duration
        ? Quantities.milliseconds(duration)
        : value;
  }

  private Symbol locate(FieldInsnNode field, Symbol object) {
    MemberRef reference = new MemberRef(field.owner, field.name, field.desc);
    if (field.getOpcode() == GETSTATIC || field.getOpcode() == PUTSTATIC) {
      MemberRef declared =
          Objects.requireNonNullElse(tracer.program.declaration(reference), reference);
      return new Stored(declared.owner(), -1, List.of(field.name));
    } else if (object == Plain.COLLECTED) {
      return object;
    } else if (object.dependsOn(Symbol.ON_ENTRY)) {
      return Plain.ENTRY;
    }
    int link = tracer.levels.linkTo(field.owner);
    if (link >= 0) {
      return new Stored(null, link, List.of(field.name));
    }
    return object instanceof Stored stored && stored.fields().size() < LONGEST_CHAIN
        ? stored.then(field.name)
        : Plain.UNKNOWN;
  }

  void write(Place place, Symbol object, Symbol value) {
    FieldInsnNode field = (FieldInsnNode) place.code().at(place.index());
    MemberRef reference = new MemberRef(field.owner, field.name, field.desc);
    int level = tracer.levelIn(reference);
    if (level >= 0) {
      replace(place, level, value, place.method().isInitialiser());
    } else if (value instanceof Part part && tracer.givesAccess(part)) {
      // A field for any object, as in a pair, is not worth following.
      MemberRef declared = tracer.program.declaration(reference);
      if (declared == null || field.desc.equals("Ljava/lang/Object;")) {
        doubtIf(true);
      } else {
        trace.aliases.put(declared, part);
      }
    } else if (field.desc.length() == 1 && locate(field, object) instanceof Stored number) {
      change(number, value);
    }
  }

  void change(Stored number, Symbol value) {
    if (value instanceof Computed sum && sum.left().equals(number) && sum.operator() == '+') {
      boolean isNegative = sum.right() instanceof Constant step && step.value() < 0;
      Change plus = sum.right().equals(new Constant(1)) ? Change.PLUS_ONE : Change.PLUS_SOME;
      trace.writes.add(new Write(number, isNegative ? Change.MINUS : plus));
    } else if (value instanceof Computed sum
        && sum.left().equals(number)
        && sum.operator() == '-') {
      trace.writes.add(new Write(number, Change.MINUS));
    } else {
      boolean isDerived = value instanceof Computed || value.dependsOn(Symbol.ON_SIZE);
      trace.writes.add(new Write(number, isDerived ? Change.DERIVED : Change.RESET));
    }
  }

  void storeInArray(Place place, Symbol array, Symbol value) {
    if (array instanceof Part part && !tracer.isContainer(part) && part.form() == Form.ITSELF) {
      replace(place, part.level() + 1, value, place.method().isInitialiser());
    } else {
      doubtIf(tracer.givesAccess(value) && !(array instanceof Fresh && isForMessage(place)));
    }
  }

  /** Whether the array that is being filled goes to a method that only formats it. */
  private static boolean isForMessage(Place store) {
    for (int index = store.index(); index < store.code().size(); index++) {
      if (store.code().at(index) instanceof MethodInsnNode call
          && call.desc.contains("[Ljava/lang/Object;)")) {
        return Verb.ONLY_LOOKING.contains(call.name)
            && store.code().line(index) <= store.code().line(store.index());
      }
    }
    return false;
  }

  /** A level is given another object, or its first. */
  void replace(Place place, int level, Symbol value, boolean isFirst) {
    if (value instanceof Part part && part.level() == level) {
      trace.storesCopy = true;
      if (part.form() != Form.READ_ONLY && part.form() != Form.SELECTION) {
        return;
      }
    }
    boolean isObject = tracer.levels.all().get(level).kind() == Kind.OBJECT;
    if (value instanceof Symbol.Parameter parameter && !(isObject && isFirst)) {
      trace.setters.put(place.method(), new Trace.Setter(level, parameter.index()));
      return;
    }
    trace.refills |= !isFirst && value != Plain.NULL;
    if (!isFirst && !isWhereNothingIs(place)) {
      Role role = value == Plain.NULL ? Role.NULLIFY : Role.DROP;
      trace.uses.add(new Use(place, role, Outcome.UNSEEN, false));
    }
    // Code can get at what an object holds only through its fields, which are all followed.
    if (!isObject && value != Plain.NULL && !(value instanceof Fresh || value instanceof Part)) {
      boolean isPlaceholder = value instanceof Stored stored && Quantities.isEmptyConstant(stored);
      if (!isPlaceholder) {
        trace.doubts.add(value instanceof Stored ? Doubt.ESCAPES : Doubt.HAS_OWN_RULES);
      }
    }
  }

  /**
   * Whether it runs only after a test has found a level absent or empty, so that it loses nothing.
   */
  boolean isWhereNothingIs(Place place) {
    for (Decision decision : trace.decisions) {
      Condition test = decision.condition();
      boolean isOfAbsence =
          test.left() instanceof Part
              || (test.right().equals(new Constant(0))
                  && (test.left() instanceof Symbol.Found || test.left() == Plain.SIZE));
      if (isOfAbsence
          && place.code().at(decision.index()) instanceof JumpInsnNode
          && (test.relation() == Relation.EQUAL || test.relation() == Relation.UNEQUAL)
          && place
              .code()
              .onlyAfter(decision.index(), test.relation() == Relation.EQUAL)
              .get(place.index())) {
        return true;
      }
    }
    return false;
  }

  void decide(int index, Condition condition) {
    trace.decisions.add(new Decision(index, condition));
  }

  void giveBack(Place place, Symbol value) {
    trace.result = Symbol.either(trace.result, value);
    if (tracer.isEldestTest(place.method()) && !value.equals(new Constant(0))) {
      trace.uses.add(new Use(place, Role.REMOVE_NEXT, Outcome.UNSEEN, false));
      if (value instanceof Symbol.Truth truth) {
        truth.conditions().forEach(condition -> decide(place.index(), condition));
      }
    }
  }

  void doubtIf(boolean escapes) {
    if (escapes) {
      trace.doubts.add(Doubt.ESCAPES);
    }
  }
}
