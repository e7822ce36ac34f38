// HotSpot describes its own structures, for debuggers. This reads that table.
#pragma once

#include "pool.h"

// A field's offset, or a static field's address. It is -1 if this JVM does not list the field.
intptr_t vm_structs_find(const char *type, const char *field);

// The addresses that are reserved for the Java heap. Both are 0 if they are not known.
void vm_structs_heap(jlong *start, jlong *end);
