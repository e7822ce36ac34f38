package io.leakchaser.agent.options;

import static io.leakchaser.agent.options.OptionsTest.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OptionsPropertyTest {
  private final Random random = new Random(2011);

  @Test
  void optionsAsPeopleTypeThemEqualTheCleanForm() {
    for (int round = 0; round < 1_000; round++) {
      List<String> clean = new ArrayList<>();
      StringBuilder typed = new StringBuilder();
      List<String> properties = new ArrayList<>();
      for (Option option : Option.values()) {
        // The guard options are refused without native=guard.
        if (option != Option.NATIVE && random.nextBoolean()) {
          continue;
        }
        clean.add(option.example());
        String name = anyCase(option.label);
        String value = asTyped(option.example().substring(option.label.length() + 1));
        if (random.nextInt(4) == 0) {
          properties.addAll(List.of(anyCase("leakchaser.") + name, value));
        } else {
          typed
              .append(space())
              .append(name)
              .append(space())
              .append('=')
              .append(value)
              .append(any(",", ",,", ", ,"));
        }
      }

      assertThat(parse(typed.toString(), properties.toArray(String[]::new)))
          .as("%s %s", typed, properties)
          .isEqualTo(parse(String.join(",", clean)));
    }
  }

  @Test
  void aStrayLetterStillLeadsToTheOption() {
    for (int round = 0; round < 500; round++) {
      String label = Option.labels().get(random.nextInt(Option.values().length));
      String typo =
          new StringBuilder(label)
              .insert(random.nextInt(label.length()), (char) ('a' + random.nextInt(26)))
              .toString();

      assertThatThrownBy(() -> parse(typo + "=1"))
          .hasMessageEndingWith("did you mean '%s'?", label);
    }
  }

  @Test
  void anyTextIsParsedOrRefusedInOnePrintableLine() {
    for (int round = 0; round < 10_000; round++) {
      StringBuilder text =
          new StringBuilder(Option.labels().get(random.nextInt(Option.values().length)))
              .append('=');
      for (int i = random.nextInt(6); i > 0; i--) {
        text.append(
            any(
                "=",
                ",",
                ";",
                "\"",
                "'",
                " ",
                "\n",
                "\0",
                "\033[2J",
                "\\",
                "%p",
                "~",
                ".",
                "-",
                "1",
                "99999999999",
                "g",
                "s",
                "on",
                "report"));
      }
      try {
        parse(text.toString());
      } catch (OptionException e) {
        assertThat(e.getMessage()).matches("\\p{Print}+");
      }
    }
  }

  private String asTyped(String value) {
    String spelled =
        switch (value) {
          case "on" -> anyCase(any("on", "true", "yes"));
          case "off" -> anyCase(any("off", "false", "no"));
          default -> Character.isDigit(value.charAt(0)) ? anyCase(value) : value;
        };
    String quote = any("", "\"", "'");
    return space() + quote + spelled + quote + space();
  }

  private String anyCase(String word) {
    StringBuilder mixed = new StringBuilder();
    for (int i = 0; i < word.length(); i++) {
      char c = word.charAt(i);
      mixed.append(random.nextBoolean() ? Character.toUpperCase(c) : Character.toLowerCase(c));
    }
    return mixed.toString();
  }

  private String space() {
    return any("", "", " ", "\t", "\r\n");
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
