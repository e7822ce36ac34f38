#include <jni.h>
#include <string.h>

/* Trusts its caller's length, as much native code does. */
JNIEXPORT void JNICALL Java_io_leakchaser_it_programs_Corruptions_fill(JNIEnv *env, jclass type,
                                                                       jobject buffer,
                                                                       jint length) {
  memset((*env)->GetDirectBufferAddress(env, buffer), 'x', length);
}
