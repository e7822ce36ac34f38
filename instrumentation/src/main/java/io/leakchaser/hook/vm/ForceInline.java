package io.leakchaser.hook.vm;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** The JIT always inlines this method. */
@Retention(RetentionPolicy.RUNTIME)
public @interface ForceInline {}
