package io.leakchaser.agent.options;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names of the options, each with a valid value to show in errors. */
enum Option {
  TRANSACTION("transaction", "com.acme.Api#handle"),
  SHARE("share", "com.acme.Plans#compile"),
  IGNORE("ignore", "com.acme.Cache.entries"),
  BASELINE("baseline", "leak-reports/report.json"),
  ENTRY_POINTS("entryPoints", "off"),
  SAMPLING("sampling", "off"),
  SAMPLER("sampler", "hooks"),
  STALENESS("staleness", "100"),
  STRICT("strict", "on"),
  MEMORY("memory", "32m"),
  PROCESS_LIMIT("processLimit", "2g"),
  AUTO("auto", "off"),
  INTERVAL("interval", "30s"),
  MAX_PAUSE("maxPause", "200ms"),
  EXIT_CHECK("exitCheck", "off"),
  TIMEOUT("timeout", "120s"),
  DUMP("dump", "off"),
  DUMP_DIR("dumpDir", "/var/tmp"),
  MAX_DUMP("maxDump", "8g"),
  REPORT("report", "leak-reports"),
  LOG("log", "json"),
  EXIT_CODE("exitCode", "1"),
  JMX("jmx", "on"),
  NATIVE("native", "guard"),
  GUARD_ZONE("guardZone", "256"),
  GUARD_EVERY("guardEvery", "1000"),
  GUARD_STACKS("guardStacks", "all"),
  QUARANTINE("quarantine", "16m"),
  MODELS("models", "target/models"),
  PEERS("peers", "target/peers"),
  DEBUG("debug", "on");

  final String label;
  private final String sample;

  Option(String label, String sample) {
    this.label = label;
    this.sample = sample;
  }

  /** Letter case, hyphens and underscores do not matter. */
  static @Nullable Option named(String name) {
    String letters = name.replace("-", "").replace("_", "");
    for (Option option : values()) {
      if (option.label.equalsIgnoreCase(letters)) {
        return option;
      }
    }
    return null;
  }

  static List<String> labels() {
    List<String> labels = new ArrayList<>();
    for (Option option : values()) {
      labels.add(option.label);
    }
    return labels;
  }

  /** The values of a list add up, where those of any other option replace each other. */
  boolean isList() {
    return this == TRANSACTION
        || this == SHARE
        || this == IGNORE
        || this == MODELS
        || this == PEERS;
  }

  String example() {
    return label + "=" + sample;
  }
}
