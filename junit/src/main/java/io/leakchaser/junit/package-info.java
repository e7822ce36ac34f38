/**
 * JUnit 5 support: {@link io.leakchaser.junit.LeakTest} keeps one leak fixed, and {@link
 * io.leakchaser.junit.LeakWatcher} watches a whole suite.
 */
@NullMarked
package io.leakchaser.junit;

import org.jspecify.annotations.NullMarked;
