// The native methods of java.lang.LeakChaserPools, which the JVM finds by their names.
#include <string.h>

#include "pool_allocator.h"
#include "pool_hooks.h"
#include "pool_samples.h"
#include "pool_sites.h"
#include "pool_threads.h"
#include "vm_structs.h"

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_java_lang_LeakChaserPools_##name

#ifdef CAN_PATCH
static const char *hook(JNIEnv *jni, Pool pool) {
  if (pool == POOL_BUFFERS) return NULL;
  if (!pool_threads_start(jni)) return "this JVM does not tell the state of its threads";
  if (pool == POOL_DESCRIPTORS) return pool_descriptors_hook();
  pool_unsafe_hook(jni);
  return pool_malloc_hook();
}

static void unhook(JNIEnv *jni, Pool pool) {
  if (pool == POOL_DESCRIPTORS) pool_descriptors_unhook();
  if (pool == POOL_MALLOC) {
    pool_malloc_unhook();
    pool_unsafe_unhook(jni);
  }
}
#else
static const char *hook(JNIEnv *jni, Pool pool) {
  return pool == POOL_BUFFERS ? NULL : "imports can be patched only on Linux, on x64 and arm64";
}

static void unhook(JNIEnv *jni, Pool pool) {}
#endif

// Bytes, as a file's name need not be text that JNI accepts.
static jbyteArray to_bytes(JNIEnv *jni, const char *text) {
  if (text == NULL) return NULL;
  jsize length = (jsize)strlen(text);
  jbyteArray bytes = (*jni)->NewByteArray(jni, length);
  if (bytes != NULL) (*jni)->SetByteArrayRegion(jni, bytes, 0, length, (const jbyte *)text);
  return bytes;
}

NATIVE(jbyteArray, start0)(JNIEnv *jni, jclass type, jint pool) {
  const char *obstacle = hook(jni, (Pool)pool);
  if (obstacle == NULL && !pool_samples_start((Pool)pool)) {
    obstacle = "a thread is still inside an earlier watch";
  }
  return to_bytes(jni, obstacle);
}

NATIVE(jbyteArray, renew0)(JNIEnv *jni, jclass type, jint pool) {
  pool_samples_steer((Pool)pool);
  return to_bytes(jni, hook(jni, (Pool)pool));
}

NATIVE(void, stop0)(JNIEnv *jni, jclass type, jint pool) {
  pool_samples_stop((Pool)pool);
  unhook(jni, (Pool)pool);
}

NATIVE(jint, next0)(JNIEnv *jni, jclass type, jint pool, jint slot, jlongArray numbers) {
  PoolSample sample;
  for (; slot >= 0 && slot < SAMPLE_SLOTS; slot++) {
    if (!pool_samples_read((Pool)pool, slot, &sample)) continue;
    // In the order of the constants of LeakChaserPools.
    jlong values[] = {(jlong)sample.handle, (jlong)sample.bytes, (jlong)1 << sample.halvings,
                      sample.site};
    (*jni)->SetLongArrayRegion(jni, numbers, 0, COUNT(values), values);
    return slot + 1;
  }
  return -1;
}

NATIVE(jbyteArray, site0)(JNIEnv *jni, jclass type, jint pool, jint site) {
  return to_bytes(jni, pool_sites_text((Pool)pool, site));
}

NATIVE(void, take)(JNIEnv *jni, jclass type, jint hash, jint bytes) {
  pool_samples_take(POOL_BUFFERS, (uint32_t)hash, (uint32_t)bytes, (Caller){.jni = jni});
}

NATIVE(void, resize)(JNIEnv *jni, jclass type, jint hash, jint bytes) {
  pool_samples_resize(POOL_BUFFERS, (uint32_t)hash, (uint32_t)bytes);
}

NATIVE(void, give)(JNIEnv *jni, jclass type, jint hash) {
  pool_samples_give(POOL_BUFFERS, (uint32_t)hash);
}

NATIVE(jbyteArray, allocator0)(JNIEnv *jni, jclass type, jlongArray numbers) {
  jlong values[2] = {0};
  const char *name = pool_allocator_read(&values[0], &values[1]);
  (*jni)->SetLongArrayRegion(jni, numbers, 0, COUNT(values), values);
  return (*jni)->ExceptionCheck(jni) ? NULL : to_bytes(jni, name);
}

NATIVE(void, heap0)(JNIEnv *jni, jclass type, jlongArray numbers) {
  jlong values[2];
  vm_structs_heap(&values[0], &values[1]);
  (*jni)->SetLongArrayRegion(jni, numbers, 0, COUNT(values), values);
}
