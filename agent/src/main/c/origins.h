// Takes the stack of a new thread or class, which the hook has reported.
#pragma once

#include "library.h"

// Fills frames[FRAMES_TO_TAKE], from the method that made the object outwards, and returns their
// number. Returns -1 for a class that is a part of ordinary loading or linkage.
int origins_take_stack(JNIEnv *jni, jobject object, jvmtiFrameInfo *frames);
