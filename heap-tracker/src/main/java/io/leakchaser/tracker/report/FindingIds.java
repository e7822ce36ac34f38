package io.leakchaser.tracker.report;

import io.leakchaser.tracker.census.Census;
import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.explain.Sighting;
import io.leakchaser.tracker.offheap.Origins;
import io.leakchaser.tracker.paths.FrameStrings;
import io.leakchaser.tracker.track.Asserted;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;

/** Ids that are the same for the same bug in every run, from the agent or from a heap dump. */
public final class FindingIds {
  private FindingIds() {}

  /** Most findings are told apart by their kind and their holder, given in that order. */
  public static String of(List<String> parts) {
    CRC32 hash = new CRC32();
    hash.update(String.join("\n", parts).getBytes(StandardCharsets.UTF_8));
    return HexFormat.of().toHexDigits((int) hash.getValue());
  }

  /** An accumulation has the id of the leak that it may be, so that one ignore covers both. */
  public static String of(Sighting sighting) {
    Pile pile = sighting.pile();
    String holder = pile.place().holder();
    String kind =
        switch (sighting.claim()) {
          case GROWTH, SIZE -> Finding.LEAK;
          case ESCAPE -> Finding.ESCAPE;
          case ASSERTION -> Finding.ASSERTION;
        };
    List<String> stack = sighting.stack();
    List<String> parts = new ArrayList<>(List.of(kind, String.valueOf(holder)));
    if (pile.nature() == Pile.Nature.UNFREED) {
      parts = new ArrayList<>(List.of(Finding.NATIVE_LEAK, Origins.of(stack)));
      Sighting.Taken taken = sighting.taken();
      // One method may lose both memory and descriptors.
      if (taken != null && !taken.pool().equals(Finding.MALLOC)) {
        parts.add(taken.pool());
      }
    } else if (holder == null) {
      parts.add(pile.className());
      parts.add(
          sighting.assertion() != null || stack.isEmpty()
              ? ""
              : FrameStrings.origin(stack.subList(0, 1)));
    }
    Asserted assertion = sighting.assertion();
    if (assertion != null) {
      parts.add(assertion.form() + " " + pile.className() + " " + FrameStrings.origin(stack));
    } else if (pile.nature() == Pile.Nature.THREADS) {
      parts.add(stack.isEmpty() ? Census.kindOf(pile.key()) : FrameStrings.origin(stack));
    }
    return of(parts);
  }
}
