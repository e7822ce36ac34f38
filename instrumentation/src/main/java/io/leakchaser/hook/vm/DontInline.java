package io.leakchaser.hook.vm;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** The JIT never inlines this method. */
@Retention(RetentionPolicy.RUNTIME)
public @interface DontInline {}
