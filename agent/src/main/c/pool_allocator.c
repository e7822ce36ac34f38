#define _GNU_SOURCE
#include "pool_allocator.h"

#if defined(__linux__)
#include <dlfcn.h>
#include <stdlib.h>

// The fields of mallinfo and mallinfo2 that matter. The second came with glibc 2.33, so neither is
// taken from a header.
enum { MAPPED = 4, IN_USE = 7, KEPT_FREE = 8, FIELDS = 10 };
typedef struct {
  size_t fields[FIELDS];
} WideInfo;
typedef struct {
  uint32_t fields[FIELDS];
} NarrowInfo;

typedef int Control(const char *name, void *old, size_t *old_size, void *new, size_t new_size);

void *volatile pool_allocator_malloc;

static __attribute__((constructor)) void keep_malloc(void) {
  pool_allocator_malloc = (void *)malloc;
}

// With another allocator loaded, glibc's functions are still there, and describe empty arenas.
void *pool_allocator_function(const char *name) {
  void *function = dlsym(RTLD_DEFAULT, name);
  Dl_info its, allocator;
  bool is_allocators = function != NULL && dladdr(function, &its) != 0 &&
                       dladdr(pool_allocator_malloc, &allocator) != 0 &&
                       its.dli_fbase == allocator.dli_fbase;
  return is_allocators ? function : NULL;
}

static bool read_jemalloc(Control *control, jlong *used, jlong *kept_free) {
  uint64_t epoch = 1;
  size_t allocated, resident, size = sizeof(size_t);
  if (control("epoch", NULL, NULL, &epoch, sizeof epoch) != 0 ||
      control("stats.allocated", &allocated, &size, NULL, 0) != 0 ||
      control("stats.resident", &resident, &size, NULL, 0) != 0) {
    return false;
  }
  *used = (jlong)allocated;
  *kept_free = resident > allocated ? (jlong)(resident - allocated) : 0;
  return true;
}

// These figures wrap at 4 GB, so each is taken to be the one nearest to the last.
static jlong unwrap(jlong *last, uint32_t now) {
  *last += (int32_t)(now - (uint32_t)*last);
  return *last = *last < 0 ? now : *last;
}

const char *pool_allocator_read(jlong *used, jlong *kept_free) {
  // A look-up takes the loader's lock, so they are made once.
  static const char *name;
  static Control *control;
  static WideInfo (*wide)(void);
  static NarrowInfo (*narrow)(void);
  if (name == NULL) {
    control = pool_allocator_function("mallctl");
    wide = pool_allocator_function("mallinfo2");
    narrow = pool_allocator_function("mallinfo");
    name = pool_allocator_function("gnu_get_libc_version") != NULL ? "glibc"
           : pool_allocator_function("tc_malloc") != NULL          ? "tcmalloc"
                                                                   : "malloc";
  }
  if (control != NULL) return read_jemalloc(control, used, kept_free) ? "jemalloc" : NULL;
  if (wide != NULL) {
    WideInfo info = wide();
    *used = (jlong)(info.fields[IN_USE] + info.fields[MAPPED]);
    *kept_free = (jlong)info.fields[KEPT_FREE];
  } else if (narrow != NULL) {
    static jlong last_used, last_free;
    NarrowInfo info = narrow();
    *used = unwrap(&last_used, info.fields[IN_USE] + info.fields[MAPPED]);
    *kept_free = unwrap(&last_free, info.fields[KEPT_FREE]);
  } else {
    return NULL;
  }
  // Some allocators have these functions only so that programs link.
  return *used > 0 ? name : NULL;
}
#elif defined(__APPLE__)
#include <malloc/malloc.h>

const char *pool_allocator_read(jlong *used, jlong *kept_free) {
  struct mstats figures = mstats();
  *used = (jlong)figures.bytes_used;
  *kept_free = (jlong)figures.bytes_free;
  return "malloc";
}
#else
const char *pool_allocator_read(jlong *used, jlong *kept_free) { return NULL; }
#endif
