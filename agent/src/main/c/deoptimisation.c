#include "deoptimisation.h"

#include <stdatomic.h>
#include <string.h>

#include "vm_structs.h"

// The second is made only for the optimising compiler, and on some JDKs not until that starts.
static const char *const STUB_NAMES[] = {"DeoptimizationBlob", "UncommonTrapBlob"};
static struct { _Atomic uintptr_t start, end; } stubs[COUNT(STUB_NAMES)];

// From a thread's JNIEnv to the address from which it has called the JVM; 0 if not known.
static intptr_t to_caller;

void JNICALL deoptimisation_on_code(jvmtiEnv *env, const char *name, const void *code,
                                    jint length) {
  for (size_t i = 0; i < COUNT(stubs); i++) {
    if (strstr(name, STUB_NAMES[i]) != NULL) {
      stubs[i].start = (uintptr_t)code;
      stubs[i].end = (uintptr_t)code + (uintptr_t)length;
    }
  }
}

void deoptimisation_start(JNIEnv *jni) {
  intptr_t to_thread = vm_structs_to_thread(jni);
  intptr_t anchor = vm_structs_find("JavaThread", "_anchor");
  intptr_t caller = vm_structs_find("JavaFrameAnchor", "_last_Java_pc");
  jvmtiEvent event = JVMTI_EVENT_DYNAMIC_CODE_GENERATED;
  if (to_thread != 0 && (anchor | caller) >= 0 &&
      (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL) == JVMTI_ERROR_NONE &&
      (*jvmti)->GenerateEvents(jvmti, event) == JVMTI_ERROR_NONE && stubs[0].end != 0) {
    to_caller = to_thread + anchor + caller;
  }
}

bool deoptimisation_may_be_under_way(JNIEnv *jni) {
  if (to_caller == 0) return true;
  uintptr_t caller = *(volatile uintptr_t *)((intptr_t)jni + to_caller);
  for (size_t i = 0; i < COUNT(stubs); i++) {
    if (caller >= stubs[i].start && caller < stubs[i].end) return true;
  }
  return false;
}
