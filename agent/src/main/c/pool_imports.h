// Points the loaded libraries' imports of some functions at ours, and back.
//
// A library may keep a hook's address for good.
#pragma once

#include "pool.h"

typedef enum { GIVES, TAKES } Direction;

typedef struct {
  const char *name;
  void *real, *hook;
  Direction direction;
} Import;

// Given a list of X(function, direction), defines real_function for each: what our own import is as
// we are loaded, be it jemalloc's. Later, a tool that calls our hook may have patched that import.
// They are volatile, or clang would use the import after all.
#define DEFINE_REAL_FUNCTIONS(LIST) \
  LIST(DECLARE_REAL)                \
  static __attribute__((constructor)) void keep_real_functions(void) { LIST(KEEP_REAL) }
#define DECLARE_REAL(function, direction) static __typeof__(function) *volatile real_##function;
#define KEEP_REAL(function, direction) real_##function = function;

// For the same list. The hook of each is on_function.
#define IMPORT(function, direction) \
  {#function, (void *)real_##function, (void *)on_##function, direction},

// To be called again for libraries that were loaded since. Returns NULL, or why it cannot be done.
const char *pool_imports_patch(const Import *imports, size_t count);

// Leaves alone what another tool has patched since.
void pool_imports_restore(const Import *imports, size_t count);
