// An agent that takes the JVM's one capability for sampling allocations, as a profiler does.
#include <jvmti.h>

static jint take_capability(JavaVM *vm) {
  jvmtiEnv *jvmti;
  jvmtiCapabilities wanted = {.can_generate_sampled_object_alloc_events = 1};
  if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11) != JNI_OK) return JNI_ERR;
  return (*jvmti)->AddCapabilities(jvmti, &wanted);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  return take_capability(vm);
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *options, void *reserved) {
  return take_capability(vm);
}
