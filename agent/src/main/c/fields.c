#include "fields.h"

#define ACC_STATIC 0x0008
#define TEXTS_PER_FIELD 3

static bool store(JNIEnv *jni, jobjectArray texts, jsize index, const char *text) {
  jstring string = (*jni)->NewStringUTF(jni, text);
  if (string == NULL) return false;
  (*jni)->SetObjectArrayElement(jni, texts, index, string);
  (*jni)->DeleteLocalRef(jni, string);
  return !(*jni)->ExceptionCheck(jni);
}

static bool describe(JNIEnv *jni, jclass type, jfieldID field, jobjectArray texts, jsize at) {
  char *name = NULL, *descriptor = NULL;
  jint modifiers;
  bool done =
      (*jvmti)->GetFieldModifiers(jvmti, type, field, &modifiers) == JVMTI_ERROR_NONE &&
      (*jvmti)->GetFieldName(jvmti, type, field, &name, &descriptor, NULL) == JVMTI_ERROR_NONE &&
      store(jni, texts, at, name) && store(jni, texts, at + 1, descriptor) &&
      ((modifiers & ACC_STATIC) == 0 || store(jni, texts, at + 2, "static"));
  library_free(name);
  library_free(descriptor);
  return done;
}

jobjectArray JNICALL fields_declared(JNIEnv *jni, jobject self, jclass type) {
  jint count;
  jfieldID *fields;
  if ((*jvmti)->GetClassFields(jvmti, type, &count, &fields) != JVMTI_ERROR_NONE) return NULL;
  jobjectArray texts = (*jni)->NewObjectArray(jni, TEXTS_PER_FIELD * count, string_class, NULL);
  for (jint i = 0; i < count && texts != NULL; i++) {
    if (!describe(jni, type, fields[i], texts, TEXTS_PER_FIELD * i)) texts = NULL;
  }
  library_free(fields);
  return texts;
}
