/**
 * The public API as promised, without bodies. japicmp fails the build if the real one breaks it.
 * Add to it what becomes public, and never take anything away.
 */
package io.leakchaser;
