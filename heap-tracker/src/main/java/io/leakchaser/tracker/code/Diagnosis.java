package io.leakchaser.tracker.code;

import io.leakchaser.tracker.explain.Cause;
import org.jspecify.annotations.Nullable;

/** What a holder's code tells: why its entries stay, and what will stop its growth, if anything. */
public record Diagnosis(Cause cause, @Nullable CodeBound bound) {}
