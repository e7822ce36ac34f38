/**
 * The programs that the tests fork. Most are a set of scenarios: nested classes, named as
 * sentences, that must stay silent unless they carry {@link io.leakchaser.it.programs.Reported}.
 */
@NullMarked
package io.leakchaser.it.programs;

import org.jspecify.annotations.NullMarked;
