package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.analysis.Question;
import io.leakchaser.tracker.live.TestScope;
import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.report.Warning;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.walk.Pace;
import io.leakchaser.tracker.watch.Sighting;
import io.leakchaser.tracker.watch.Watch;
import io.leakchaser.tracker.watch.Watches;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of the heap: the holders that are watched, and the violations of the last
 * snapshot. The whole program has one survey for the run, and each leak test one of its own.
 */
final class Survey {
  private static final int MOST_EARLIER_LOOKS = 8;

  final Watches watches;
  private final Tracker tracker;
  private final Heap heap;
  private final CheckOptions options;

  private final List<Moment> looks = new ArrayList<>();
  private int looksDropped;
  private Look growth = Look.NOTHING;
  private Look exact = Look.NOTHING;

  Survey(Tracker tracker, Heap heap, CheckOptions options) {
    this.tracker = tracker;
    this.heap = heap;
    this.options = options;

    watches = new Watches(tracker.clock(), Math.min(1, options.patience() / 20));
  }

  Suspects suspects() {
    return suspects(null);
  }

  Suspects suspects(@Nullable TestScope scope) {
    return new Suspects(tracker, scope, options.strict());
  }

  Question question(Question.Subject subject, Suspects suspects) {
    return new Question(
        subject,
        suspects.progress(List.copyOf(looks)),
        heap.collectionClasses(),
        heap.live().layout(),
        watches.risingKeys(),
        watches.reportedKeys(),
        tracker.clock().clearings(),
        options.strict());
  }

  void sawGrowth(Look look, Moment at, Pace pace) {
    watches.see(
        look.sightings().stream().filter(seen -> seen.group().isGrowth()).toList(),
        look.complete(),
        pace);
    growth = withoutSightings(look);
    looks.add(at);
    if (looks.size() > MOST_EARLIER_LOOKS) {
      // Thins the older looks, so that a slow leak still has a long enough stretch to show in.
      looks.remove(
          Math.max(0, MOST_EARLIER_LOOKS - 2 - Integer.numberOfTrailingZeros(++looksDropped)));
    }
  }

  private static Look withoutSightings(Look look) {
    return new Look(
        List.of(), look.complete(), look.liveBytes(), look.immortalIdentifiers(), look.gaps());
  }

  void sawViolations(Look look) {
    exact = look;
  }

  int lookCount() {
    return looks.size();
  }

  /** One bug is one finding, so a holder with a violation is not also judged by its growth. */
  List<Watch> toJudge(boolean snapshotIsFresh) {
    List<Watch> all = new ArrayList<>();
    Set<String> violating = new HashSet<>();
    for (Sighting seen : exact.sightings()) {
      Group group = seen.group();
      if (!group.isGrowth()
          && (snapshotIsFresh
              || seen.members().isEmpty()
              || !seen.members().stream().allMatch(Tracked::isCleared))) {
        all.add(new Watch(seen, tracker.clock(), Pace.full()));
        if (group.place().holder() != null && group.nature() != Group.Nature.JDK_CACHE) {
          violating.add(group.place().holder());
          violating.addAll(group.place().otherHolders());
        }
      }
    }
    watches.all().stream()
        .filter(watch -> !violating.contains(watch.sighting().group().place().holder()))
        .forEach(all::add);
    return all;
  }

  List<Warning> gaps() {
    return Stream.concat(growth.gaps().stream(), exact.gaps().stream()).distinct().toList();
  }

  List<Warning> identifierWarnings() {
    return Stream.concat(
            growth.immortalIdentifiers().stream(), exact.immortalIdentifiers().stream())
        .distinct()
        .map(
            type ->
                new Warning(
                    "identifier-alive",
                    "The identifiers of "
                        + type.name()
                        + " stay alive, so its deadlines never pass and its objects are judged only by growth."
                        + " Give it an identifier that dies with the work, or none."))
        .toList();
  }
}
