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

/** What was given for each option. The agent string wins, and within it the last value. */
final class Settings {
  private static final String PREFIX = "leakchaser.";

  private final Map<Option, List<Setting>> given = new EnumMap<>(Option.class);
  private final String home;

  Settings(String agentString, Properties system) {
    home = system.getProperty("user.home", "~");
    given.putAll(fromProperties(system));
    given.putAll(fromAgentString(agentString));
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
    return setting == null ? null : setting.asFolder(home);
  }

  List<Path> paths(Option option) {
    List<Path> paths = new ArrayList<>();
    for (String item : list(option)) {
      paths.add(new Setting(option, option.label, item).asFolder(home));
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

  private static Map<Option, List<Setting>> fromProperties(Properties system) {
    Map<Option, List<Setting>> settings = new EnumMap<>(Option.class);
    for (String key : new TreeSet<>(system.stringPropertyNames())) {
      if (key.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
        add("-Dleakchaser.", key.substring(PREFIX.length()), system.getProperty(key, ""), settings);
      }
    }
    return settings;
  }

  private static Map<Option, List<Setting>> fromAgentString(String agentString) {
    Map<Option, List<Setting>> settings = new EnumMap<>(Option.class);
    for (String part : Splitter.split(Splitter.unquote(agentString), ',')) {
      int equals = part.indexOf('=');
      if (equals >= 0) {
        add("", part.substring(0, equals), part.substring(equals + 1), settings);
      } else if (Option.named(part) != null || part.matches("[\\w-]+")) {
        add("", part, "", settings);
      } else {
        throw new OptionException(
            "'"
                + part
                + "' is not an option: expected name=value. Join the values of a list with ';', and give a value that has a comma as -Dleakchaser.name=value");
      }
    }
    return settings;
  }

  private static void add(
      String prefix, String name, String value, Map<Option, List<Setting>> settings) {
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
    List<Setting> earlier = new ArrayList<>(settings.getOrDefault(option, List.of()));
    earlier.add(new Setting(option, prefix.concat(option.label), Splitter.unquote(value)));
    settings.put(option, earlier);
  }
}
