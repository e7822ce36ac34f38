package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.report.Warning;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values of the option ignore, and which of them have matched. */
final class IgnoreList {
  private final List<String> values;
  private final Set<String> matched = new HashSet<>();

  IgnoreList(List<String> values) {
    this.values = values;
  }

  /** The value that names the id or one of the holders, if one does. */
  @Nullable String match(String id, Group.Place place) {
    for (String value : values) {
      if (value.equalsIgnoreCase(id)
          || isHolder(value, place.holder())
          || place.otherHolders().stream().anyMatch(other -> isHolder(value, other))) {
        matched.add(value);
        return value;
      }
    }
    return null;
  }

  List<Warning> unmatched() {
    return values.stream()
        .filter(value -> !matched.contains(value))
        .map(value -> new Warning("unmatched-ignore", "ignore=" + value + " has matched nothing."))
        .toList();
  }

  /** People also write Outer.Inner.field and Class#field. */
  private static boolean isHolder(String value, @Nullable String holder) {
    return holder != null && dotted(value).equals(dotted(holder));
  }

  private static String dotted(String name) {
    return name.replace("::", ".").replace('#', '.').replace('$', '.');
  }
}
