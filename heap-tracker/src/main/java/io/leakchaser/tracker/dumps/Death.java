package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.hprof.ThreadStack;
import io.leakchaser.tracker.paths.FrameStrings;
import io.leakchaser.tracker.paths.Holding;
import io.leakchaser.tracker.report.Dump;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.StackFrame;
import io.leakchaser.tracker.report.Views;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells what ran out. HotSpot writes a dump only for the heap and for Metaspace, and before the
 * error has its message, so this goes by how full the heap was and by what the thread was doing.
 */
final class Death {
  /** Arrays that are just too large for G1's regions fill a heap that is not quite half in use. */
  private static final double LEAST_OF_A_FULL_HEAP = 0.4;

  /** What is assumed where the dump does not tell the maximum. */
  private static final long SMALLEST_USUAL_HEAP = 16 << 20;

  private static final int LONGEST_STACK = 256;

  /** The JDK's native methods that load and link classes. */
  private static final Pattern TAKES_METASPACE =
      Pattern.compile(
          "(java|jdk|sun)\\..*\\.(define\\w*Class|findBootstrapClass|forName|resolve"
              + "|ensureClassInitialized|getDeclared(Method|Constructor|Field)s)\\d?\\(Native Method\\)");

  private Death() {}

  /** Null if no error caused the dump. */
  static Dump.@Nullable OutOfMemory of(DumpCensus census, long usedBytes) {
    HeapDump dump = census.dump();
    ThreadStack thrower = dump.outOfMemory();
    if (thrower == null) {
      return null;
    }
    List<String> stack = thrower.frames();
    Long limit = DumpedJvm.heapLimit(dump);
    boolean hadRoom =
        dump.truncation() == null && usedBytes < LEAST_OF_A_FULL_HEAP * atLeast(limit);
    boolean wasLoading = !stack.isEmpty() && TAKES_METASPACE.matcher(stack.get(0)).matches();
    boolean metaspace = hadRoom ? wasLoading || hasMostlyCopies(dump) : limit == null && wasLoading;
    return new Dump.OutOfMemory(
        metaspace ? Finding.METASPACE : Finding.HEAP,
        hadRoom && !metaspace,
        limit,
        census.heap().fieldsOf(thrower.thread()).threadName(),
        StackFrame.fold(stack),
        ownCode(dump, stack),
        stack.subList(0, Math.min(stack.size(), LONGEST_STACK)));
  }

  private static long atLeast(@Nullable Long heapLimit) {
    return heapLimit == null ? SMALLEST_USUAL_HEAP : heapLimit;
  }

  /** Whether most of the classes were loaded again or generated. */
  private static boolean hasMostlyCopies(HeapDump dump) {
    return dump.classes().size()
        > 2 * dump.classes().stream().map(HeapClass::kind).distinct().count();
  }

  private static List<String> ownCode(HeapDump dump, List<String> stack) {
    Set<String> declarers =
        stack.stream()
            .filter(frame -> !FrameStrings.isJdk(frame))
            .map(frame -> frame.substring(0, frame.lastIndexOf('.', frame.indexOf('('))))
            .collect(Collectors.toSet());
    String program = DumpedJvm.origin(dump).program();
    return dump.classes().stream()
        .filter(type -> declarers.contains(type.name()))
        .filter(type -> isOwn(type.name(), DumpedJvm.sourceOf(dump, type), program))
        .map(type -> FrameStrings.vendor(type.name()))
        .distinct()
        .sorted()
        .toList();
  }

  /** Build tools, Spring Boot and web archives keep the application's classes in a folder. */
  private static boolean isOwn(String className, String source, @Nullable String program) {
    return source.matches("(?!.*\\.jar!?/$).*/|.*\\.java")
        || (program != null
            && (source.endsWith("/" + program)
                || FrameStrings.vendor(className).equals(FrameStrings.vendor(program))));
  }

  /** Of a heap that had room, a tenth of what is alive can be next to nothing. That is a note. */
  static Report excuseTheBlameless(Report report) {
    Dump.OutOfMemory death = report.dumps().get(0).outOfMemory();
    if (death == null || !(death.oversized() || death.isOfMetaspace())) {
      return report;
    }
    List<String> pins = new ArrayList<>(List.of(Holding.CLASSES));
    Stream.ofNullable(report.views())
        .flatMap(views -> views.loaders().stream())
        .filter(loaders -> loaders.now().count() > 1)
        .forEach(loaders -> addNames(loaders.pins(), pins));
    Predicate<Finding> isToBlame =
        finding ->
            10 * finding.bytes() >= atLeast(death.heapLimit())
                || (death.isOfMetaspace()
                    && finding.holders().stream()
                        .anyMatch(holder -> pins.stream().anyMatch(pin -> pin.contains(holder))));
    return report.withVerdicts(
        report.verdicts().stream()
            .map(
                one ->
                    one.reason() != null || isToBlame.test(one)
                        ? one
                        : one.toBuilder().reason("it is too small to explain the error").build())
            .toList());
  }

  private static void addNames(List<Views.Branch> branches, List<String> names) {
    for (Views.Branch branch : branches) {
      names.add(branch.name());
      addNames(branch.branches(), names);
    }
  }
}
