#define _GNU_SOURCE
#include "pool_sites.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "names.h"
#include "pool_libraries.h"
#include "pool_threads.h"

#define DEPTH 40

// Past either limit, a new site has its library alone.
#define MOST_STACKS (POOL_SITES * 3 / 4)
#define MOST_TEXT (4 << 20)

// Set in a hash each time that it is found, as the sample for it is added only afterwards.
#define RECENT 1u

typedef struct {
  _Atomic uint64_t hashes[POOL_SITES];
  char *_Atomic texts[POOL_SITES];
  _Atomic size_t count, text_bytes;
} Sites;

static Sites all[POOLS];

// The frames are named while they are live, as a jmethodID does not outlast its class.
static char *describe(JNIEnv *jni, const char *library, const jvmtiFrameInfo *frames, int depth) {
  size_t length = strlen(library);
  char *text = malloc(length + 1);
  if (text == NULL) return NULL;
  memcpy(text, library, length + 1);
  for (int i = 0; i < depth; i++) {
    char *name = names_of_frame(jni, frames[i]);
    size_t added = name == NULL ? 0 : strlen(name);
    char *longer = added == 0 ? NULL : realloc(text, length + added + 2);
    if (longer != NULL) {
      text = longer;
      text[length++] = '\n';
      memcpy(text + length, name, added + 1);
      length += added;
    }
    free(name);
  }
  return text;
}

static uint64_t hash_of(const char *library, const jvmtiFrameInfo *frames, int depth) {
  uint64_t hash = 1;
  for (const char *at = library; *at != '\0'; at++) hash = pool_hash(hash + (uint8_t)*at);
  for (int i = 0; i < depth; i++) {
    hash = pool_hash((hash ^ hash >> 32) + (uintptr_t)frames[i].method);
    hash = pool_hash((hash ^ hash >> 32) + (uint64_t)frames[i].location);
  }
  return hash | 1ull << 63 | RECENT;
}

static int find(Sites *sites, JNIEnv *jni, const char *library, const jvmtiFrameInfo *frames,
                int depth) {
  uint64_t hash = hash_of(library, frames, depth);
  bool has_room = depth == 0 || (sites->count < MOST_STACKS && sites->text_bytes < MOST_TEXT);
  for (uint64_t tries = 0; tries < POOL_SITES; tries++) {
    int site = (int)(((hash >> 32) + tries) % POOL_SITES);
    uint64_t found = sites->hashes[site];
    if (found == 0 && !has_room) break;
    if (found == 0 && atomic_compare_exchange_strong(&sites->hashes[site], &found, hash)) {
      char *text = describe(jni, library, frames, depth);
      sites->count++;
      sites->text_bytes += text == NULL ? 0 : strlen(text);
      sites->texts[site] = text;
      return site;
    }
    if (found == (hash ^ RECENT) &&
        atomic_compare_exchange_strong(&sites->hashes[site], &found, hash)) {
      return site;
    }
    if (found == hash) return site;
  }
  return NO_SITE;
}

int pool_sites_find(Pool pool, Caller caller) {
  char library[LONGEST_LIBRARY_NAME] = "";
  JNIEnv *jni = caller.jni;
#ifdef CAN_PATCH
  if (jni == NULL) {
    if (!pool_libraries_name_taker(caller, library)) return NO_SITE;
    jni = pool_threads_enterable_jvm(caller.frame);
  }
#endif
  jvmtiFrameInfo frames[DEPTH];
  jint depth = 0;
  if (jni != NULL &&
      (*jvmti)->GetStackTrace(jvmti, NULL, 0, DEPTH, frames, &depth) != JVMTI_ERROR_NONE) {
    depth = 0;
  }
  int site = depth == 0 ? NO_SITE : find(&all[pool], jni, library, frames, depth);
  return site == NO_SITE ? find(&all[pool], NULL, library, NULL, 0) : site;
}

const char *pool_sites_text(Pool pool, int site) { return all[pool].texts[site]; }

void pool_sites_sweep(Pool pool, const bool has_sample[POOL_SITES]) {
  Sites *sites = &all[pool];
  for (int site = 0; site < POOL_SITES; site++) {
    char *text = sites->texts[site];
    if (text == NULL || has_sample[site]) continue;
    uint64_t hash = atomic_fetch_and(&sites->hashes[site], ~(uint64_t)RECENT);
    if ((hash & RECENT) != 0) continue;
    // A taker may claim the number as soon as its hash is gone.
    sites->texts[site] = NULL;
    if (atomic_compare_exchange_strong(&sites->hashes[site], &hash, 0)) {
      sites->count--;
      sites->text_bytes -= strlen(text);
      free(text);
    } else {
      sites->texts[site] = text;
    }
  }
}

void pool_sites_clear(Pool pool) {
  Sites *sites = &all[pool];
  for (int site = 0; site < POOL_SITES; site++) {
    if (atomic_exchange(&sites->hashes[site], 0) != 0) {
      free(atomic_exchange(&sites->texts[site], NULL));
    }
  }
  sites->count = sites->text_bytes = 0;
}
