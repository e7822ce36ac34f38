package io.leakchaser.agent.report;

import static io.leakchaser.agent.report.Samples.leakWith;
import static io.leakchaser.agent.report.Samples.reportOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.explain.Cause;
import io.leakchaser.tracker.paths.Step;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.report.Report.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextReportTest {
  @Test
  void aReportHasFindingsNotesWarningsAndASummary() {
    assertThat(TextReport.render(Samples.report()))
        .isEqualTo(
            """
        LEAK 3f9c1a7e  com.acme.Session piles up in com.acme.Audit.recent
          about 19,950 objects, 4.6 MB, 240 bytes for each com.acme.Api#handle; unused for 9,800 transactions
          held by     static com.acme.Audit.INSTANCE
                      `- com.acme.Audit.recent (ArrayList)   <- grows
                         `- com.acme.Session
          created at  com.acme.Api.login(Api.java:41)
                      com.acme.Api.handle(Api.java:27)
                      org.example.web.Router.route(Router.java:88)
                      java.lang.Thread.run(Thread.java:840)
          if intended wrap it in LeakChaser.share(), or add ignore=com.acme.Audit.recent

        ASSERTION b04d22c9  com.acme.Config is still alive in com.acme.Screen.last
          1 object, 72 bytes
          It should have died before a com.acme.Screen that is now dead.
          message     one screen at a time
          held by     thread "main" (Thread)
                      `- a local of com.acme.Main.main
                         `- com.acme.Screen.last (Config)   <- holder
          also by     com.acme.Screen.history
          asserted at com.acme.Screen.<init>(Screen.java:12)
          if intended remove the assertion, or add ignore=b04d22c9

        NOTE 71e0aa05  com.acme.Plan is kept in com.acme.Plans.cache (256 objects, 64 KB): it has levelled off

        LeakChaser: warning: share=com.acme.Plans#compiel never matched [unmatched-pattern]
        LeakChaser: 2 findings, 1 note, 1 warning (20,000 transactions)""");
  }

  @Test
  void aLeakWithNoSnapshotAndNoTransactionSaysWhatIsKnown() {
    Finding leak =
        leakWith(
            "holder",
            null,
            "path",
            null,
            "transaction",
            null,
            "stack",
            null,
            "usage",
            "in-use",
            "rate",
            new Finding.Rate(null, null, 10, 2048));

    assertThat(TextReport.render(leak))
        .isEqualTo(
            """
        LEAK 3f9c1a7e  com.acme.Session piles up
          about 19,950 objects, 4.6 MB, 2 KB an hour; still in use
          held by     unknown, as no snapshot could be taken
          if intended add ignore=3f9c1a7e""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      escape  | a.B    | 1 | a.C.d            | ESCAPE 3f9c1a7e  a.B outlives its transaction in a.C.d | a.C.d
      leak    | byte[] | 1 | a.C.d            | LEAK 3f9c1a7e  byte[] keeps growing in a.C.d           | a.C.d
      leak    | a.B    | 9 | java.lang.Thread | LEAK 3f9c1a7e  a.B piles up as running threads         | 3f9c1a7e
      unheard | a.B    | 9 | a.C.d            | UNHEARD 3f9c1a7e  a.B is kept in a.C.d                 | a.C.d
      """)
  void theHeadlineFitsTheKind(
      String kind, String type, int count, String holder, String headline, String ignore) {
    assertThat(
            TextReport.render(
                leakWith("kind", kind, "class", type, "count", count, "holder", holder)))
        .startsWith(headline + "\n")
        .endsWith("ignore=" + ignore);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      COMPLETE | LeakChaser: no findings
      PARTIAL  | LeakChaser: partial check, no findings in what could be checked
      FAILED   | LeakChaser: the check failed
      INACTIVE | LeakChaser: inactive, nothing was checked
      """)
  void anEmptyReportIsOneLineThatShowsItsStatus(Status status, String line) {
    assertThat(TextReport.render(reportOf(status))).isEqualTo(line);
  }

  @Test
  void aDeepStackKeepsTheEndsOfTheJdkAndTheTopOfTheRest() {
    List<String> stack = new ArrayList<>();
    IntStream.range(0, 5).forEach(i -> stack.add("java.base/java.util.A.m" + i + "()"));
    IntStream.range(0, 11).forEach(i -> stack.add("a.B.m" + i + "()"));

    assertThat(Frames.brief(stack))
        .hasSize(12)
        .startsWith(
            "java.base/java.util.A.m0()",
            "... 3 JDK frames",
            "java.base/java.util.A.m4()",
            "a.B.m0()")
        .endsWith("a.B.m7()", "... 3 more");
  }

  @Test
  void aLongPathKeepsItsEndsAndItsHolder() {
    List<Step> path =
        IntStream.range(0, 30)
            .mapToObj(i -> new Step("field", "a.B.f" + i, "a.B", i == 15, false))
            .toList();

    assertThat(PathText.lines(path))
        .map(line -> line.replaceFirst(" *`- ", ""))
        .containsExactly(
            "a.B.f0",
            "a.B.f1",
            "a.B.f2",
            "... 10 references",
            "a.B.f13",
            "a.B.f14",
            "a.B.f15   <- holder",
            "a.B.f16",
            "... 10 references",
            "a.B.f27",
            "a.B.f28",
            "a.B.f29 (B)");
  }

  @Test
  void manyNotesAreCutShort() {
    List<Finding> notes = Collections.nCopies(13, Samples.report().notes().get(0));

    assertThat(
            TextReport.render(
                new Report(1, Status.COMPLETE, List.of(), List.of(), notes, List.of())))
        .hasLineCount(13)
        .contains("... and 3 more notes")
        .endsWith("no findings, 13 notes");
  }

  @Test
  void controlCharactersStayText() {
    String text =
        TextReport.render(
            Samples.filledWith("a\r\n\033[2J" + (char) 0x9b + (char) 0x202e + (char) 0x2028));

    assertThat(text)
        .matches("[\\p{Print}\n]+")
        .hasLineCount((int) TextReport.render(Samples.filledWith("a")).lines().count())
        .contains("a\\r\\n\\u001b[2J\\u009b\\u202e\\u2028");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0       | 0 bytes
      0.0512  | 0.051 bytes
      1       | 1 byte
      1023    | 1,023 bytes
      1023.7  | 1 KB
      1048570 | 1 MB
      5e10    | 47 GB
      """)
  void sizesAreRoundedButNeverToNothing(double bytes, String words) {
    assertThat(Words.bytes(bytes)).isEqualTo(words);
  }

  @Test
  void theSeverityAndTheCauseComeBeforeThePath() {
    Cause cause =
        new Cause(
            Cause.NO_REMOVAL,
            "a.B.pay(B.java:45)",
            List.of("a.B.pay(B.java:45)"),
            List.of(),
            null,
            "nothing removes it");

    assertThat(
            TextReport.render(leakWith("cause", cause, "secondsUntilFull", 600))
                .lines()
                .skip(2)
                .limit(4))
        .containsExactly(
            "  At this pace the heap is full in about 10 minutes. Severity: urgent.",
            "  why         nothing removes it",
            "  added at    a.B.pay(B.java:45)",
            "  held by     static com.acme.Audit.INSTANCE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      direct      | 500 buffers, 2 MB of direct memory, 4 KB an hour | the direct memory is full
      malloc      | 500 blocks, 2 MB of native memory, 4 KB an hour  | the process's memory is full
      metaspace   | 500 objects, 2 MB of Metaspace, 4 KB an hour     | Metaspace is full
      threads     | 500 threads, 90 threads an hour                  | the process runs out of threads
      descriptors | 500 descriptors, 90 descriptors an hour          | the process runs out of descriptors
      """)
  void aFindingSpeaksOfItsOwnPool(String pool, String measures, String exhaustion) {
    Finding finding =
        Finding.builder("1", Finding.LEAK, "a.B")
            .pool(pool)
            .library("libz.so.1")
            .count(500)
            .bytes(2 << 20)
            .rate(new Finding.Rate(null, null, 90, 4096))
            .secondsUntilFull(10_800.0)
            .build();

    assertThat(TextReport.render(finding).lines())
        .containsExactly(
            "LEAK 1  a.B piles up",
            "  " + measures,
            "  At this pace " + exhaustion + " in about 3 hours. Severity: steady.",
            "  library     libz.so.1",
            "  if intended add ignore=1");
    assertThat(
            HtmlReport.render(reportOf(Status.COMPLETE, finding))
                .replaceFirst("(?s)<style>.*</style>", "")
                .replace("&#39;", "'"))
        .contains("until " + exhaustion, "libz.so.1", ">steady<")
        .doesNotContain("heap", "held by");
  }
}
