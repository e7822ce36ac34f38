package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.live.Asserted;
import io.leakchaser.tracker.live.Owner;
import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.live.TransactionType;
import io.leakchaser.tracker.offheap.Origins;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.FindingIds;
import io.leakchaser.tracker.verdict.Moment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Completes a group with what only this JVM knows: stacks, transactions, usage and options. */
final class FindingWriter {
  /** Without a transaction to count by, anything smaller may be a program that is starting up. */
  private static final int FEWEST_BY_THE_CLOCK = 256;

  private static final int LEAST_BYTES_BY_THE_CLOCK = 256 * 1024;

  private final Suspects suspects;
  private final Trigger trigger;
  private final Rules rules;
  private final Set<String> matchedIgnores;

  FindingWriter(Suspects suspects, Trigger trigger, Rules rules, Set<String> matchedIgnores) {
    this.suspects = suspects;
    this.trigger = trigger;
    this.rules = rules;
    this.matchedIgnores = matchedIgnores;
  }

  Finding write(Group group, UseWatch.Usage usage) {
    List<Tracked> examples = group.examples().stream().map(suspects.records()::get).toList();
    Tracked example = bestExample(examples, group);
    TransactionType type = transaction(examples);
    String id = id(group, example);
    return new Finding(
        id,
        group.offHeap() == null ? group.kind() : Finding.NATIVE_LEAK,
        group.className(),
        group.count(),
        group.bytes(),
        group.estimated(),
        usage.name(),
        usage.staleness(),
        type == null ? null : type.name(),
        group.holder(),
        group.otherHolders(),
        suspects.stackOf(example),
        group.path(),
        rate(group, type),
        growth(group),
        example instanceof Asserted assertion ? assertion.message() : null,
        Explanations.of(group, example),
        reason(group, id, usage),
        group.offHeap(),
        null,
        null);
  }

  /** A member's stack, the commonest. Its site alone will do if that is the application's line. */
  private static Tracked bestExample(List<Tracked> examples, Group group) {
    List<Tracked> members = examples.subList(0, Math.min(examples.size(), group.members().size()));
    Predicate<Tracked> named =
        record -> record.site().asStack().stream().anyMatch(frame -> !Frames.isJdk(frame));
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
    String holder = group.holder();
    List<String> parts = new ArrayList<>(List.of(group.kind(), String.valueOf(holder)));
    if (group.nature() == Group.Nature.UNFREED) {
      parts = new ArrayList<>(List.of(Finding.NATIVE_LEAK, Origins.of(example.stack())));
    } else if (holder == null) {
      parts.add(group.className());
      parts.add(Frames.origin(example.site().asStack()));
    }
    if (example instanceof Asserted assertion) {
      parts.add(assertion.form() + " " + group.className() + " " + Frames.origin(example.stack()));
    } else if (group.nature() == Group.Nature.THREADS) {
      parts.add(Frames.origin(example.stack()));
    }
    return FindingIds.of(parts);
  }

  private Finding.@Nullable Rate rate(Group group, @Nullable TransactionType type) {
    Moment since = group.since();
    if (since == null) {
      return null;
    }
    Moment now = suspects.now();
    double hours = Math.max(0.001, now.seconds() - since.seconds()) / 3600;
    long transactions = now.transactions() - since.transactions();
    if (type != null) {
      transactions = Math.min(transactions, suspects.countOf(type));
    }
    return new Finding.Rate(
        transactions > 0 ? (double) group.count() / transactions : null,
        transactions > 0 ? (double) group.bytes() / transactions : null,
        group.count() / hours,
        group.bytes() / hours);
  }

  private List<Finding.Point> growth(Group group) {
    boolean counted = suspects.now().transactions() > 0;
    return group.births().stream()
        .map(
            b ->
                new Finding.Point(
                    counted ? b.by().transactions() : (long) (b.by().seconds() * 1000), b.count()))
        .toList();
  }

  /** Null for a finding. */
  private @Nullable String reason(Group group, String id, UseWatch.Usage usage) {
    for (String ignore : rules.ignores()) {
      if (ignore.equalsIgnoreCase(id)
          || isHolder(ignore, group.holder())
          || group.otherHolders().stream().anyMatch(other -> isHolder(ignore, other))) {
        matchedIgnores.add(ignore);
        return "excused by ignore=" + ignore;
      }
    }
    boolean leak = group.kind().equals(Finding.LEAK);
    boolean byTheClock = suspects.now().transactions() == 0;
    boolean putOff =
        trigger == Trigger.AUTOMATIC || (trigger == Trigger.EXIT && !leak) || (leak && byTheClock);
    if (group.heldByMethod() && putOff && group.excuse() == null) {
      return "only a running method holds them, and it may yet return";
    }
    if (leak && rules.strict() && group.nature() != Group.Nature.UNFREED) {
      return switch (usage.name()) {
        case Finding.STALE -> null;
        case Finding.IN_USE -> "they are in use, and strict=true reports only what is stale";
        default ->
            "strict=true reports only what is stale, and their use has not been watched for long enough, or cannot be";
      };
    }
    Group.Slots slots = group.slots();
    Object nearby = suspects.records().get(group.examples().get(0)).get();
    if (slots != null && FinalFields.isFinal(slots.className(), slots.field(), nearby)) {
      return "they fill a fixed table of " + slots.length() + " slots, which bounds them";
    }
    boolean small = group.count() < FEWEST_BY_THE_CLOCK && group.bytes() < LEAST_BYTES_BY_THE_CLOCK;
    if (leak
        && byTheClock
        && small
        && group.excuse() == null
        && group.nature() != Group.Nature.THREADS) {
      return "they are too few to be told from start-up in a program with no transaction";
    }
    return group.excuse();
  }

  /** People also write Outer.Inner.field and Class#field. */
  private static boolean isHolder(String ignore, @Nullable String holder) {
    return holder != null && dotted(ignore).equals(dotted(holder));
  }

  private static String dotted(String name) {
    return name.replace("::", ".").replace('#', '.').replace('$', '.');
  }
}
