// HotSpot describes its own structures, for debuggers. This reads that table.
#pragma once

#include <stdint.h>

#include "base.h"

// A field's offset, or a static field's address. It is -1 if this JVM does not list the field.
intptr_t vm_structs_find(const char *type, const char *field);

// How far the JVM's structure for a thread is from its JNIEnv, which is one of the fields. It is 0
// if that is not known. The calling thread must be a platform thread.
intptr_t vm_structs_to_thread(JNIEnv *jni);

// The addresses that are reserved for the Java heap. Both are 0 if they are not known.
void vm_structs_heap(jlong *start, jlong *end);
