/** The outcome of a check, in the shape of report.json. */
@NullMarked
package io.leakchaser.tracker.report;

import org.jspecify.annotations.NullMarked;
