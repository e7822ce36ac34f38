package io.leakchaser.instrumentation.causes.flow;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import io.leakchaser.instrumentation.causes.flow.Levels.Kind;
import io.leakchaser.instrumentation.causes.flow.Symbol.Blend;
import io.leakchaser.instrumentation.causes.flow.Symbol.Form;
import io.leakchaser.instrumentation.causes.flow.Symbol.Fresh;
import io.leakchaser.instrumentation.causes.flow.Symbol.Lambda;
import io.leakchaser.instrumentation.causes.flow.Symbol.Part;
import io.leakchaser.instrumentation.causes.flow.Symbol.Plain;
import io.leakchaser.instrumentation.causes.flow.Symbol.Stored;
import io.leakchaser.instrumentation.causes.program.MemberRef;
import io.leakchaser.instrumentation.causes.program.MethodCode;
import io.leakchaser.instrumentation.causes.program.Place;
import io.leakchaser.instrumentation.causes.program.Program;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Works out one call: from a table where there is one, and else by following it if it matters. */
final class Calls {
  /** With their labels and line numbers. Getters and one-line tests are shorter. */
  private static final int SHORT_METHOD = 40;

  private static final int MEASURED = Symbol.ON_SIZE | Symbol.ON_TIME | Symbol.ON_ENTRY;

  private final Effects effects;
  private final Tracer tracer;
  private final Place place;

  Calls(Effects effects, Place place) {
    this.effects = effects;
    this.tracer = effects.tracer;
    this.place = place;
  }

  Symbol call(MethodInsnNode instruction, List<Symbol> operands) {
    int opcode = instruction.getOpcode();
    return call(
        MemberRef.of(instruction), opcode == INVOKESTATIC, opcode == INVOKESPECIAL, operands);
  }

  private Symbol call(MemberRef method, boolean isStatic, boolean isExact, List<Symbol> operands) {
    Part source = tracer.source(method);
    Trace.Setter setter = tracer.setter(method);
    if (setter != null) {
      boolean isFirst = method.isInitialiser() || place.method().isInitialiser();
      effects.replace(place, setter.level(), operands.get(setter.argument()), isFirst);
      return Plain.UNKNOWN;
    }
    if (method.descriptor().endsWith(")Ljava/lang/ref/Reference;")
        && method.name().matches("poll|remove")) {
      return Plain.COLLECTED;
    }
    Symbol result = null;
    if (!isStatic && effects.cast(operands.get(0), method.owner()) instanceof Part part) {
      result = new CollectionCalls(effects, this, place).call(part, method, operands);
    }
    result = result != null ? result : Quantities.of(effects, place, method, operands);
    result = result != null ? result : ofJdkUtility(method, isStatic, operands);
    result = result != null ? result : follow(method, isStatic, isExact, operands);
    if (method.name().equals("<init>")
        && method.owner().equals("java/util/Date")
        && operands.size() == 1
        && operands.get(0) instanceof Fresh date) {
      effects.filled.put(date, new Symbol.Now(1));
    }
    return source != null ? source : result;
  }

  /** The JDK's ways to copy, wrap and check a collection. */
  private @Nullable Symbol ofJdkUtility(MemberRef method, boolean isStatic, List<Symbol> operands) {
    String name = method.name();
    if (!method.owner().startsWith("java/util/")) {
      return null;
    } else if (name.startsWith("requireNonNull")) {
      return operands.get(0);
    }
    Symbol given =
        operands.size() > (isStatic ? 0 : 1) ? operands.get(isStatic ? 0 : 1) : Plain.NULL;
    boolean isWrapper = isStatic && name.matches("(synchronized|checked|newSetFrom|asLifo).*");
    if (!(given instanceof Part part) || tracer.levelOf(part).kind() == Kind.OBJECT) {
      return isWrapper ? given : null;
    } else if (isWrapper) {
      return part.form() == Form.ITSELF ? new Part(part.level(), Form.VIEW) : part;
    } else if (isStatic
        && (name.startsWith("unmodifiable")
            || name.equals("stream")
            || Verb.of(name) == Verb.READ)) {
      return part.form() == Form.COPY || part.form() == Form.SELECTION
          ? part
          : new Part(part.level(), Form.READ_ONLY);
    } else if (!isStatic
        && name.matches("<init>|addAll|putAll")
        && tracer.levels.kindOf(method.owner()) == Kind.COLLECTION) {
      if (operands.get(0) instanceof Fresh copy) {
        effects.filled.put(copy, new Part(part.level(), Form.COPY));
      }
      return Plain.UNKNOWN;
    }
    return name.matches(
            "containsAll|removeAll|retainAll|sort|shuffle|min|max|disjoint|binarySearch")
        ? Plain.UNKNOWN
        : null;
  }

  private Symbol follow(
      MemberRef method, boolean isStatic, boolean isExact, List<Symbol> operands) {
    boolean handsOver =
        operands.stream().anyMatch(tracer::givesAccess)
            && !Verb.ONLY_LOOKING.contains(method.name());
    boolean isJdk = Program.isJdk(method.owner());
    // The JDK keeps what it is given for later, as in another collection, where it is lost to us.
    boolean isKeptByJdk =
        isJdk
            && method.owner().matches("java/(util|lang)/.*")
            && tracer.levels.linkTo(method.owner()) < 0;
    MemberRef target = isKeptByJdk ? null : target(method, isStatic || isExact, operands);
    Trace callee =
        target != null && (handsOver || isWorthFollowing(target, operands))
            ? trace(target, operands)
            : null;
    if (callee != null) {
      return callee.result instanceof Fresh ? new Fresh(place.index()) : callee.result;
    }
    effects.doubtIf(handsOver);
    int dependence = operands.stream().mapToInt(Symbol::dependence).reduce(0, (a, b) -> a | b);
    Type result = Type.getReturnType(method.descriptor());
    if (result.getSort() == Type.OBJECT && (dependence & MEASURED) == 0) {
      return isJdk && isStatic ? new Fresh(place.index()) : Plain.UNKNOWN;
    }
    // A setting may be behind an interface. The size of another collection is no setting.
    boolean isSetting =
        method.owner().equals("java/lang/Math")
            || (!isStatic && !isJdk && Verb.of(method.name()) != Verb.SIZE);
    return dependence == Symbol.ON_ENTRY
        ? Plain.ENTRY
        : new Blend(isSetting ? dependence : dependence | Symbol.ON_OTHER);
  }

  private boolean isWorthFollowing(MemberRef target, List<Symbol> operands) {
    if (tracer.isAlwaysFollowed(target)
        || operands.stream()
            .anyMatch(
                each -> each instanceof Part part && tracer.levelOf(part).kind() != Kind.OBJECT)) {
      return true;
    }
    int result = Type.getReturnType(target.descriptor()).getSort();
    boolean isNumber = result != Type.VOID && result < Type.ARRAY;
    if (operands.stream().anyMatch(each -> each.dependsOn(MEASURED)) && isNumber) {
      return true;
    }
    boolean isNear =
        operands.isEmpty()
            || operands.get(0) instanceof Stored
            || operands.get(0).dependsOn(MEASURED)
            || target.owner().equals(place.method().owner())
            || tracer.levels.linkTo(target.owner()) >= 0;
    MethodCode code = isNear ? tracer.program.code(target) : null;
    return code != null && code.size() <= SHORT_METHOD;
  }

  private @Nullable MemberRef target(MemberRef method, boolean isExact, List<Symbol> operands) {
    String type = method.owner();
    if (!isExact) {
      int link =
          operands.get(0) instanceof Part part && part.form() == Form.ITSELF
              ? tracer.levelOf(part).link()
              : tracer.levels.linkTo(type);
      type =
          link >= 0 && !operands.get(0).dependsOn(Symbol.ON_ENTRY)
              ? tracer.levels.type(link)
              : type;
    }
    MemberRef declared =
        tracer.program.declaration(new MemberRef(type, method.name(), method.descriptor()));
    if (declared == null || !tracer.program.is(declared, ACC_ABSTRACT)) {
      return declared;
    }
    boolean matters =
        operands.stream()
            .anyMatch(
                each -> each instanceof Part || each instanceof Stored || each.dependsOn(MEASURED));
    return matters ? tracer.program.onlyImplementation(method) : null;
  }

  private @Nullable Trace trace(MemberRef target, List<Symbol> operands) {
    Trace callee = tracer.trace(target, operands.stream().map(Calls::asArgument).toList());
    if (callee != null) {
      boolean isHelper = !tracer.isStart(target) && operands.stream().anyMatch(tracer::givesAccess);
      effects.trace.include(
          callee,
          use -> isHelper && !tracer.isStart(use.origin().method()) ? use.from(place) : use);
    }
    return callee;
  }

  /** Leaves out what has a meaning only in the caller. */
  private static Symbol asArgument(Symbol symbol) {
    if (symbol instanceof Symbol.Parameter || symbol instanceof Symbol.Truth) {
      return Plain.UNKNOWN;
    }
    return symbol instanceof Fresh ? new Fresh(-1) : symbol;
  }

  Symbol link(InvokeDynamicInsnNode instruction, List<Symbol> captured) {
    if (!instruction.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
        || !(instruction.bsmArgs[1] instanceof Handle handle)) {
      effects.doubtIf(
          captured.stream().anyMatch(tracer::givesAccess)
              && !Verb.ONLY_LOOKING.contains(instruction.name));
      return Plain.UNKNOWN;
    }
    Lambda lambda =
        new Lambda(
            MemberRef.of(handle),
            handle.getTag() == H_INVOKESTATIC,
            captured.stream().map(Calls::asArgument).toList());
    if (captured.stream().anyMatch(Part.class::isInstance)
        || tracer.source(lambda.body()) != null
        || tracer.setter(lambda.body()) != null) {
      // Whoever calls it will have what it returns.
      Symbol result = apply(lambda, Plain.UNKNOWN);
      effects.doubtIf(
          result instanceof Part part && part.form() == Form.ITSELF && tracer.givesAccess(part));
    }
    return lambda;
  }

  /** Calls a lambda with one value for each of its parameters. */
  Symbol apply(Lambda lambda, Symbol value) {
    MemberRef body = lambda.body();
    List<Symbol> operands = new ArrayList<>(lambda.captured());
    if (body.isInitialiser()) {
      operands.add(0, Plain.UNKNOWN);
    }
    while (operands.size()
        < Type.getArgumentCount(body.descriptor()) + (lambda.isStatic() ? 0 : 1)) {
      operands.add(value);
    }
    if (!tracer.program.is(body, ACC_SYNTHETIC)) {
      return call(body, lambda.isStatic(), body.isInitialiser(), operands);
    }
    Trace callee = trace(body, operands);
    effects.doubtIf(callee == null && operands.stream().anyMatch(tracer::givesAccess));
    return callee == null ? Plain.UNKNOWN : callee.result;
  }
}
