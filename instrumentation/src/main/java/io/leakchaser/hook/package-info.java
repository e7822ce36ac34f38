/** What rewritten code calls. Shading moves it to java.lang, so it may use java.base alone. */
@NullMarked
package io.leakchaser.hook;

import org.jspecify.annotations.NullMarked;
