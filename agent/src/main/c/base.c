#include "base.h"

#include <stdatomic.h>

jvmtiEnv *jvmti;
jclass library_class, class_class, object_class, string_class, table_class, thread_class,
    weak_class;

static _Atomic jlong pauses;

static bool find_class(JNIEnv *jni, const char *name, jclass *kept) {
  jclass found = (*jni)->FindClass(jni, name);
  *kept = found == NULL ? NULL : (*jni)->NewGlobalRef(jni, found);
  return *kept != NULL;
}

bool base_find_classes(JNIEnv *jni) {
  return find_class(jni, "java/lang/LeakChaserLibrary", &library_class) &&
         find_class(jni, "java/lang/Class", &class_class) &&
         find_class(jni, "java/lang/Object", &object_class) &&
         find_class(jni, "java/lang/String", &string_class) &&
         find_class(jni, "java/lang/ref/WeakReference", &weak_class) &&
         find_class(jni, "[Ljava/lang/Object;", &table_class) &&
         find_class(jni, "java/lang/Thread", &thread_class);
}

void JNICALL base_on_pause_end(jvmtiEnv *env) { pauses++; }

jlong base_pauses(void) { return pauses; }

jlong base_nanos(void) {
  jlong nanos = 0;
  (*jvmti)->GetTime(jvmti, &nanos);
  return nanos;
}

void base_free(void *memory) {
  if (memory != NULL) (*jvmti)->Deallocate(jvmti, memory);
}
