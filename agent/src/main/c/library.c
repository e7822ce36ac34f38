// Connects the library to the JVM.
#include "base.h"
#include "deoptimisation.h"
#include "fields.h"
#include "roots.h"
#include "sampler.h"
#include "threads.h"

static const JNINativeMethod METHODS[] = {
    {"startSampling",
     "(Ljava/lang/ThreadLocal;Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/"
     "String;[JLjava/lang/Runnable;)I",
     (void *)sampler_start},
    {"stopSampling", "()Z", (void *)sampler_stop},
    {"enableSampling", "(Z)V", (void *)sampler_enable},
    {"hasSampledThisThread", "()Z", (void *)sampler_has_met_thread},
    {"want", "([Ljava/lang/Class;)V", (void *)sampler_want},
    {"steer", "()V", (void *)sampler_steer},
    {"forgetFrames", "()V", (void *)sampler_forget_frames},
    {"next", "(Z[Ljava/lang/Object;[J)I", (void *)sampler_next},
    {"frame", "(I)Ljava/lang/String;", (void *)sampler_frame},
    {"roots", "(J[Ljava/lang/Thread;Ljava/lang/Class;)[Ljava/lang/Object;", (void *)roots_find},
    {"declaredFields", "(Ljava/lang/Class;Z[J)Ljava/lang/String;", (void *)fields_declared},
    {"staticReference", "(Ljava/lang/Class;J)Ljava/lang/Object;", (void *)fields_static_reference},
    {"staticNumber", "(Ljava/lang/Class;JC)J", (void *)fields_static_number},
    {"frameCount", "(Ljava/lang/Thread;)I", (void *)threads_frame_count},
    {"processorNanos", "()J", (void *)threads_processor_nanos},
    {"nap", "()V", (void *)threads_nap},
};

static bool listen(void) {
  // Any number of agents can have these. The one for sampling is taken only while it is used.
  jvmtiCapabilities wanted = {.can_generate_garbage_collection_events = 1,
                              .can_get_current_thread_cpu_time = 1,
                              .can_get_line_numbers = 1,
                              .can_get_source_file_name = 1,
                              .can_tag_objects = 1};
  jvmtiEventCallbacks callbacks = {.DynamicCodeGenerated = deoptimisation_on_code,
                                   .GarbageCollectionFinish = base_on_pause_end,
                                   .SampledObjectAlloc = sampler_on_allocation};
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
  if (base_find_classes(jni) &&
      (*jni)->RegisterNatives(jni, library_class, METHODS, COUNT(METHODS)) == JNI_OK && listen()) {
    deoptimisation_start(jni);
    return JNI_VERSION_10;
  }
  // The JDK unloads a library that fails here, so no event may be left to call it.
  (*jvmti)->DisposeEnvironment(jvmti);
  return JNI_ERR;
}
