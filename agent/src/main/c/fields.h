// Lists a class's fields, and reads its statics. Reflection would load their types, and hides some
// of the JDK's.
#pragma once

#include "base.h"

jstring JNICALL fields_declared(JNIEnv *jni, jobject self, jclass type, jboolean statics,
                                jlongArray ids);
jobject JNICALL fields_static_reference(JNIEnv *jni, jobject self, jclass type, jlong id);
jlong JNICALL fields_static_number(JNIEnv *jni, jobject self, jclass type, jlong id, jchar sort);
