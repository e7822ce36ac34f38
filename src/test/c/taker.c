// A JNI library that takes memory in the ways that a watch must cope with.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <jni.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_io_leakchaser_it_programs_Taking_##name

static void (*volatile chosen_free)(void *) = free;

// It is looked up by name, so no hook sees it.
static void (*unseen_free)(void *);

void *take_for_another(void *bytes) { return calloc(1, (size_t)bytes); }

// A copy of this library takes through the original, while the loader holds its lock.
static void *(*take_through_original)(void *);
static void *taken_on_load;

static __attribute__((constructor)) void on_load(void) {
  unseen_free = dlsym(RTLD_DEFAULT, "free");
  const char *original = getenv("TAKER_LIBRARY");
  void *library = original == NULL ? NULL : dlopen(original, RTLD_LAZY | RTLD_NOLOAD);
  if (library == NULL) return;
  take_through_original = dlsym(library, "take_for_another");
  taken_on_load = take_through_original((void *)7000);
  dlclose(library);
}

static __attribute__((destructor)) void on_unload(void) {
  if (take_through_original != NULL) free(take_through_original((void *)9000));
  free(taken_on_load);
}

NATIVE(jlong, take)(JNIEnv *jni, jclass type, jint bytes) {
  return (jlong)memset(realloc(malloc(1), (size_t)bytes), 1, (size_t)bytes);
}

NATIVE(void, give)(JNIEnv *jni, jclass type, jlong block) { chosen_free((void *)block); }

// The allocator hands out the block that it has just got back.
NATIVE(void, giveUnseenAndReuse)(JNIEnv *jni, jclass type, jint bytes) {
  for (int i = 0; i < 10; i++) unseen_free(malloc((size_t)bytes));
  free(malloc((size_t)bytes));
}

NATIVE(jlong, takeOnNativeThread)(JNIEnv *jni, jclass type, jint bytes) {
  pthread_t thread;
  void *block = NULL;
  if (pthread_create(&thread, NULL, take_for_another, (void *)(long)bytes) == 0) {
    pthread_join(thread, &block);
  }
  return (jlong)block;
}

NATIVE(jlong, open)(JNIEnv *jni, jclass type, jstring file) {
  const char *path = (*jni)->GetStringUTFChars(jni, file, NULL);
  void *library = dlopen(path, RTLD_LAZY);
  (*jni)->ReleaseStringUTFChars(jni, file, path);
  return (jlong)library;
}

NATIVE(void, close)(JNIEnv *jni, jclass type, jlong library) { dlclose((void *)library); }

NATIVE(jboolean, isPatched)(JNIEnv *jni, jclass type) { return unseen_free != free; }

// The rival's hook goes on to what it has replaced.
void (*replaced_free)(void *);

void rival_free(void *block) { replaced_free(block); }

static int hook_free(struct dl_phdr_info *library, size_t size, void *hook) {
  if (!strstr(library->dlpi_name, "/libtaker") && !strstr(library->dlpi_name, "/leakchaser-")) {
    return 0;
  }
  const ElfW(Phdr) *segment = library->dlpi_phdr;
  while (segment->p_type != PT_DYNAMIC) segment++;
  uintptr_t values[DT_NUM] = {0};
  for (const ElfW(Dyn) *entry = (void *)(library->dlpi_addr + segment->p_vaddr);
       entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag < DT_NUM) values[entry->d_tag] = entry->d_un.d_val;
  }
  const ElfW(Rela) *relocations = (void *)values[DT_RELA];
  const ElfW(Sym) *symbols = (void *)values[DT_SYMTAB];
  for (size_t i = 0; i < values[DT_RELASZ] / sizeof *relocations; i++) {
    const char *name =
        (char *)values[DT_STRTAB] + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
    if (strcmp(name, "free") != 0) continue;
    void **slot = (void **)(library->dlpi_addr + relocations[i].r_offset);
    mprotect((void *)((long)slot & -sysconf(_SC_PAGESIZE)), 1, PROT_READ | PROT_WRITE);
    *slot = hook;
  }
  return 0;
}

// As a profiler would, points imports of free at the other library: ours, and the agent's.
NATIVE(void, hookFree)(JNIEnv *jni, jclass type, jlong rival) {
  void (**replaced)(void *) = dlsym((void *)rival, "replaced_free");
  *replaced = free;
  dl_iterate_phdr(hook_free, dlsym((void *)rival, "rival_free"));
}
