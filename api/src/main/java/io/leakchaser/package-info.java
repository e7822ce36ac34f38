/**
 * What a program says about the lifetimes of its objects; start at {@link
 * io.leakchaser.LeakChaser}. Without the agent none of it does anything.
 */
@NullMarked
package io.leakchaser;

import org.jspecify.annotations.NullMarked;
