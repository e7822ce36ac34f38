package io.leakchaser.tracker.verdict;

/** What the births of a holder's survivors show. */
public enum Verdict {
  PILES_UP("they pile up"),
  LEVELS_OFF("their number levels off, as with lazy initialisation or a cache that has filled"),
  TURNS_OVER("they turn over, as in a pool or a bounded cache: the old ones have died"),
  FILLED_EARLY("most date from the warm-up, as in a full cache; a later check will tell for sure"),
  DID_NOT_RISE("their number has not risen since an earlier check"),
  TOO_FEW("they are too few, or were made at too few moments, to be piling up");

  private final String reason;

  Verdict(String reason) {
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
