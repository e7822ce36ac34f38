// Points the loaded libraries' imports of some functions at ours, and back.
//
// Our own imports are never patched, so a hook that calls the real function by its name gets the
// one that the process uses, be it jemalloc's. A library may keep a hook's address for good.
#pragma once

#include "pool.h"

typedef enum { GIVES, TAKES } Direction;

typedef struct {
  const char *name;
  void *real, *hook;
  Direction direction;
} Import;

#define IMPORT(function, direction) \
  { #function, (void *)function, (void *)on_##function, direction }

// To be called again for libraries that were loaded since. Returns NULL, or why it cannot be done.
const char *pool_imports_patch(const Import *imports, size_t count);

// Leaves alone what another tool has patched since.
void pool_imports_restore(const Import *imports, size_t count);
