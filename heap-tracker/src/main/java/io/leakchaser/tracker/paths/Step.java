package io.leakchaser.tracker.paths;

/**
 * One reference on the path from a root to a leaked object.
 *
 * @param via static, field, element (of a container, whose insides are left out), thread, local or
 *     root
 * @param name the field as declaring.Class.field, the thread's name, the local's method or the kind
 *     of root; empty for an element
 * @param type the class of the object referred to
 * @param holder whether this is the holder
 * @param grows whether the leaked objects pile up in what this refers to
 */
public record Step(String via, String name, String type, boolean holder, boolean grows) {}
