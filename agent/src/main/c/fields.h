// Lists a class's fields. Reflection would load their types, and hides some of the JDK's.
#pragma once

#include "library.h"

jobjectArray JNICALL fields_declared(JNIEnv *jni, jobject self, jclass type);
