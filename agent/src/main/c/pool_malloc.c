// The hooks on malloc and its relatives.
#define _GNU_SOURCE
#include "pool_hooks.h"

#ifdef CAN_PATCH
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "pool_allocator.h"
#include "pool_imports.h"
#include "pool_samples.h"

#define FUNCTIONS(X)       \
  X(free, GIVES)           \
  X(realloc, GIVES)        \
  X(malloc, TAKES)         \
  X(calloc, TAKES)         \
  X(memalign, TAKES)       \
  X(aligned_alloc, TAKES)  \
  X(posix_memalign, TAKES) \
  X(strdup, TAKES)

DEFINE_REAL_FUNCTIONS(FUNCTIONS)

// A macro, as the caller must be the hook's.
#define TAKEN(block, bytes) taken(block, bytes, CALLER_OF_IMPORT)

static void *taken(void *block, size_t bytes, Caller caller) {
  if (block != NULL) pool_samples_take(POOL_MALLOC, (uintptr_t)block, bytes, caller);
  return block;
}

static void *given(void *block) {
  pool_samples_give(POOL_MALLOC, (uintptr_t)block);
  return block;
}

static void on_free(void *block) { real_free(given(block)); }

static void *on_malloc(size_t bytes) { return TAKEN(real_malloc(bytes), bytes); }

static void *on_calloc(size_t count, size_t each) {
  return TAKEN(real_calloc(count, each), count * each);
}

static void *on_realloc(void *block, size_t bytes) {
  return TAKEN(real_realloc(given(block), bytes), bytes);
}

static void *on_memalign(size_t alignment, size_t bytes) {
  return TAKEN(real_memalign(alignment, bytes), bytes);
}

static void *on_aligned_alloc(size_t alignment, size_t bytes) {
  return TAKEN(real_aligned_alloc(alignment, bytes), bytes);
}

static int on_posix_memalign(void **block, size_t alignment, size_t bytes) {
  int error = real_posix_memalign(block, alignment, bytes);
  if (error == 0) TAKEN(*block, bytes);
  return error;
}

static char *on_strdup(const char *text) { return TAKEN(real_strdup(text), strlen(text) + 1); }

// The C++ library's operators call malloc and free. An allocator that replaces them does not, and
// then these are its own.
static void *(*real_new)(size_t), *(*real_new_array)(size_t);
static void (*real_delete)(void *), (*real_delete_array)(void *);
static void (*real_delete_sized)(void *, size_t), (*real_delete_array_sized)(void *, size_t);

static void *on_new(size_t bytes) { return TAKEN(real_new(bytes), bytes); }

static void *on_new_array(size_t bytes) { return TAKEN(real_new_array(bytes), bytes); }

static void on_delete(void *block) { real_delete(given(block)); }

static void on_delete_array(void *block) { real_delete_array(given(block)); }

static void on_delete_sized(void *block, size_t bytes) { real_delete_sized(given(block), bytes); }

static void on_delete_array_sized(void *block, size_t bytes) {
  real_delete_array_sized(given(block), bytes);
}

#define OPERATOR(symbol, name, direction) \
  { symbol, real_##name = pool_allocator_function(symbol), (void *)on_##name, direction }

static const char *set_hooked(bool hooked) {
  const Import imports[] = {OPERATOR("_ZdlPv", delete, GIVES),
                            OPERATOR("_ZdaPv", delete_array, GIVES),
                            OPERATOR("_ZdlPvm", delete_sized, GIVES),
                            OPERATOR("_ZdaPvm", delete_array_sized, GIVES),
                            OPERATOR("_Znwm", new, TAKES),
                            OPERATOR("_Znam", new_array, TAKES),
                            FUNCTIONS(IMPORT)};
  if (hooked) return pool_imports_patch(imports, COUNT(imports));
  pool_imports_restore(imports, COUNT(imports));
  return NULL;
}

const char *pool_malloc_hook(void) { return set_hooked(true); }

void pool_malloc_unhook(void) { set_hooked(false); }
#endif
