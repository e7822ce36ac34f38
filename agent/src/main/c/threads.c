#include "threads.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <time.h>
#endif

jint JNICALL threads_frame_count(JNIEnv *jni, jobject self, jthread thread) {
  jint count;
  return (*jvmti)->GetFrameCount(jvmti, thread, &count) == JVMTI_ERROR_NONE ? count : 0;
}

jlong JNICALL threads_processor_nanos(JNIEnv *jni, jobject self) {
  jlong nanos;
  return (*jvmti)->GetCurrentThreadCpuTime(jvmti, &nanos) == JVMTI_ERROR_NONE ? nanos
                                                                              : base_nanos();
}

void JNICALL threads_nap(JNIEnv *jni, jobject self) {
#ifdef _WIN32
  Sleep(1);
#else
  nanosleep(&(struct timespec){.tv_nsec = 200 * 1000}, NULL);
#endif
}
