package io.leakchaser.model;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * In a model: the {@code long} that this method returns is a handle, which has to be released.
 * Declared {@code native}, the method keeps running its real code. Zero and -1 are no handles.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Acquires {}
