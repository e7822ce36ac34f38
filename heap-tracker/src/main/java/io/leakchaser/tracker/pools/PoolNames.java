package io.leakchaser.tracker.pools;

/** What reports call the pools. */
public final class PoolNames {
  public static final String HEAP = "heap";
  public static final String DIRECT = "direct";
  public static final String MALLOC = "malloc";
  public static final String METASPACE = "metaspace";
  public static final String THREADS = "threads";
  public static final String DESCRIPTORS = "descriptors";

  /** The resident memory, which all the others take from. No finding has it as its pool. */
  public static final String PROCESS = "process";

  private PoolNames() {}
}
