package io.leakchaser.tracker.graph;

/** The sizes that the dumped JVM used, which a dump does not record. */
public record Layout(int headerBytes, int referenceBytes) {}
