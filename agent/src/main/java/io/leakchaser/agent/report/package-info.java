/** Turns a report into text, JSON and HTML. Names from the application stay plain text in each. */
@NullMarked
package io.leakchaser.agent.report;

import org.jspecify.annotations.NullMarked;
