package io.leakchaser.agent.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leakchaser.tracker.report.Report;
import org.junit.jupiter.api.Test;

/** The death and the views in a stored report of a dump. */
class DumpReportTest {
  private static final String DEATH =
      """
      {"pool": "heap", "heapLimit": 2097152, "thread": "<b>", "ownCode": ["com.acme"], "frames": [
        {"at": "java.util.Arrays.copyOf(Arrays.java:1)"}, {"at": "org.json.Out.grow(Out.java:2)"},
        {"at": "org.json.Out.put(Out.java:3)"}, {"at": "org.json.Out.write(Out.java:4)"},
        {"at": "com.acme.Tree.print(Tree.java:5)", "folded": 2000},
        {"at": "org.web.Filter.run(Filter.java:6)"}, {"at": "java.lang.Thread.run(Thread.java:7)"}]}
      """;

  private static final String VIEWS =
      """
      {"tree": [{"name": "class a.<i>", "count": 1, "bytes": 1048576, "branches": [
         {"name": "byte[]", "field": "data", "count": 2000, "bytes": 1040000},
         {"name": "int[]", "count": 1, "bytes": 16}]}],
       "histogram": [{"class": "byte[]", "now": {"count": 2000, "bytes": 4096, "retainedBytes": 4096},
                      "earlier": {"count": 2001, "bytes": 1024, "retainedBytes": 4096}}]}
      """;

  private static Report stored(String death, String views) {
    return ReportJson.read(
        """
        {"schema": 1, "status": "complete", "findings": [], "views": %s, "dumps": [{"file": "a.hprof",
         "time": "2011-06-04T09:30:00Z", "liveObjects": 9, "liveBytes": 2000000, "outOfMemory": %s}]}
        """
            .formatted(views, death));
  }

  @Test
  void theTextHasTheDeathFirstAndTheViewsLast() {
    assertThat(TextReport.render(stored(DEATH, VIEWS)))
        .isEqualTo(
            """
            OutOfMemoryError in thread "<b>": the heap ran out
                java.util.Arrays.copyOf(Arrays.java:1)
                ... 2 frames
                org.json.Out.write(Out.java:4)
                com.acme.Tree.print(Tree.java:5)
                ... 2,000 frames that repeat those above
                ... 2 frames
              1.9 MB of the heap's 2 MB were in use. This code made the last allocation, and need not be what filled it.

            a.hprof, taken 2011-06-04 09:30:00 UTC: 1.9 MB live in 9 objects

            Dominator tree: below each line is what would be freed with it
                  objects     retained
                        1         1 MB  class a.<i>
                    2,000     1,016 KB    byte[] in .data

            Histogram: the later dump's classes, by how much their own size has changed
                  objects     own size     retained  +/- objects      +/- own +/- retained
                    2,000         4 KB         4 KB           -1        +3 KB            0  byte[]

            LeakChaser: no findings""");
  }

  @Test
  void thePageHasTheDeathAsItsHeadingAndNamesAsText() {
    assertThat(HtmlReport.render(stored(DEATH, VIEWS)))
        .contains("<h1>OutOfMemoryError in thread &quot;&lt;b&gt;&quot;: the heap ran out</h1>")
        .containsSubsequence("<details open>", "class a.&lt;i&gt;", "byte[] in .data", "int[]")
        .doesNotContain("<b>", "<i>");
  }

  @Test
  void theJsonHasTheDeathFirstAndOnlyTheViewsThatWereAskedFor() {
    Report report = stored(DEATH, VIEWS);
    String json = ReportJson.write(report);

    assertThat(json)
        .containsSubsequence("outOfMemory", "findings", "tree")
        .doesNotContain("loaders");
    assertThat(ReportJson.read(json)).isEqualTo(report);
  }

  @Test
  void theDeathInAnOlderReportNamesNoPool() {
    Report report = stored("{\"thread\": \"main\", \"stack\": [\"a.B.c(B.java:1)\"]}", "null");

    assertThat(TextReport.render(report))
        .startsWith("OutOfMemoryError in thread \"main\"\n    a.B.c(B.java:1)\n\na.hprof");
    assertThat(HtmlReport.render(report)).contains("a.B.c(B.java:1)").doesNotContain("all views");
  }

  @Test
  void aDamagedViewIsNamed() {
    assertThatThrownBy(() -> stored("null", "{\"tree\": [{\"name\": \"a\", \"branches\": [{}]}]}"))
        .hasMessageContaining("an item of 'branches' has no 'name'");
  }
}
