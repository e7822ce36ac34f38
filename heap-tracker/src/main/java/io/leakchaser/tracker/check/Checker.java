package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Answer;
import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.analysis.Populations;
import io.leakchaser.tracker.analysis.Question;
import io.leakchaser.tracker.live.Inspection;
import io.leakchaser.tracker.live.TestScope;
import io.leakchaser.tracker.live.Tracked;
import io.leakchaser.tracker.live.Tracker;
import io.leakchaser.tracker.live.TransactionType;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Warning;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs checks, one at a time. */
public final class Checker {
  private static final int MOST_EARLIER_CHECKS = 8;
  private static final int MOST_NOTES = 20;

  private final Tracker tracker;
  private final Heap heap;
  private final UseWatch useWatch;
  private final Rules rules;
  private final Supplier<List<Warning>> unmatchedPatterns;
  private final List<Populations> earlier = new ArrayList<>();
  private final Set<String> matchedIgnores = new HashSet<>();
  private volatile boolean checkedTwice;
  private long markers = System.nanoTime();

  public Checker(
      Tracker tracker,
      Heap heap,
      UseWatch useWatch,
      Rules rules,
      Supplier<List<Warning>> unmatchedPatterns) {
    this.unmatchedPatterns = unmatchedPatterns;
    this.tracker = tracker;
    this.heap = heap;
    this.useWatch = useWatch;
    this.rules = rules;
  }

  /** With a transaction's token as the scope, it judges only what is like that transaction. */
  public synchronized Report check(Trigger trigger, @Nullable Object scope) {
    Suspects suspects = new Suspects(tracker, tracker.ledger().all(), scope);
    return judge(suspects, confirm(suspects), trigger, scope);
  }

  /** Gives no report if the suspects that a collection leaves are not worth a snapshot. */
  synchronized @Nullable Report checkIf(Predicate<Suspects> worthSnapshot) {
    Suspects suspects = new Suspects(tracker, tracker.ledger().all(), null);
    boolean collected = confirm(suspects);
    return worthSnapshot.test(suspects)
        ? judge(suspects, collected, Trigger.AUTOMATIC, null)
        : null;
  }

  /** Staleness takes two checks to tell, whether or not anything piles up. */
  boolean needsCheckForStaleness() {
    return rules.strict() && !checkedTwice;
  }

  /** The report of a check that broke down. */
  public Report failed(Warning cause) {
    return report(Report.Status.FAILED, List.of(), List.of(cause));
  }

  private boolean confirm(Suspects suspects) {
    boolean collected = heap.collect();
    tracker.ledger().sweepAll();
    suspects.dropCleared();
    return collected;
  }

  private Report judge(
      Suspects suspects, boolean collected, Trigger trigger, @Nullable Object scope) {
    List<Warning> warnings = new ArrayList<>();
    boolean whole = scope == null;
    boolean lost =
        scope == null
            ? tracker.ledger().hasLostExactRecords()
            : new TestScope(tracker, scope).hasLostRecords();
    Report.Status status = lost ? Report.Status.PARTIAL : Report.Status.COMPLETE;
    List<Group> groups = List.of();
    boolean first = earlier.isEmpty();
    Inspection inspection = tracker.inspection();
    List<Finding> written = new ArrayList<>();
    if (inspection != null) {
      written.addAll(inspect(inspection, whole, warnings));
      status = inspection.isComplete() ? status : Report.Status.PARTIAL;
    }
    try {
      Answer answer = explain(suspects, trigger, whole);
      groups = answer.groups();
      if (whole) {
        remember(answer.populations());
      }
    } catch (Heap.NoSnapshot e) {
      warnings.add(e.asWarning());
      // What a cleaner's action holds goes only in a second collection.
      collected = collected && confirm(suspects);
      status = collected ? Report.Status.PARTIAL : Report.Status.FAILED;
      groups = collected ? Unexplained.groups(suspects, heap) : groups;
      if (!collected) {
        warnings.add(
            new Warning(
                "no-collection",
                "The JVM refused a whole-heap collection, so nothing could be checked."));
      }
    }
    written.addAll(write(groups, suspects, trigger, whole));
    if (rules.strict() && first && trigger == Trigger.EXIT && !groups.isEmpty()) {
      status = status == Report.Status.COMPLETE ? Report.Status.PARTIAL : status;
      warnings.add(
          new Warning(
              "not-watched",
              "strict=true needs two checks, since watching for use begins at the first, and this was the only one."));
    }
    if (whole) {
      warnOfIdentifiers(suspects, collected, warnings);
      warnings.addAll(unmatchedPatterns.get());
      rules.ignores().stream()
          .filter(ignore -> !matchedIgnores.contains(ignore))
          .forEach(
              ignore ->
                  warnings.add(
                      new Warning(
                          "unmatched-ignore", "ignore=" + ignore + " has matched nothing.")));
    }
    return report(status, written, warnings);
  }

  private List<Finding> inspect(Inspection inspection, boolean whole, List<Warning> warnings) {
    List<Finding> found = inspection.findings(whole);
    for (Finding finding : found) {
      rules.ignores().stream().filter(finding.id()::equalsIgnoreCase).forEach(matchedIgnores::add);
    }
    if (whole) {
      warnings.addAll(inspection.warnings());
    }
    return found;
  }

  private Answer explain(Suspects suspects, Trigger trigger, boolean whole) throws Heap.NoSnapshot {
    if (!needsSnapshot(suspects, trigger)) {
      return new Answer(List.of(), new Populations(suspects.now(), Map.of()));
    }
    long marker = ++markers;
    Question question =
        new Question(
            marker,
            suspects.now(),
            suspects.typeCounts(),
            heap.collectionClasses(),
            heap.layout(),
            whole ? List.copyOf(earlier) : List.of(),
            rules.strict());
    return heap.analyse(question, suspects.described(), suspects.marker(marker));
  }

  /** At exit, a handful of objects that no transaction made is not worth the delay. */
  private static boolean needsSnapshot(Suspects suspects, Trigger trigger) {
    List<Tracked> records = suspects.records();
    return trigger == Trigger.EXIT
        ? records.size() >= 12
            || records.stream().anyMatch(r -> r.owner() != null || r.getClass() != Tracked.class)
        : !records.isEmpty();
  }

  private List<Finding> write(
      List<Group> groups, Suspects suspects, Trigger trigger, boolean whole) {
    FindingWriter writer = new FindingWriter(suspects, trigger, rules, matchedIgnores);
    List<Finding> written = new ArrayList<>();
    List<Tracked> toWatch = new ArrayList<>();
    for (Group group : groups) {
      List<Tracked> members = group.members().stream().map(suspects.records()::get).toList();
      if (group.nature() == Group.Nature.UNFREED && members.stream().allMatch(Tracked::isCleared)) {
        // The snapshot caught them between their owner's letting go and the free.
        continue;
      }
      Finding finding = writer.write(group, useWatch.usage(members));
      written.add(finding);
      if (finding.reason() == null || rules.strict()) {
        toWatch.addAll(members);
      }
    }
    if (whole && trigger != Trigger.EXIT) {
      useWatch.watch(toWatch);
    }
    return written;
  }

  /** Keeps the first check and the latest ones. */
  private void remember(Populations populations) {
    earlier.add(populations);
    checkedTwice = earlier.size() >= 2;
    if (earlier.size() > MOST_EARLIER_CHECKS) {
      earlier.remove(1);
    }
  }

  private static void warnOfIdentifiers(
      Suspects suspects, boolean collected, List<Warning> warnings) {
    for (TransactionType type : suspects.types()) {
      if (collected && type.identifiersStayAlive()) {
        warnings.add(
            new Warning(
                "identifier-alive",
                "The identifiers of "
                    + type.name()
                    + " stay alive, so its deadlines never pass and its objects are judged only by growth."
                    + " Give it an identifier that dies with the work, or none."));
      }
    }
  }

  private Report report(Report.Status status, List<Finding> written, List<Warning> warnings) {
    List<Finding> ranked =
        written.stream().sorted(Comparator.comparing(finding -> -finding.bytes())).toList();
    return new Report(
        Report.SCHEMA,
        status,
        tracker.regions().types().stream()
            .map(
                type ->
                    new Report.TransactionCount(
                        type.name(), type.isCheck() ? "CHECK" : "INFER", type.count()))
            .toList(),
        ranked.stream().filter(finding -> finding.reason() == null).toList(),
        ranked.stream().filter(finding -> finding.reason() != null).limit(2 * MOST_NOTES).toList(),
        Stream.concat(tracker.warnings().all().stream(), warnings.stream()).toList());
  }
}
