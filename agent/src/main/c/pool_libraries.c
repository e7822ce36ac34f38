#define _GNU_SOURCE
#include "pool_libraries.h"

#ifdef CAN_PATCH
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "pool_allocator.h"

// How far above the C++ library's call its caller is looked for. No read leaves the first page.
#define MIDDLEMAN_WORDS 64
#define SMALLEST_PAGE 4096

static const char *const MIDDLEMEN[] = {"libstdc++.", "libc++.", "libc++abi."};

static Library pinned[MOST_LIBRARIES];
static size_t pinned_count;

// What takers read. An entry never moves, and is free while its end is 0.
typedef struct {
  _Atomic uintptr_t start, end;
  _Atomic Role role;
  char name[LONGEST_LIBRARY_NAME];
} Known;

static Known known[MOST_LIBRARIES];
static _Atomic size_t known_count;

static const char *file_name(const Library *library) {
  const char *slash = strrchr(library->info.dlpi_name, '/');
  return slash == NULL ? library->info.dlpi_name : slash + 1;
}

static bool contains(const Library *library, uintptr_t address) {
  return address >= library->start && address < library->end;
}

// By addresses, as files are renamed and deleted.
static Role role_of(const Library *library) {
  // Before glibc 2.34, these last two are in libraries of their own.
  const uintptr_t runtime[] = {(uintptr_t)pool_allocator_malloc, (uintptr_t)getauxval,
                               (uintptr_t)dlinfo, (uintptr_t)pthread_key_create};
  for (size_t i = 0; i < COUNT(runtime); i++) {
    if (contains(library, runtime[i])) return ROLE_RUNTIME;
  }
  if (contains(library, (uintptr_t)role_of) || contains(library, (uintptr_t)(*jvmti)->GetTime) ||
      library->info.dlpi_addr == getauxval(AT_BASE) ||
      (uintptr_t)library->info.dlpi_phdr == getauxval(AT_PHDR)) {
    return ROLE_UNTOUCHED;
  }
  for (size_t i = 0; i < COUNT(MIDDLEMEN); i++) {
    if (strncmp(file_name(library), MIDDLEMEN[i], strlen(MIDDLEMEN[i])) == 0) return ROLE_MIDDLEMAN;
  }
  return ROLE_TAKER;
}

static void describe(Library *library, const struct dl_phdr_info *info) {
  library->info = (struct dl_phdr_info){.dlpi_addr = info->dlpi_addr,
                                        .dlpi_name = info->dlpi_name,
                                        .dlpi_phdr = info->dlpi_phdr,
                                        .dlpi_phnum = info->dlpi_phnum};
  for (int i = 0; i < info->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
    if (segment->p_type != PT_LOAD || (segment->p_flags & PF_X) == 0) continue;
    if (library->end == 0) library->start = info->dlpi_addr + segment->p_vaddr;
    library->end = info->dlpi_addr + segment->p_vaddr + segment->p_memsz;
  }
  library->role = role_of(library);
}

#ifdef __GLIBC__
static int copy_name(struct dl_phdr_info *info, size_t size, void *names) {
  ((char **)names)[pinned_count++] = strdup(info->dlpi_name);
  return pinned_count == MOST_LIBRARIES;
}

static int describe_if_pinned(struct dl_phdr_info *info, size_t size, void *unused) {
  for (size_t i = 0; i < pinned_count; i++) {
    const struct link_map *map = pinned[i].pin;
    if (map != NULL && map->l_name == info->dlpi_name && pinned[i].end == 0) {
      describe(&pinned[i], info);
      break;
    }
  }
  return 0;
}

// The loader lists a library before it has relocated it. Opening it waits for that.
static void pin_all(void) {
  static char *names[MOST_LIBRARIES];
  dl_iterate_phdr(copy_name, names);
  for (size_t i = 0; i < pinned_count; i++) {
    pinned[i] = (Library){.pin = names[i] ? dlopen(names[i], RTLD_LAZY | RTLD_NOLOAD) : NULL};
    free(names[i]);
  }
  dl_iterate_phdr(describe_if_pinned, NULL);
}
#else
static int describe_next(struct dl_phdr_info *info, size_t size, void *unused) {
  pinned[pinned_count] = (Library){0};
  describe(&pinned[pinned_count++], info);
  return pinned_count == MOST_LIBRARIES;
}

// musl lists only what it has relocated, and unloads nothing.
static void pin_all(void) { dl_iterate_phdr(describe_next, NULL); }
#endif

static const Known *known_at(uintptr_t address) {
  for (size_t i = 0, count = known_count; i < count; i++) {
    if (address < known[i].end && address >= known[i].start) return &known[i];
  }
  return NULL;
}

static void publish(void) {
  for (Known *entry = known; entry < known + known_count; entry++) {
    const Library *now = pool_libraries_pinned_at(entry->start);
    if (now == NULL || now->start != entry->start ||
        strncmp(file_name(now), entry->name, sizeof entry->name - 1) != 0) {
      entry->end = 0;
    }
  }
  size_t index = 0;
  for (const Library *library = pinned; library < pinned + pinned_count; library++) {
    if (library->end == 0 || known_at(library->start) != NULL) continue;
    while (index < MOST_LIBRARIES - 1 && known[index].end != 0) index++;
    snprintf(known[index].name, sizeof known[index].name, "%s", file_name(library));
    known[index].role = library->role;
    known[index].start = library->start;
    known[index].end = library->end;
    if (index >= known_count) known_count = index + 1;
  }
}

size_t pool_libraries_pin(const Library **libraries) {
  pin_all();
  publish();
  *libraries = pinned;
  return pinned_count;
}

void pool_libraries_unpin(void) {
  while (pinned_count > 0) {
    void *pin = pinned[--pinned_count].pin;
    if (pin != NULL) dlclose(pin);
  }
}

const Library *pool_libraries_pinned_at(uintptr_t address) {
  for (size_t i = 0; i < pinned_count; i++) {
    if (contains(&pinned[i], address)) return &pinned[i];
  }
  return NULL;
}

// An unwinder would take a lock. The C++ library's frames are small, so the next word that points
// into another library is nearly always the return address.
static __attribute__((no_sanitize_address)) const Known *behind(const Known *middleman,
                                                                const uintptr_t *word) {
  for (int i = 0; i < MIDDLEMAN_WORDS && (uintptr_t)++word % SMALLEST_PAGE != 0; i++) {
    const Known *library = known_at(CODE_ADDRESS(*word));
    if (library != NULL && library->role == ROLE_TAKER) return library;
  }
  return middleman;
}

bool pool_libraries_name_taker(Caller caller, char name[LONGEST_LIBRARY_NAME]) {
  const Known *library = known_at(CODE_ADDRESS(caller.code));
  name[0] = '\0';
  if (library == NULL) return true;
  if (library->role == ROLE_MIDDLEMAN) library = behind(library, caller.frame);
  memcpy(name, library->name, LONGEST_LIBRARY_NAME);
  return library->role >= ROLE_MIDDLEMAN;
}
#endif
