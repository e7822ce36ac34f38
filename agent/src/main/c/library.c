// Connects the library to the JVM.
#include "library.h"

#include <stdatomic.h>

#include "fields.h"
#include "roots.h"
#include "sampler.h"
#include "samples.h"

jvmtiEnv *jvmti;
jclass class_class, object_class, string_class, table_class, thread_class;

static _Atomic jlong pauses;

// Refers to an object that nothing else does. Only the housekeeper's thread uses it.
static jweak sentinel;

jlong library_pauses(void) { return pauses; }

jlong library_nanos(void) {
  jlong nanos = 0;
  (*jvmti)->GetTime(jvmti, &nanos);
  return nanos;
}

void library_free(void *memory) {
  if (memory != NULL) (*jvmti)->Deallocate(jvmti, memory);
}

// Runs inside the pause, where no call of the JVM is allowed.
static void JNICALL on_pause_end(jvmtiEnv *env) {
  pauses++;
  sampler_on_pause_end();
}

static jboolean JNICALL has_collected(JNIEnv *jni, jobject self, jobject fresh) {
  bool cleared = sentinel != NULL && (*jni)->IsSameObject(jni, sentinel, NULL);
  if (cleared) {
    (*jni)->DeleteWeakGlobalRef(jni, sentinel);
    samples_cleared();
  }
  if (cleared || sentinel == NULL) sentinel = (*jni)->NewWeakGlobalRef(jni, fresh);
  return cleared;
}

static const JNINativeMethod METHODS[] = {
    {"hasCollected", "(Ljava/lang/Object;)Z", (void *)has_collected},
    {"bytesSincePause", "()J", (void *)sampler_bytes_since_pause},
    {"startSampling", "(Ljava/lang/ThreadLocal;Ljava/lang/Class;Ljava/lang/Class;[JJ)I",
     (void *)sampler_start},
    {"stopSampling", "()Z", (void *)sampler_stop},
    {"hasSampledThisThread", "()Z", (void *)sampler_has_met_thread},
    {"add", "(Ljava/lang/Object;F)V", (void *)sampler_add},
    {"steer", "()V", (void *)sampler_steer},
    {"age", "()V", (void *)sampler_age},
    {"next", "(I[Ljava/lang/Object;[D[J)I", (void *)sampler_next},
    {"frame", "(I)Ljava/lang/String;", (void *)sampler_frame},
    {"roots", "(J[Ljava/lang/Thread;Ljava/lang/Class;)[Ljava/lang/Object;", (void *)roots_find},
    {"declaredFields", "(Ljava/lang/Class;)[Ljava/lang/String;", (void *)fields_declared},
};

static bool find_class(JNIEnv *jni, const char *name, jclass *kept) {
  jclass found = (*jni)->FindClass(jni, name);
  *kept = found == NULL ? NULL : (*jni)->NewGlobalRef(jni, found);
  return *kept != NULL;
}

static bool listen(void) {
  // Any number of agents can have these. The one for sampling is taken only while it is used.
  jvmtiCapabilities wanted = {.can_generate_garbage_collection_events = 1,
                              .can_get_line_numbers = 1,
                              .can_get_source_file_name = 1,
                              .can_tag_objects = 1};
  jvmtiEventCallbacks callbacks = {.ClassPrepare = sampler_on_class,
                                   .GarbageCollectionFinish = on_pause_end,
                                   .SampledObjectAlloc = sampler_on_allocation,
                                   .ThreadStart = sampler_on_thread_start};
  return (*jvmti)->AddCapabilities(jvmti, &wanted) == JVMTI_ERROR_NONE &&
         (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
         (*jvmti)->SetEventNotificationMode(
             jvmti, JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, NULL) == JVMTI_ERROR_NONE;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
  JNIEnv *jni;
  if ((*vm)->GetEnv(vm, (void **)&jni, JNI_VERSION_10) != JNI_OK ||
      (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11) != JNI_OK) {
    return JNI_ERR;
  }
  jclass library = (*jni)->FindClass(jni, "java/lang/LeakChaserLibrary");
  if (library != NULL && find_class(jni, "java/lang/Class", &class_class) &&
      find_class(jni, "java/lang/Object", &object_class) &&
      find_class(jni, "java/lang/String", &string_class) &&
      find_class(jni, "[Ljava/lang/Object;", &table_class) &&
      find_class(jni, "java/lang/Thread", &thread_class) &&
      (*jni)->RegisterNatives(jni, library, METHODS, COUNT(METHODS)) == JNI_OK && listen()) {
    return JNI_VERSION_10;
  }
  // The JDK unloads a library that fails here, so no event may be left to call it.
  (*jvmti)->DisposeEnvironment(jvmti);
  return JNI_ERR;
}
