package io.leakchaser.tracker.track;

/**
 * Divides the limit that the option {@code memory} sets. An eighth is for stacks that are not yet
 * text, and another eighth for the agent's fixed parts and a check. Sites may take a quarter, and
 * transactions' names an eighth. Records get the rest, less a twentieth for those that hooks add
 * before the ledger can make room.
 */
final class MemoryBudget {
  private static final int LEAST_RECORD_BYTES = 80;

  /** With its stack frame. */
  private static final int SITE_BYTES = 180;

  private static final int TYPE_BYTES = 400;
  private static final int UNREAD_STACK_BYTES = 1_500;

  private final long bytes;

  // Not synchronised: a lost update misjudges the room by one site.
  private int sitesMade;
  private int typesMade;
  private int records;

  MemoryBudget(long bytes) {
    this.bytes = bytes;
    setUsage(0, 0);
  }

  int sites() {
    return (int) Math.min(1 << 20, bytes / 4 / SITE_BYTES);
  }

  int unreadStacks() {
    return (int) Math.min(1 << 16, bytes / 8 / UNREAD_STACK_BYTES);
  }

  int records() {
    return records;
  }

  /** The number of records at which the ledger starts to make room. Hooks may still add more. */
  int crowded() {
    return records / 4 * 3;
  }

  void siteMade() {
    sitesMade++;
  }

  void typeMade() {
    typesMade++;
  }

  boolean hasRoomForType() {
    return typesMade < bytes / 8 / TYPE_BYTES;
  }

  /** Sets the number of records, given how many there are and what those take. */
  void setUsage(int present, double taken) {
    double left =
        bytes * 0.7 - taken - (double) sitesMade * SITE_BYTES - (double) typesMade * TYPE_BYTES;
    double each = Math.max(LEAST_RECORD_BYTES, taken / Math.max(1, present));
    // A few records with stacks or messages must not take the room of many plain ones to come.
    double fitting = present + left / (left > 0 ? Math.min(each, Tracked.BYTES) : each);
    // More than this would only slow the collector.
    int most = (int) Math.min(1 << 28, bytes / 2 / LEAST_RECORD_BYTES);
    records = Math.min(most, (int) fitting);
  }
}
