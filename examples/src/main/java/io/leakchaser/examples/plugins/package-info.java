/** The plug-ins of {@link io.leakchaser.examples.Workbench}. Each becomes one OSGi bundle. */
@NullMarked
package io.leakchaser.examples.plugins;

import org.jspecify.annotations.NullMarked;
