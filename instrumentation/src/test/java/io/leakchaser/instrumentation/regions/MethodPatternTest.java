package io.leakchaser.instrumentation.regions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MethodPatternTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "com.acme.Api#handle",
        "com.acme.Api.handle",
        "com.acme.Api::handle",
        "com.acme.Api#handle()",
        " com.acme. Api # handle ( ) \r\n"
      })
  void everySpellingGivesTheSamePattern(String text) {
    assertThat(MethodPattern.parse(text)).hasToString("com.acme.Api#handle");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "handle | both a class and a method",
        "com.acme.Api | a class but no method",
        "com.acme.Api# | method name is missing",
        "com..Api#handle | class name is missing",
        "com.acme.Api#handle(String) | leave out the parameters",
        "com.acme.Api#<init> | cannot contain '<'",
        "com.acme.Api#a#b | cannot contain '#'"
      })
  void aBadPatternIsRefusedWithItsCause(String text, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MethodPattern.parse(text))
        .withMessageContaining(text)
        .withMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "a.Outer.Inner#m, a/Outer$Inner, true",
    "a.Outer$Inner#m, a/Outer$Inner, true",
    "a.Outer#m, a/Outer$Inner, false",
    "a.*Api#m, a/b/ApiApi, true",
    "a.*Api#m, a/Apis, false",
    "a.Api*#m, a/Api, true",
    "Api#m, a/Api, false"
  })
  void classNamesMatchWhole(String pattern, String name, boolean expected) {
    assertThat(MethodPattern.parse(pattern).matchesClass(name)).isEqualTo(expected);
  }
}
