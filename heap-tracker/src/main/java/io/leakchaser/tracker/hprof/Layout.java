package io.leakchaser.tracker.hprof;

/** The sizes that the dumped JVM used, which a dump does not record. */
public record Layout(int headerBytes, int referenceBytes) {}
