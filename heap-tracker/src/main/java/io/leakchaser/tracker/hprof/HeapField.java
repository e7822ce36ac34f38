package io.leakchaser.tracker.hprof;

/** A declared field. Its number is unique in the dump, and labels the references that it holds. */
public record HeapField(
    int number, HeapClass declarer, String name, boolean isStatic, boolean isReference) {}
