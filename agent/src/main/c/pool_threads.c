#define _GNU_SOURCE
#include "pool_threads.h"

#ifdef CAN_PATCH
#include <dlfcn.h>
#include <link.h>

#include "pool_libraries.h"
#include "vm_structs.h"

// HotSpot's _thread_in_native. JVMTI leaves a thread in this state, whichever it had before.
#define IN_NATIVE 4

static JavaVM *vm;

// Distances from a thread's JNIEnv, which is a field of the same structure.
static intptr_t to_state, to_java_frame, to_stack_base, to_stack_size;

// Code that calls others while it holds a lock of the loader. To call the JVM may be to wait for a
// safepoint, which never comes if a thread inside the JVM is waiting for that lock.
static struct { uintptr_t start, end; } locking[3];

#ifdef __GLIBC__
// No symbol marks the code that runs constructors, but it runs this one.
static __attribute__((constructor)) void find_caller_of_constructors(void) {
  uintptr_t caller = (uintptr_t)__builtin_return_address(0);
  locking[0].start = caller - 256;
  locking[0].end = caller + 256;
}

static void find_locking(size_t index, void *function) {
  Dl_info info;
  const ElfW(Sym) *symbol = NULL;
  if (dladdr1(function, &info, (void **)&symbol, RTLD_DL_SYMENT) == 0 || symbol == NULL) return;
  locking[index].start = (uintptr_t)function;
  locking[index].end = (uintptr_t)function + symbol->st_size;
}
#endif

// An unwinder would take such a lock itself, so every word is taken for a return address.
static __attribute__((no_sanitize_address)) bool may_hold_loader(const uintptr_t *word,
                                                                 const uintptr_t *end) {
  for (; word < end; word++) {
    uintptr_t code = CODE_ADDRESS(*word);
    for (size_t i = 0; i < COUNT(locking); i++) {
      if (code > locking[i].start && code < locking[i].end) return true;
    }
  }
  return false;
}

static int state_of(JNIEnv *jni) { return *(volatile int *)((intptr_t)jni + to_state); }

static uintptr_t word_of(JNIEnv *jni, intptr_t distance) {
  return *(volatile uintptr_t *)((intptr_t)jni + distance);
}

// False on a compiler's thread, which has no Java frame, and in a coroutine or a signal handler
// that has a stack of its own.
static bool is_below_java(JNIEnv *jni, const void *frame) {
  uintptr_t base = word_of(jni, to_stack_base), java_frame = word_of(jni, to_java_frame);
  return state_of(jni) == IN_NATIVE && base - word_of(jni, to_stack_size) < (uintptr_t)frame &&
         (uintptr_t)frame < java_frame && java_frame < base;
}

// The field has moved between these two classes.
static intptr_t find_stack_field(const char *name) {
  intptr_t offset = vm_structs_find("JavaThread", name);
  return offset < 0 ? vm_structs_find("Thread", name) : offset;
}

bool pool_threads_start(JNIEnv *jni) {
  if (vm != NULL) return true;
  intptr_t state = vm_structs_find("JavaThread", "_thread_state");
  intptr_t anchor = vm_structs_find("JavaThread", "_anchor");
  intptr_t frame = vm_structs_find("JavaFrameAnchor", "_last_Java_sp");
  intptr_t base = find_stack_field("_stack_base"), size = find_stack_field("_stack_size");
  intptr_t to_thread = vm_structs_to_thread(jni);
  if ((state | anchor | frame | base | size) < 0 || to_thread == 0) return false;
  to_state = to_thread + state;
  to_java_frame = to_thread + anchor + frame;
  to_stack_base = to_thread + base;
  to_stack_size = to_thread + size;
#ifdef __GLIBC__
  find_locking(1, (void *)dlclose);
  find_locking(2, (void *)dl_iterate_phdr);
#endif
  return is_below_java(jni, __builtin_frame_address(0)) && (*jni)->GetJavaVM(jni, &vm) == JNI_OK;
}

JNIEnv *pool_threads_enterable_jvm(const uintptr_t *frame) {
  JNIEnv *jni;
  bool is_safe = (*vm)->GetEnv(vm, (void **)&jni, JNI_VERSION_10) == JNI_OK &&
                 is_below_java(jni, frame) &&
                 !may_hold_loader(frame, (const uintptr_t *)word_of(jni, to_java_frame));
  return is_safe ? jni : NULL;
}
#endif
