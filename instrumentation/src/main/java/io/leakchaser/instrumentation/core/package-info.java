/** What all edits share: reading a class file, applying edits to it, and calling the hook. */
@NullMarked
package io.leakchaser.instrumentation.core;

import org.jspecify.annotations.NullMarked;
