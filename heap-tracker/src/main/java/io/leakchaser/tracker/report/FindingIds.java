package io.leakchaser.tracker.report;

import java.nio.charset.StandardCharsets;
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
}
