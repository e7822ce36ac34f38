// Numbers the places that take from a pool. A site is a native library and a Java stack.
#pragma once

#include "pool.h"

#define POOL_SITES 4096
#define NO_SITE (-1)

// Returns NO_SITE for what the JVM or the C library takes for itself. It waits for no other taker.
int pool_sites_find(Pool pool, Caller caller);

// The library and then each frame, a line each. NULL while a thread is still writing it.
const char *pool_sites_text(Pool pool, int site);

// Frees the numbers of the sites that have no sample, and were not found since the last sweep.
void pool_sites_sweep(Pool pool, const bool has_sample[POOL_SITES]);

// No thread may be in pool_sites_find.
void pool_sites_clear(Pool pool);
