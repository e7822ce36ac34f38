package io.leakchaser.agent.options;

import io.leakchaser.offheap.OffHeapOptions;
import java.util.List;

/** Reads the options for what lies beyond the heap. */
final class NativeOptions {
  private NativeOptions() {}

  static OffHeapOptions of(Settings given) {
    String mode = given.choice(Option.NATIVE, List.of("off", "leaks", "guard"));
    OffHeapOptions options =
        new OffHeapOptions(
            !mode.equals("off"),
            mode.equals("guard"),
            (int) given.number(Option.GUARD_ZONE, 1, 1 << 20, 64),
            given.number(Option.GUARD_EVERY, 0, Long.MAX_VALUE, 0),
            given.choice(Option.GUARD_STACKS, List.of("auto", "all")).equals("all"),
            given.bytes(Option.QUARANTINE, 1 << 20),
            given.paths(Option.MODELS),
            given.paths(Option.PEERS));
    for (Option option :
        List.of(Option.GUARD_ZONE, Option.GUARD_EVERY, Option.GUARD_STACKS, Option.QUARANTINE)) {
      if (!options.guard() && given.has(option)) {
        throw new OptionException("option " + option.label + " needs native=guard");
      }
    }
    return options;
  }
}
