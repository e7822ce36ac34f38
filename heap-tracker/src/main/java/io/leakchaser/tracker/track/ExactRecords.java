package io.leakchaser.tracker.track;

/**
 * The records of objects that must all be tracked: those of assertions, of CHECK transactions and,
 * with sampling off, of INFER transactions. The ledger's lock guards this class.
 */
final class ExactRecords {
  final RecordGenerations records = new RecordGenerations();

  /** How many records of assertions and CHECK transactions survived the last forced collection. */
  private int leftByCollection;

  /**
   * Whether to force a collection, to clear the dead among these records. Only assertions and CHECK
   * transactions justify that pause, and only many that came after the last such collection.
   */
  boolean justifyCollection(int room) {
    int promised = countPromised();
    leftByCollection = Math.min(leftByCollection, promised);
    return records.size() > room / 2 && promised - leftByCollection > room / 4;
  }

  void noteCollection() {
    leftByCollection = countPromised();
  }

  private int countPromised() {
    int count = 0;
    for (Tracked record : records.young) {
      count += record.isExact() ? 1 : 0;
    }
    for (Tracked record : records.survivors) {
      count += record.isExact() ? 1 : 0;
    }
    return count;
  }
}
