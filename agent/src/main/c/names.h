// Turns methods into text. A jmethodID can crash the JVM once its class is unloaded, so each
// method given here must be on the caller's stack, or its class must be held by the caller.
#pragma once

#include "base.h"

// Longer text is cut off.
#define LONGEST_NAME 400

// Writes "a.B.method" into text[LONGEST_NAME]. Returns false if the JVM cannot tell.
bool names_of_method(JNIEnv *jni, jmethodID method, char *text);

// Returns "a.B.method(B.java:12)", or "" for a frame that stack traces leave out. The caller frees
// it. NULL means that there is no memory.
char *names_of_frame(JNIEnv *jni, jvmtiFrameInfo frame);
