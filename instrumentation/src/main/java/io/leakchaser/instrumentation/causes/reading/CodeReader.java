package io.leakchaser.instrumentation.causes.reading;

import io.leakchaser.instrumentation.causes.flow.Levels;
import io.leakchaser.instrumentation.causes.flow.Trace;
import io.leakchaser.instrumentation.causes.flow.Trace.Doubt;
import io.leakchaser.instrumentation.causes.flow.Tracer;
import io.leakchaser.instrumentation.causes.flow.Use;
import io.leakchaser.instrumentation.causes.flow.Use.Role;
import io.leakchaser.instrumentation.causes.program.ClassSource;
import io.leakchaser.instrumentation.causes.program.MemberRef;
import io.leakchaser.instrumentation.causes.program.Mentions;
import io.leakchaser.instrumentation.causes.program.MethodCode;
import io.leakchaser.instrumentation.causes.program.Place;
import io.leakchaser.instrumentation.causes.program.Program;
import io.leakchaser.instrumentation.causes.reading.ContainerCode.Removal;
import io.leakchaser.instrumentation.causes.reading.Countable.Operation;
import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint;
import io.leakchaser.instrumentation.causes.reading.Neighbourhood.Reach;
import io.leakchaser.tracker.code.HolderPath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Reads the code of one container. */
public final class CodeReader {
  private final Tracer tracer;
  private final Set<Doubt> doubts;
  private final Neighbourhood near;
  private final Removals rules;
  private final List<Use> adds;
  private final List<Use> removals;
  private final Reach adding;
  private final List<Trace> traces;

  private CodeReader(Program program, Mentions mentions, Levels levels) {
    tracer = new Tracer(program, mentions, levels);
    doubts = tracer.doubts();
    near = new Neighbourhood(program, mentions, levels, tracer.uses());
    rules = new Removals(near);
    adds = tracer.uses().stream().filter(use -> use.role() == Role.ADD).toList();
    removals = rules.among(tracer.uses(), tracer.isRefilled());
    adding = near.reachOf(adds);
    Set<MemberRef> changing = new LinkedHashSet<>(adding.methods());
    changing.addAll(near.reachOf(removals).methods());
    traces = tracer.traceTogether(changing);
  }

  /** Gives a reading that says nothing if the code is beyond it in a way that nobody foresaw. */
  public static ContainerCode readOrGiveUp(
      HolderPath path, ClassSource classes, Duration patience) {
    try {
      return read(path, classes, patience);
    } catch (RuntimeException | StackOverflowError | LinkageError beyondUs) {
      return ContainerCode.NOTHING;
    }
  }

  public static ContainerCode read(HolderPath path, ClassSource classes, Duration patience) {
    Program program = new Program(classes);
    Levels levels = Levels.around(program, path.links(), path.holder());
    if (levels.container().kind() != Levels.Kind.COLLECTION) {
      return ContainerCode.NOTHING;
    }
    Mentions mentions = new Mentions(program, patience);
    CodeReader reader = new CodeReader(program, mentions, levels);
    List<Limit> limits = new ArrayList<>(reader.limits());
    // A wrapper's own code says nothing of who forgets to remove, but it may have the bound.
    for (int link : levels.wrapped()) {
      if (!Program.isJdk(levels.type(link)) || !Program.isJdk(levels.type(link - 1))) {
        limits.addAll(new CodeReader(program, mentions, levels.inside(link)).limits());
      }
    }
    return new ContainerCode(
        reader.adds.stream().map(reader::operation).distinct().toList(),
        reader.removals.stream().map(reader::removal).toList(),
        limits,
        reader.waysInOneMethod(),
        reader.doubts,
        levels.firstOwnLink(),
        reader.tracer.isReplacedByCopies() ? -1 : levels.store());
  }

  private List<Limit> limits() {
    return new Limits(near, tracer, adding, removals).in(traces);
  }

  private Operation operation(Use use) {
    boolean isOnReceiver = use.isDirect() && !tracer.isReplacedByCopies();
    return new Operation(near.point(use.place(), isOnReceiver), use.role(), use.outcome());
  }

  private Removal removal(Use use) {
    Place place = use.origin();
    Set<Place> lookUps = use.role().empties() ? Set.of() : rules.lookUpsBefore(use, traces, adding);
    return new Removal(
        operation(use),
        tracer.uses().stream()
            .filter(each -> each.role() == Role.LOOK_UP && lookUps.contains(each.place()))
            .map(this::operation)
            .toList(),
        near.withCallers(List.of(place.method()), 1).stream()
            .limit(4)
            .flatMap(near::entryOf)
            .toList(),
        place.spot(),
        rules.entranceOf(place.method()),
        !near.callersOf(place.method()).isEmpty(),
        place.code().isOnlyAfterException(place.index()));
  }

  private List<Waypoint> waysInOneMethod() {
    List<Waypoint> ways = new ArrayList<>();
    Reach removing =
        new Reach(
            removals.stream()
                .filter(use -> use.role() == Role.REMOVE_KEY || use.role() == Role.REMOVE_NEXT)
                .map(Use::place)
                .toList(),
            Set.of());
    for (Use add : adds) {
      MethodCode code = add.place().code();
      BitSet ends = near.find(code, removing);
      ends.and(code.after(add.place().index()));
      // One that only undoes a failed add is not the way of the entries that leave.
      if (ends.stream().anyMatch(end -> !code.isOnlyAfterException(end))) {
        ways.addAll(Ways.through(code, add.place().index(), ends, 0));
      }
    }
    return ways;
  }
}
