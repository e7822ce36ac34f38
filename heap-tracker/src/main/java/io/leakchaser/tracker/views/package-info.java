/**
 * Answers the questions that follow a dump's findings: about its threads, classes, dominators and
 * loaders. Objects go by their node in {@link io.leakchaser.tracker.views.Retention}.
 */
@NullMarked
package io.leakchaser.tracker.views;

import org.jspecify.annotations.NullMarked;
