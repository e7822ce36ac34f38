package io.leakchaser.tracker.live;

import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Estimates what records take of the heap, with all that they alone keep. */
final class RecordSizes {
  private static final int LOOKS = 512;

  /** Without compressed references, as under ZGC, objects like these are half as large again. */
  private static final double WIDTH =
      System.getProperty("java.vm.compressedOopsMode") == null ? 1.5 : 1;

  /** With its place in the ledger. */
  private static final int RECORD = 94;

  private static final int OWNER = 48;
  private static final int ASSERTION = 48;
  private static final int ARRAY = 40;
  private static final int ARRAY_STEP = 52;
  private static final int STRING = 44;

  private RecordSizes() {}

  /** A record with nothing of its own but its transaction. */
  static double plain() {
    return WIDTH * (RECORD + OWNER);
  }

  static int ofText(String text) {
    return STRING + text.length();
  }

  /** Looks at some of them, from a random start. */
  static double total(List<Tracked> records, SplittableRandom random) {
    int stride = 1 + records.size() / LOOKS;
    double bytes = 0;
    for (int i = random.nextInt(stride); i < records.size(); i += stride) {
      bytes += of(records.get(i), i == 0 ? null : records.get(i - 1));
    }
    return bytes * stride;
  }

  /** A thread's records lie together, so what two of them share is mostly counted once. */
  @SuppressWarnings({"ReferenceEquality", "StringEquality"}) // Equal strings take room twice.
  private static double of(Tracked record, @Nullable Tracked neighbour) {
    int objects = RECORD;
    int text = record.frameBytes;
    if (record.owner() != null && (neighbour == null || neighbour.owner() != record.owner())) {
      objects += OWNER;
    }
    if (record.stack instanceof String[] frames) {
      // Most of the JVM's samples share their stack with others.
      objects += record.sampledByBytes ? frames.length : 16 + 4 * frames.length;
    }
    if (record instanceof GrowingArray array) {
      objects += ARRAY + ARRAY_STEP * array.steps().size();
    } else if (record instanceof Asserted assertion) {
      objects += ASSERTION;
      String message = assertion.message();
      if (message != null && !(neighbour instanceof Asserted other && other.message() == message)) {
        text += ofText(message);
      }
    }
    return WIDTH * objects + text;
  }
}
