package io.leakchaser.tracker.graph;

/** A declared field. Its number is unique in the graph, and labels the references that it holds. */
public record HeapField(
    int number, HeapClass declarer, String name, boolean isStatic, boolean isReference) {}
