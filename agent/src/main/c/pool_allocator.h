// Asks whichever allocator the process uses.
#pragma once

#include "pool.h"

// Gives the bytes that are in use and those that it keeps free, and returns its name. NULL means
// that it keeps no such figures. It may lock each arena while it counts the free blocks there.
const char *pool_allocator_read(jlong *used, jlong *kept_free);

// Where malloc was as we were loaded, before any tool could patch our import of it.
extern void *volatile pool_allocator_malloc;

// The function of that name, if it is in the library that has malloc, or else NULL.
void *pool_allocator_function(const char *name);
