package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.live.Asserted;
import io.leakchaser.tracker.live.Owner;
import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.live.TransactionType;
import io.leakchaser.tracker.offheap.Origins;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.FindingIds;
import io.leakchaser.tracker.walk.Gauge;
import io.leakchaser.tracker.watch.Sighting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Completes a group with what only this JVM knows: stacks, transactions and assertions. */
final class Sightings {
  private Sightings() {}

  static Sighting of(Group group, Suspects suspects, @Nullable Gauge gauge) {
    List<Tracked> examples = group.examples().stream().map(suspects.records()::get).toList();
    Tracked example = bestExample(examples, group);
    return new Sighting(
        group,
        suspects.now(),
        id(group, example),
        suspects.stackOf(example),
        transaction(examples),
        example instanceof Asserted assertion ? assertion.message() : null,
        Explanations.of(group, example),
        group.members().stream().map(suspects.records()::get).toList(),
        gauge);
  }

  /** A member's stack, the commonest. Its site alone will do if that is the application's line. */
  private static Tracked bestExample(List<Tracked> examples, Group group) {
    List<Tracked> members = examples.subList(0, Math.min(examples.size(), group.members().size()));
    Predicate<Tracked> named =
        record -> record.site().asStack().stream().anyMatch(frame -> !FrameStrings.isJdk(frame));
    return commonest(members, Tracked::hasOwnStack)
        .or(() -> commonest(members, named))
        .or(() -> commonest(examples, Tracked::hasOwnStack))
        .or(() -> commonest(examples, named))
        .orElse(examples.get(0));
  }

  private static Optional<Tracked> commonest(List<Tracked> records, Predicate<Tracked> wanted) {
    return records.stream()
        .filter(wanted)
        .collect(Collectors.groupingBy(Tracked::stack, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .max(Comparator.comparingInt(List::size))
        .map(alike -> alike.get(0));
  }

  private static @Nullable TransactionType transaction(List<Tracked> examples) {
    Map<TransactionType, Integer> counts = new LinkedHashMap<>();
    for (Tracked example : examples) {
      Owner owner = example.owner();
      if (owner != null) {
        counts.merge(owner.type(), 1, Integer::sum);
      }
    }
    return counts.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  private static String id(Group group, Tracked example) {
    String holder = group.place().holder();
    List<String> parts = new ArrayList<>(List.of(group.kind(), String.valueOf(holder)));
    if (group.nature() == Group.Nature.UNFREED) {
      parts = new ArrayList<>(List.of(Finding.NATIVE_LEAK, Origins.of(example.stack())));
    } else if (holder == null) {
      parts.add(group.className());
      parts.add(FrameStrings.origin(example.site().asStack()));
    }
    if (example instanceof Asserted assertion) {
      parts.add(
          assertion.form() + " " + group.className() + " " + FrameStrings.origin(example.stack()));
    } else if (group.nature() == Group.Nature.THREADS) {
      parts.add(FrameStrings.origin(example.stack()));
    }

    return FindingIds.of(parts);
  }
}
