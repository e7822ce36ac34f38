// An agent that prints the innermost classes on the stack at each JNI critical section.
#include <jvmti.h>
#include <stdio.h>

#define FRAMES 7

static jvmtiEnv *jvmti;
static jniNativeInterface original;

static void print_stack(JNIEnv *jni) {
  jvmtiFrameInfo frames[FRAMES];
  jint count = 0;
  if ((*jvmti)->GetStackTrace(jvmti, NULL, 0, FRAMES, frames, &count) != JVMTI_ERROR_NONE) return;
  for (jint i = 0; i < count; i++) {
    jclass type;
    char *name;
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, frames[i].method, &type) != JVMTI_ERROR_NONE ||
        (*jvmti)->GetClassSignature(jvmti, type, &name, NULL) != JVMTI_ERROR_NONE) {
      return;
    }
    fprintf(stderr, "critical in %s\n", name);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    (*jni)->DeleteLocalRef(jni, type);
  }
}

static void *JNICALL get_array(JNIEnv *jni, jarray array, jboolean *is_copy) {
  print_stack(jni);
  return original.GetPrimitiveArrayCritical(jni, array, is_copy);
}

static const jchar *JNICALL get_string(JNIEnv *jni, jstring text, jboolean *is_copy) {
  print_stack(jni);
  return original.GetStringCritical(jni, text, is_copy);
}

static void JNICALL on_start(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
  jniNativeInterface *table;
  if ((*jvmti)->GetJNIFunctionTable(jvmti, &table) != JVMTI_ERROR_NONE) return;
  original = *table;
  table->GetPrimitiveArrayCritical = get_array;
  table->GetStringCritical = get_string;
  (*jvmti)->SetJNIFunctionTable(jvmti, table);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
  jvmtiEventCallbacks callbacks = {.VMInit = on_start};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
  return JNI_OK;
}
