package io.leakchaser.tracker.hprof;

import java.util.List;

/** A thread's object and its frames, the innermost first. */
public record ThreadStack(int thread, List<String> frames) {}
