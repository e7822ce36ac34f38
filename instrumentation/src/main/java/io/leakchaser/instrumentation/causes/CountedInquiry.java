package io.leakchaser.instrumentation.causes;

import static java.util.Comparator.comparing;

import io.leakchaser.instrumentation.causes.counters.Counts;
import io.leakchaser.instrumentation.causes.counters.Observation;
import io.leakchaser.instrumentation.causes.counters.Probes;
import io.leakchaser.instrumentation.causes.program.LoadedClasses;
import io.leakchaser.instrumentation.causes.program.Program;
import io.leakchaser.instrumentation.causes.reading.CodeReader;
import io.leakchaser.instrumentation.causes.reading.ContainerCode;
import io.leakchaser.instrumentation.causes.reading.Countable.Operation;
import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint;
import io.leakchaser.instrumentation.causes.reading.Meeting;
import io.leakchaser.instrumentation.causes.reading.Meeting.Stack;
import io.leakchaser.tracker.code.CodeBound;
import io.leakchaser.tracker.code.CodeBound.Proof;
import io.leakchaser.tracker.code.Diagnosis;
import io.leakchaser.tracker.code.Inquiry;
import io.leakchaser.tracker.code.LivePath;
import io.leakchaser.tracker.explain.Cause;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes one holder from the reading of its code, through counting, to its cause. */
final class CountedInquiry implements Inquiry {
  /** Long enough for calls that were under way to be few among those that were counted. */
  private static final Duration SHORTEST = Duration.ofSeconds(5);

  /** That something does not run takes longer to see. */
  private static final Duration FOR_ABSENCE = Duration.ofSeconds(30);

  private static final Duration LONGEST = Duration.ofSeconds(55);

  /** Sweeps commonly run every one to five minutes. */
  private static final Duration FOR_A_SWEEP = Duration.ofSeconds(310);

  private static final int ENOUGH_ENTRIES = 20;
  private static final int MOST_STACKS = 6;

  private final LivePath path;
  private final Instrumentation instrumentation;
  private final Supplier<Stream<Class<?>>> allClasses;
  private final LongSupplier nanoTime;
  private final ContainerCode reading;

  private @Nullable Probes wanted;
  private @Nullable Probes inserted;
  private @Nullable Counts counts;
  private long countingSince;
  private @Nullable Observation seen;
  private @Nullable Meeting meeting;

  CountedInquiry(
      LivePath path,
      Instrumentation instrumentation,
      Supplier<Stream<Class<?>>> allClasses,
      LongSupplier nanoTime,
      Duration patience) {
    this.path = path;
    this.instrumentation = instrumentation;
    this.allClasses = allClasses;
    this.nanoTime = nanoTime;
    LoadedClasses classes = loadedClasses();
    reading =
        classes == null ? ContainerCode.NOTHING : CodeReader.readOrGiveUp(path, classes, patience);
    if (classes != null && hasOpenQuestion()) {
      wanted = plan(classes, reading.ways());
    }
  }

  private boolean hasOpenQuestion() {
    boolean isTold =
        reading.adds().size() == 1
            && CauseRules.fromCode(reading).pattern().equals(Cause.NO_REMOVAL);
    return BoundRules.best(reading, path, null) != null || !(isTold || reading.adds().isEmpty());
  }

  private @Nullable LoadedClasses loadedClasses() {
    Class<?> declarer = path.declarer();
    return declarer == null ? null : new LoadedClasses(allClasses.get(), declarer);
  }

  private @Nullable Probes plan(LoadedClasses classes, List<Waypoint> way) {
    Class<?> declarer = path.declarer();
    Probes probes =
        declarer == null
            ? null
            : new Probes(instrumentation, allClasses, classes, declarer, reading.counters(way));
    return probes != null && probes.classCount() > 0 ? probes : null;
  }

  @Override
  public Diagnosis diagnosis() {
    Cause cause =
        seen == null
            ? CauseRules.fromCode(reading)
            : CauseRules.fromCounts(reading, seen, meeting == null ? null : meeting.order());
    return new Diagnosis(cause, BoundRules.best(reading, path, seen));
  }

  @Override
  public int classesToProbe() {
    return wanted == null ? 0 : wanted.classCountWith(inserted);
  }

  @Override
  public void probe() {
    Probes probes = wanted;
    if (probes == null) {
      return;
    }
    stopCounting();
    List<Object> subjects =
        IntStream.range(reading.firstOwnLink(), path.links().size())
            .boxed()
            .flatMap(link -> Stream.ofNullable(path.target(link)))
            .toList();
    Counts fresh =
        new Counts(
            probes.counters(),
            subjects,
            reading.storeLink() < 0 ? null : path.target(reading.storeLink()));
    inserted = probes.insert(fresh.first, inserted) ? probes : null;
    if (inserted != null) {
      fresh.start(path::entries);
      counts = fresh;
      countingSince = meeting == null ? nanoTime.getAsLong() : countingSince;
    }
  }

  @Override
  public boolean poll() {
    if (counts == null || inserted == null) {
      return wanted == null;
    }
    Observation now = counts.observe(path::entries, inserted.unplaced());
    if (now == null) {
      return true;
    }
    // What an earlier round saw stands until this one has seen enough.
    seen =
        seen == null || now.growth() >= Math.min(seen.growth(), CauseRules.FEWEST_ENTRIES)
            ? now
            : seen;
    if (meeting == null && now.growth() >= CauseRules.FEWEST_ENTRIES) {
      meet(now);
    }
    return hasTold(now, Duration.ofNanos(nanoTime.getAsLong() - countingSince));
  }

  /** Finds where adding and removing meet, and asks for counters on the way between them. */
  private void meet(Observation now) {
    List<Stack> adds = stacks(reading.adds().stream(), now);
    List<Operation> removing =
        reading.removals().stream()
            .map(ContainerCode.Removal::operation)
            .filter(each -> now.of(each).entries() > 0)
            .toList();
    List<Stack> removals =
        stacks(removing.isEmpty() ? reading.removalsAndLookUps() : removing.stream(), now);
    LoadedClasses classes = adds.isEmpty() || removals.isEmpty() ? null : loadedClasses();
    if (classes == null) {
      return;
    }
    Program program = new Program(classes);
    Meeting best =
        adds.stream()
            .flatMap(add -> removals.stream().map(removal -> Meeting.of(program, add, removal)))
            .max(comparing(Meeting::order))
            .orElseThrow();
    meeting = best;
    boolean isCovered =
        best.way().isEmpty()
            || reading.ways().stream()
                .anyMatch(each -> each.spot().equals(best.way().get(0).spot()));
    if (!removing.isEmpty() && !isCovered && diagnosis().cause().pattern().equals(Cause.UNKNOWN)) {
      wanted = plan(classes, best.way());
    }
  }

  /** The busiest first. */
  private static List<Stack> stacks(Stream<Operation> operations, Observation now) {
    return operations
        .map(now::of)
        .sorted(comparing(count -> -count.entries() - count.misses()))
        .flatMap(count -> count.stacks().stream())
        .limit(MOST_STACKS)
        .toList();
  }

  private boolean hasTold(Observation now, Duration spent) {
    Diagnosis diagnosis = diagnosis();
    CodeBound bound = diagnosis.bound();
    boolean isSure = now.growth() >= ENOUGH_ENTRIES && spent.compareTo(SHORTEST) >= 0;
    if (bound != null && bound.proof() == Proof.SEEN) {
      return isSure || spent.compareTo(LONGEST) >= 0;
    } else if (reading.limits().stream()
        .anyMatch(
            limit ->
                limit.sweeps()
                    && !limit.comparison().mayBeRunning()
                    && limit.boundAt(path, Proof.NONE) != null)) {
      return spent.compareTo(FOR_A_SWEEP) >= 0;
    }
    return spent.compareTo(LONGEST) >= 0
        || switch (diagnosis.cause().pattern()) {
          case Cause.UNKNOWN -> false;
          case Cause.REMOVAL_NOT_RUN -> spent.compareTo(FOR_ABSENCE) >= 0;
          default -> isSure;
        };
  }

  @Override
  public int classesToRestore() {
    return inserted == null ? 0 : inserted.classCount();
  }

  @Override
  public void close() {
    stopCounting();
    if (inserted != null) {
      inserted.remove();
      inserted = null;
    }
  }

  private void stopCounting() {
    if (counts != null) {
      counts.setOpen(false);
    }
    counts = null;
    wanted = null;
  }
}
