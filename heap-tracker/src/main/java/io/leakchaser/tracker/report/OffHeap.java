package io.leakchaser.tracker.report;

/**
 * What a finding keeps outside the heap. Its bytes are those of both sides together.
 *
 * @param handles native resources, whose size is unknown
 * @param bytes of the blocks
 * @param heapBytes what the objects that own them retain
 */
public record OffHeap(long blocks, long handles, long bytes, long heapBytes) {}
