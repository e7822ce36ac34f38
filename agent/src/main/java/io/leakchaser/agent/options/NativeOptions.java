package io.leakchaser.agent.options;

import java.nio.file.Path;
import java.util.List;

/**
 * The options for what lies beyond the heap.
 *
 * @param leaks whether off-heap blocks are tracked; guards imply it
 * @param zone the bytes on each side of a guarded block
 * @param every how many allocations pass between verifications of all guards; 0 for never
 * @param allStacks whether guards take stacks however fast the blocks come
 * @param quarantine how many freed bytes are held back
 */
public record NativeOptions(
    boolean leaks,
    boolean guard,
    int zone,
    long every,
    boolean allStacks,
    long quarantine,
    List<Path> models,
    List<Path> peers) {

  static NativeOptions of(Settings given) {
    String mode = given.choice(Option.NATIVE, List.of("off", "leaks", "guard"));
    NativeOptions options =
        new NativeOptions(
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
      if (!options.guard && given.has(option)) {
        throw new OptionException("option " + option.label + " needs native=guard");
      }
    }
    return options;
  }

  /** Whether the options given leave anything to do. */
  public boolean isOn() {
    return leaks || !models.isEmpty() || !peers.isEmpty();
  }
}
