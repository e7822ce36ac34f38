package io.leakchaser.agent.options;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What was given for each option. Lists add up; otherwise the agent string's last value wins. */
final class Settings {
  private static final String PREFIX = "leakchaser.";

  private final Map<Option, List<Setting>> given = new EnumMap<>(Option.class);
  private final String home;

  Settings(String agentString, Properties system, List<String> jvmArguments) {
    home = system.getProperty("user.home", "~");
    for (String key : new TreeSet<>(system.stringPropertyNames())) {
      if (isOurs(key)) {
        addProperty(key, system.getProperty(key, ""), jvmArguments);
      }
    }
    addAgentString(agentString);
  }

  static boolean isOurs(String property) {
    return property.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  List<String> list(Option option) {
    Set<String> items = new LinkedHashSet<>();
    for (Setting setting : given.getOrDefault(option, List.of())) {
      items.addAll(setting.asList());
    }
    return List.copyOf(items);
  }

  boolean isOn(Option option, boolean otherwise) {
    Setting setting = last(option);
    return setting == null ? otherwise : setting.asSwitch();
  }

  long number(Option option, long least, long most, long otherwise) {
    Setting setting = last(option);
    return setting == null ? otherwise : setting.asNumber(least, most);
  }

  long bytes(Option option, long otherwise) {
    Setting setting = last(option);
    return setting == null ? otherwise : setting.asBytes();
  }

  Duration duration(Option option, boolean zeroAllowed, Duration otherwise) {
    Setting setting = last(option);
    return setting == null ? otherwise : setting.asDuration(zeroAllowed);
  }

  @Nullable Path folder(Option option) {
    Setting setting = last(option);
    return setting == null ? null : setting.asPath("a folder", home);
  }

  @Nullable Path file(Option option) {
    Setting setting = last(option);
    return setting == null ? null : setting.asPath("a file", home);
  }

  List<Path> paths(Option option) {
    List<Path> paths = new ArrayList<>();
    for (String item : list(option)) {
      paths.add(new Setting(option, option.label, item).asPath("a folder", home));
    }
    return List.copyOf(paths);
  }

  /** The first of the words is the default. */
  String choice(Option option, List<String> words) {
    Setting setting = last(option);
    return setting == null ? words.get(0) : setting.asOneOf(words);
  }

  boolean has(Option option) {
    return given.containsKey(option);
  }

  boolean goesBeyondHeap() {
    return !Collections.disjoint(given.keySet(), EnumSet.range(Option.NATIVE, Option.PEERS));
  }

  private @Nullable Setting last(Option option) {
    List<Setting> settings = given.get(option);
    return settings == null ? null : settings.get(settings.size() - 1);
  }

  /** Of a repeated -D, the JVM keeps only the last value. */
  private void addProperty(String key, String value, List<String> jvmArguments) {
    String name = key.substring(PREFIX.length());
    Option option = Option.named(name.strip());
    if (option != null && option.isList()) {
      String flag = "-D" + key + "=";
      for (String argument : jvmArguments) {
        if (argument.startsWith(flag) && !argument.substring(flag.length()).isBlank()) {
          add("-Dleakchaser.", name, argument.substring(flag.length()));
        }
      }
    }
    add("-Dleakchaser.", name, value);
  }

  private void addAgentString(String agentString) {
    for (String part : Splitter.split(Splitter.unquote(agentString), ',')) {
      int equals = part.indexOf('=');
      if (equals >= 0) {
        add("", part.substring(0, equals), part.substring(equals + 1));
      } else if (Option.named(part) != null || part.matches("[\\w-]+")) {
        add("", part, "");
      } else {
        throw new OptionException(
            "'"
                + part
                + "' is not an option: expected name=value. Join the values of a list with ';', and give a value that has a comma as -Dleakchaser.name=value");
      }
    }
  }

  private void add(String prefix, String name, String value) {
    Option option = Option.named(name.strip());
    if (option == null) {
      String nearest = Spelling.nearest(name.strip(), Option.labels());
      throw new OptionException(
          "unknown option '"
              + prefix
              + name.strip()
              + "'; did you mean '"
              + prefix
              + nearest
              + "'?");
    }
    List<Setting> earlier = new ArrayList<>(given.getOrDefault(option, List.of()));
    earlier.add(new Setting(option, prefix.concat(option.label), Splitter.unquote(value)));
    given.put(option, earlier);
  }
}
