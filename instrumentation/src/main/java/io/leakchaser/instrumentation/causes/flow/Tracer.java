package io.leakchaser.instrumentation.causes.flow;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_BRIDGE;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import io.leakchaser.instrumentation.causes.flow.Levels.Kind;
import io.leakchaser.instrumentation.causes.flow.Levels.Level;
import io.leakchaser.instrumentation.causes.flow.Symbol.Form;
import io.leakchaser.instrumentation.causes.flow.Symbol.Parameter;
import io.leakchaser.instrumentation.causes.flow.Symbol.Part;
import io.leakchaser.instrumentation.causes.flow.Trace.Doubt;
import io.leakchaser.instrumentation.causes.flow.Trace.Setter;
import io.leakchaser.instrumentation.causes.program.MemberRef;
import io.leakchaser.instrumentation.causes.program.Mentions;
import io.leakchaser.instrumentation.causes.program.MethodCode;
import io.leakchaser.instrumentation.causes.program.Program;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * Finds every use of a container. It starts from the methods that mention a field on the way to it.
 * A method that returns a level, or a field that is given one, becomes a start as well.
 */
public final class Tracer {
  private static final int MOST_ROUNDS = 8;
  private static final int MOST_DEPTH = 6;
  private static final int MOST_TRACES = 2_000;

  private record Call(MemberRef method, List<Symbol> arguments) {}

  final Program program;
  final Levels levels;

  /** The fields and getters that give a level. */
  private final Map<MemberRef, Part> sources = new LinkedHashMap<>();

  private final Map<MemberRef, Setter> setters = new LinkedHashMap<>();
  private final Mentions mentions;
  private final Set<MemberRef> searched = new HashSet<>();
  private final Set<MemberRef> starts = new LinkedHashSet<>();
  private final Map<Call, Optional<Trace>> traces = new LinkedHashMap<>();
  private final Set<MemberRef> unused = new HashSet<>();
  private final Set<Use> uses = new LinkedHashSet<>();
  private final Set<Doubt> doubts = EnumSet.noneOf(Doubt.class);
  private Set<MemberRef> alwaysFollowed = Set.of();
  private boolean isReplacedByCopies;
  private boolean isRefilled;
  private int depth;

  public Tracer(Program program, Mentions mentions, Levels levels) {
    this.program = program;
    this.mentions = mentions;
    this.levels = levels;
    for (int i = 0; i < levels.all().size(); i++) {
      Level level = levels.all().get(i);
      if (level.field() != null) {
        sources.put(level.field(), new Part(i, Form.ITSELF));
      }
      if (level.kind() == Kind.COLLECTION && extendsJdkCollection(level.type())) {
        program.lineage(level.type()).stream()
            .filter(type -> !Program.isJdk(type))
            .flatMap(type -> program.methodsOf(type).stream())
            .filter(method -> !program.is(method, ACC_ABSTRACT | ACC_NATIVE | ACC_BRIDGE))
            .forEach(starts::add);
      }
    }
    findUses();
  }

  /** Whether it has code of its own, and leaves the keeping of entries to the JDK's. */
  private boolean extendsJdkCollection(String type) {
    return !Program.isJdk(type)
        && program.lineage(type).stream()
            .filter(Program::isJdk)
            .findFirst()
            .filter(parent -> parent.startsWith("java/util/") && !parent.contains("Abstract"))
            .isPresent();
  }

  private void findUses() {
    for (int round = 0; round < MOST_ROUNDS; round++) {
      int known = sources.size() + setters.size();
      sources.keySet().forEach(this::search);
      setters.keySet().stream().filter(setter -> !setter.isInitialiser()).forEach(this::search);
      traceAll();
      // Who else has the container matters only if nothing removes, and can take long to find.
      boolean isSettled = sources.size() + setters.size() == known;
      if (isSettled && (hasRemoval() || searched.containsAll(setters.keySet()))) {
        return;
      } else if (isSettled) {
        setters.keySet().forEach(this::search);
      }
    }
    doubts.add(Doubt.ESCAPES);
  }

  private boolean hasRemoval() {
    return uses.stream().anyMatch(use -> use.role().removes() && !use.role().empties());
  }

  private void search(MemberRef member) {
    if (searched.add(member)) {
      Set<MemberRef> users = mentions.anywhere(member);
      starts.addAll(users);
      if (users.isEmpty()) {
        unused.add(member);
      }
    }
  }

  private void traceAll() {
    traces.clear();
    uses.clear();
    doubts.clear();
    isRefilled = false;
    for (MemberRef method : starts) {
      Trace trace = traceAlone(method);
      if (trace == null) {
        doubts.add(Doubt.ESCAPES);
        continue;
      }
      uses.addAll(trace.uses);
      if (trace.storesCopy && !trace.usesOfCopies.isEmpty()) {
        uses.addAll(trace.usesOfCopies);
        isReplacedByCopies = true;
      }
      isRefilled |= trace.refills;
      if (!trace.doubts.isEmpty() && !isNeverCalled(method)) {
        doubts.addAll(trace.doubts);
      }
      trace.aliases.forEach(sources::putIfAbsent);
      trace.setters.forEach(setters::putIfAbsent);
      if (trace.result instanceof Part part && givesAccess(part) && !isOwnView(method, part)) {
        sources.putIfAbsent(method, part);
      }
    }
  }

  private boolean isNeverCalled(MemberRef method) {
    return !method.isInitialiser()
        && program.isCalledOnlyInNest(method)
        && mentions.anywhere(method).isEmpty();
  }

  /** A collection's own iterator() and the like are known by their names. */
  private boolean isOwnView(MemberRef method, Part part) {
    return Verb.of(method.name()) != Verb.OTHER
        && program.isSubtype(levelOf(part).type(), method.owner());
  }

  /** Traces a method without knowing its caller. */
  private @Nullable Trace traceAlone(MemberRef method) {
    MethodCode code = program.code(method);
    if (code == null) {
      return null;
    }
    List<Symbol> arguments = new ArrayList<>();
    for (int i = Type.getArgumentCount(method.descriptor()) - (code.isStatic() ? 1 : 0);
        i >= 0;
        i--) {
      arguments.add(0, new Parameter(i));
    }
    for (int i = 0; i < levels.all().size() && !code.isStatic(); i++) {
      Level level = levels.all().get(i);
      if (level.kind() == Kind.COLLECTION && program.isSubtype(level.type(), method.owner())) {
        arguments.set(0, new Part(i, Form.ITSELF));
      }
    }
    if (isEldestTest(method)) {
      arguments.set(1, Symbol.Plain.ENTRY);
    }
    return trace(method, arguments);
  }

  /** Null if the method cannot be followed. A recursive call is traced as doing nothing. */
  @Nullable Trace trace(MemberRef method, List<Symbol> arguments) {
    Call call = new Call(method, arguments);
    Optional<Trace> known = traces.get(call);
    if (known != null) {
      return known.orElse(null);
    }
    MethodCode code =
        depth < MOST_DEPTH && traces.size() < MOST_TRACES ? program.code(method) : null;
    if (code == null) {
      return null;
    }
    Trace nothing = new Trace(code);
    nothing.result = Symbol.Plain.UNKNOWN;
    traces.put(call, Optional.of(nothing));
    depth++;
    Trace trace = SymbolInterpreter.trace(this, code, arguments);
    depth--;
    traces.put(call, Optional.ofNullable(trace));
    return trace;
  }

  /** Traces these methods, into each other too, and gives those traces and their callees'. */
  public List<Trace> traceTogether(Set<MemberRef> methods) {
    alwaysFollowed = methods;
    traces.clear();
    methods.forEach(this::traceAlone);
    return traces.values().stream().flatMap(Optional::stream).toList();
  }

  /** Whether it gets at the container by itself. */
  boolean isStart(MemberRef method) {
    return starts.contains(method);
  }

  boolean isAlwaysFollowed(MemberRef method) {
    return alwaysFollowed.contains(method);
  }

  /** Whether this is the container's own removeEldestEntry, which LinkedHashMap calls. */
  public boolean isEldestTest(MemberRef method) {
    return method.name().equals("removeEldestEntry")
        && Type.getArgumentCount(method.descriptor()) == 1
        && !program.is(method, ACC_BRIDGE | ACC_STATIC)
        && program.isSubtype(levels.container().type(), method.owner());
  }

  @Nullable Part source(MemberRef reference) {
    return find(sources, reference);
  }

  @Nullable Setter setter(MemberRef reference) {
    return find(setters, reference);
  }

  private <T> @Nullable T find(Map<MemberRef, T> known, MemberRef reference) {
    return known.entrySet().stream()
        .filter(entry -> program.mayMean(reference, entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  /** The level that a field on the path refers to, or -1. */
  int levelIn(MemberRef field) {
    for (int i = 0; i < levels.all().size(); i++) {
      MemberRef own = levels.all().get(i).field();
      if (own != null && program.mayMean(field, own)) {
        return i;
      }
    }
    return -1;
  }

  Level levelOf(Part part) {
    return levels.all().get(part.level());
  }

  boolean isContainer(Part part) {
    return part.level() == levels.all().size() - 1;
  }

  /** Whether code could change the container with it, and with no field on the path. */
  boolean givesAccess(Symbol symbol) {
    if (!(symbol instanceof Part part) || levelOf(part).kind() == Kind.OBJECT) {
      return false;
    }
    return part.form() == Form.ITSELF
        || part.form() == Form.VIEW
        || (!isContainer(part) && levels.all().get(part.level() + 1).kind() != Kind.OBJECT);
  }

  public Collection<Use> uses() {
    return uses;
  }

  /** Whether each change makes a new container, so that it cannot be known by its identity. */
  public boolean isReplacedByCopies() {
    return isReplacedByCopies;
  }

  /** Whether a level is ever given an object after its owner has been constructed. */
  public boolean isRefilled() {
    return isRefilled;
  }

  public Set<Doubt> doubts() {
    Set<Doubt> all = EnumSet.noneOf(Doubt.class);
    all.addAll(doubts);
    // A constructor that no code calls is called by reflection, with whatever it is given.
    boolean isInjected = unused.stream().anyMatch(MemberRef::isInitialiser);
    boolean hasGap = levels.all().get(0).field() == null;
    if (mentions.missedSome() || isInjected || hasGap || isWeak()) {
      all.add(Doubt.ESCAPES);
    }
    if (!isReplacedByCopies && hasOwnRules()) {
      all.add(Doubt.HAS_OWN_RULES);
    }
    return all;
  }

  /** The collector takes entries out of it. */
  private boolean isWeak() {
    return program.isSubtype(levels.type(levels.store()), "java/util/WeakHashMap");
  }

  private boolean hasOwnRules() {
    List<Integer> links = new ArrayList<>(levels.wrapped());
    links.add(levels.container().link());
    return links.stream()
        .map(levels::type)
        .anyMatch(
            type -> Program.isJdk(type) ? !type.startsWith("java/") : !extendsJdkCollection(type));
  }
}
