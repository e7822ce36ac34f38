// The hooks on Unsafe's blocks, which include those of the foreign memory API. They are bound in
// place of its native methods: to rewrite the class would deoptimise nearly all compiled code.
#include <string.h>

#include "pool_hooks.h"
#include "pool_samples.h"

enum { ALLOCATE, REALLOCATE, FREE, METHODS };

static JNINativeMethod real[METHODS];

static jlong taken(JNIEnv *jni, jlong block, jlong bytes) {
  if (block != 0) {
    pool_samples_take(POOL_MALLOC, (uint64_t)block, (uint64_t)bytes, (Caller){.jni = jni});
  }
  return block;
}

static jlong JNICALL on_allocate(JNIEnv *jni, jobject unsafe, jlong bytes) {
  jlong(JNICALL * allocate)(JNIEnv *, jobject, jlong) = real[ALLOCATE].fnPtr;
  return taken(jni, allocate(jni, unsafe, bytes), bytes);
}

static jlong JNICALL on_reallocate(JNIEnv *jni, jobject unsafe, jlong block, jlong bytes) {
  jlong(JNICALL * reallocate)(JNIEnv *, jobject, jlong, jlong) = real[REALLOCATE].fnPtr;
  pool_samples_give(POOL_MALLOC, (uint64_t)block);
  return taken(jni, reallocate(jni, unsafe, block, bytes), bytes);
}

static void JNICALL on_free(JNIEnv *jni, jobject unsafe, jlong block) {
  void(JNICALL * release)(JNIEnv *, jobject, jlong) = real[FREE].fnPtr;
  pool_samples_give(POOL_MALLOC, (uint64_t)block);
  release(jni, unsafe, block);
}

static const JNINativeMethod HOOKS[METHODS] = {
    [ALLOCATE] = {"allocateMemory0", "(J)J", (void *)on_allocate},
    [REALLOCATE] = {"reallocateMemory0", "(JJ)J", (void *)on_reallocate},
    [FREE] = {"freeMemory0", "(J)V", (void *)on_free}};

static jint JNICALL copy_real(JNIEnv *jni, jclass type, const JNINativeMethod *methods,
                              jint count) {
  for (const JNINativeMethod *method = methods; method < methods + count; method++) {
    for (int i = 0; i < METHODS; i++) {
      if (strcmp(method->name, HOOKS[i].name) == 0 &&
          strcmp(method->signature, HOOKS[i].signature) == 0) {
        real[i] = *method;
      }
    }
  }
  return JNI_OK;
}

// The JVM exports none of them, but Unsafe.registerNatives hands them to JNI. For that one call,
// this thread has a table of JNI functions whose RegisterNatives only takes a copy.
static void find_real(JNIEnv *jni, jclass unsafe) {
  jmethodID register_natives = (*jni)->GetStaticMethodID(jni, unsafe, "registerNatives", "()V");
  if (register_natives == NULL) return;
  JNIEnv usual = *jni;
  struct JNINativeInterface_ copying = {0};
  // Later JDKs have a longer table.
  memcpy(&copying, usual, offsetof(struct JNINativeInterface_, GetModule) + sizeof(void *));
  copying.RegisterNatives = copy_real;
  *jni = &copying;
  usual->CallStaticVoidMethod(jni, unsafe, register_natives);
  *jni = usual;
}

static bool has_real(void) {
  return real[ALLOCATE].fnPtr != NULL && real[REALLOCATE].fnPtr != NULL && real[FREE].fnPtr != NULL;
}

static void bind_methods(JNIEnv *jni, const JNINativeMethod *methods) {
  jclass unsafe = (*jni)->FindClass(jni, "jdk/internal/misc/Unsafe");
  if (unsafe != NULL && !has_real()) find_real(jni, unsafe);
  if (!(*jni)->ExceptionCheck(jni) && has_real()) {
    (*jni)->RegisterNatives(jni, unsafe, methods, METHODS);
  }
  (*jni)->ExceptionClear(jni);
}

void pool_unsafe_hook(JNIEnv *jni) { bind_methods(jni, HOOKS); }

void pool_unsafe_unhook(JNIEnv *jni) { bind_methods(jni, real); }
