package io.leakchaser.instrumentation.causes.reading;

import io.leakchaser.instrumentation.causes.flow.Levels;
import io.leakchaser.instrumentation.causes.flow.Use;
import io.leakchaser.instrumentation.causes.program.MemberRef;
import io.leakchaser.instrumentation.causes.program.Mentions;
import io.leakchaser.instrumentation.causes.program.MethodCode;
import io.leakchaser.instrumentation.causes.program.Place;
import io.leakchaser.instrumentation.causes.program.Program;
import io.leakchaser.instrumentation.causes.program.Spot;
import io.leakchaser.instrumentation.causes.reading.Countable.Point;
import io.leakchaser.instrumentation.causes.reading.Countable.Subject;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Who calls whom among the classes on the path to a container and the packages that use it. */
final class Neighbourhood {
  private static final int MOST_CLASSES = 400;
  private static final int MOST_METHODS = 120;

  final Program program;
  final Levels levels;
  private final Mentions mentions;
  private final List<String> classes;
  private final Map<MemberRef, Set<MemberRef>> callers = new HashMap<>();

  Neighbourhood(Program program, Mentions mentions, Levels levels, Collection<Use> uses) {
    this.program = program;
    this.mentions = mentions;
    this.levels = levels;
    Set<String> near = new LinkedHashSet<>();
    uses.forEach(use -> near.add(use.place().method().owner()));
    for (int link = levels.container().link(); link >= 0 && near.size() < MOST_CLASSES; link--) {
      for (String type : program.lineage(levels.type(link))) {
        if (!Program.isJdk(type) || levels.linkTo(type) >= 0) {
          near.add(type);
        }
      }
    }
    near.addAll(levels.declarers());
    List.copyOf(near).forEach(type -> near.addAll(mentions.nestOf(type)));
    uses.stream()
        .map(use -> Program.packageOf(use.origin().method().owner()))
        .distinct()
        .forEach(name -> near.addAll(mentions.loadedIn(name)));
    this.classes = near.stream().limit(MOST_CLASSES).toList();
  }

  Set<MemberRef> callersOf(MemberRef method) {
    return callers.computeIfAbsent(method, callee -> mentions.among(classes, callee));
  }

  /** The methods, and those that reach one in so many calls; the nearest first. */
  Set<MemberRef> withCallers(Collection<MemberRef> methods, int calls) {
    Set<MemberRef> all = new LinkedHashSet<>(methods);
    for (int i = 0; i < calls; i++) {
      for (MemberRef method : List.copyOf(all)) {
        if (all.size() < MOST_METHODS) {
          all.addAll(callersOf(method));
        }
      }
    }
    return all;
  }

  /** Some uses, and the methods that lead to them. */
  Reach reachOf(Collection<Use> uses) {
    List<Place> places = uses.stream().map(Use::place).toList();
    return new Reach(places, withCallers(places.stream().map(Place::method).toList(), 2));
  }

  /** Instructions, and the methods whose calls count as one of them. */
  record Reach(List<Place> places, Set<MemberRef> methods) {}

  BitSet find(MethodCode code, Reach reach) {
    return code.where(
        index ->
            reach.places.contains(new Place(code, index))
                || callees(code.at(index))
                    .anyMatch(
                        callee ->
                            reach.methods.stream()
                                .anyMatch(each -> program.mayMean(callee, each))));
  }

  private static Stream<MemberRef> callees(AbstractInsnNode instruction) {
    if (instruction instanceof InvokeDynamicInsnNode lambda) {
      return Stream.of(lambda.bsmArgs)
          .filter(Handle.class::isInstance)
          .map(body -> MemberRef.of((Handle) body));
    }
    return instruction instanceof MethodInsnNode call ? Stream.of(MemberRef.of(call)) : Stream.of();
  }

  Point point(Place place, boolean isOnReceiver) {
    MethodCode code = place.code();
    boolean hasOwnThis =
        !code.isStatic()
            && !code.method().isInitialiser()
            && levels.linkTo(code.method().owner()) >= levels.firstOwnLink();
    Subject subject = isOnReceiver ? Subject.RECEIVER : hasOwnThis ? Subject.THIS : Subject.NONE;
    return new Point(place.spot(), subject, code.mayBeRunning(place.index()));
  }

  Stream<Point> entryOf(MemberRef method) {
    return Stream.ofNullable(program.code(method))
        .map(code -> point(new Place(code, Spot.ENTRY), false));
  }
}
