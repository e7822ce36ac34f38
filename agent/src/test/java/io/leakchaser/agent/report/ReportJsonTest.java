package io.leakchaser.agent.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonParser;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportJsonTest {
  @Test
  void theStoredSampleIsWrittenBackWithOnlyAPoolAndASeverityAdded() {
    String completed =
        Samples.stored()
            .replace("\"kind\":", "\"pool\": \"heap\", \"severity\": \"steady\", \"kind\":");

    assertThat(JsonParser.parseString(ReportJson.write(Samples.report())))
        .isEqualTo(JsonParser.parseString(completed));
  }

  @Test
  void anyTextSurvivesTheRoundTrip() {
    Report report = Samples.filledWith("\"'\\</script>\n\033é");

    assertThat(ReportJson.read(ReportJson.write(report))).isEqualTo(report);
  }

  @Test
  void newFieldsAndKindsAndMissingOptionalFieldsAreTolerated() {
    Report report =
        ReportJson.read(
            """
        {"schema": 1, "status": "unheard-of", "host": {"cores": 2},
         "findings": [{"id": "1", "kind": "new", "class": "a.B", "count": null, "offset": 4}]}""");

    assertThat(report)
        .isEqualTo(
            Samples.reportOf(Report.Status.PARTIAL, Finding.builder("1", "new", "a.B").build()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      ``                                                  | the report is not a JSON object
      {"schema": 1,                                       | End of input
      {"schema": 1}                                       | the report has no 'status'
      {"schema": 2, "status": "complete"}                 | its schema is 2, and this version reads 1
      {"schema": 1, "status": "failed", "notes": 3}       | 'notes' is not a list
      {"schema": 1, "status": "failed", "findings": [{}]} | an item of 'findings' has no 'id'
      """)
  void whatIsNoReportIsRefusedWithTheCause(String text, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ReportJson.read(text))
        .withMessageStartingWith("not a LeakChaser report: " + cause);
  }

  @Test
  void aDamagedReportIsRefusedOrCanBeRendered() {
    String stored =
        ReportJson.write(
            Samples.report()
                .withProcess(Samples.process("heap"))
                .withGone(Samples.filledWith("a").findings().subList(0, 1)));
    List<MatchResult> values =
        Pattern.compile("\"[^\"]*\"|[\\d.]+|null|true|false|\\[]")
            .matcher(stored)
            .results()
            .toList();
    List<String> damage =
        List.of("null", "\"\"", "\"x\"", "-1", "1e30", "[]", "{}", "[null]", "[{}]", "true");
    Random random = new Random(2011);
    for (int round = 0; round < 400; round++) {
      MatchResult value = values.get(random.nextInt(values.size()));
      Report report;
      try {
        report =
            ReportJson.read(
                stored.substring(0, value.start())
                    + damage.get(random.nextInt(damage.size()))
                    + stored.substring(value.end()));
      } catch (IllegalArgumentException e) {
        assertThat(e).hasMessageStartingWith("not a LeakChaser report: ");
        continue;
      }
      assertThat(TextReport.render(report)).contains("LeakChaser: ");
      assertThat(HtmlReport.render(report)).contains("</html>");
    }
  }

  @Test
  void aRateThatIsNoNumberIsWrittenAsNull() {
    Finding.Rate rate = new Finding.Rate(Double.NaN, 1.0, Double.POSITIVE_INFINITY, 2);
    Finding finding = Finding.builder("1", "leak", "a.B").rate(rate).build();

    Report read =
        ReportJson.read(ReportJson.write(Samples.reportOf(Report.Status.COMPLETE, finding)));

    assertThat(read.findings().get(0).rate()).isEqualTo(new Finding.Rate(null, 1.0, 0, 2));
  }

  @Test
  void theTreeHasOnlyJdkTypesAndCarriesTheText() {
    Report report = Samples.report();
    Map<String, Object> tree = ReportJson.tree(report);
    Map<?, ?> leak = (Map<?, ?>) ((List<?>) tree.get("findings")).get(0);

    assertThat(tree)
        .containsEntry("status", "complete")
        .containsEntry("text", TextReport.render(report));
    assertThat(leak.get("count")).isEqualTo(19_950L);
    assertThat(leak.get("text")).isEqualTo(TextReport.render(report.findings().get(0)));
    assertThat(typesIn(tree)).allMatch(type -> type.getName().startsWith("java."));
  }

  private static List<Class<?>> typesIn(Object value) {
    List<Class<?>> types = new ArrayList<>();
    if (value != null) {
      types.add(value.getClass());
    }
    if (value instanceof Map<?, ?> map) {
      map.values().forEach(child -> types.addAll(typesIn(child)));
    } else if (value instanceof List<?> list) {
      list.forEach(child -> types.addAll(typesIn(child)));
    }
    return types;
  }

  @Test
  void aReportWithoutFindingsDoesNotPassForClean() {
    assertThatThrownBy(() -> ReportJson.read("{\"schema\": 1, \"status\": \"complete\"}"))
        .hasMessageEndingWith("the report has no 'findings'");
  }

  @Test
  void aSyntaxErrorGivesNoAdviceMeantForProgrammers() {
    assertThatThrownBy(() -> ReportJson.read("{} {}"))
        .hasMessageContaining("it is not valid JSON")
        .hasMessageNotContaining("setStrictness");
  }
}
