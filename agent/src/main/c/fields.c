#include "fields.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ACC_STATIC 0x0008

typedef struct {
  char *text;
  size_t length;
} List;

// Appends the first letter of the field's descriptor, its name and a semicolon, which no name has.
static bool append(List *list, jclass type, jfieldID field) {
  char *name = NULL, *descriptor = NULL, *longer = NULL;
  if ((*jvmti)->GetFieldName(jvmti, type, field, &name, &descriptor, NULL) == JVMTI_ERROR_NONE) {
    size_t length = strlen(name);
    longer = realloc(list->text, list->length + length + 3);
    if (longer != NULL) {
      longer[list->length] = descriptor[0];
      memcpy(longer + list->length + 1, name, length);
      memcpy(longer + list->length + 1 + length, ";", 2);
      *list = (List){longer, list->length + length + 2};
    }
  }
  base_free(name);
  base_free(descriptor);
  return longer != NULL;
}

jstring JNICALL fields_declared(JNIEnv *jni, jobject self, jclass type, jboolean statics,
                                jlongArray ids) {
  jint count;
  jfieldID *fields;
  if ((*jvmti)->GetClassFields(jvmti, type, &count, &fields) != JVMTI_ERROR_NONE) return NULL;
  List list = {NULL, 0};
  jsize room = (*jni)->GetArrayLength(jni, ids), listed = 0;
  bool done = true;
  for (jint i = 0; i < count && done; i++) {
    jint modifiers;
    done = (*jvmti)->GetFieldModifiers(jvmti, type, fields[i], &modifiers) == JVMTI_ERROR_NONE;
    if (done && ((modifiers & ACC_STATIC) != 0) == (statics != 0)) {
      jlong id = (jlong)(intptr_t)fields[i];
      if (listed < room) (*jni)->SetLongArrayRegion(jni, ids, listed++, 1, &id);
      done = !(*jni)->ExceptionCheck(jni) && append(&list, type, fields[i]);
    }
  }
  base_free(fields);
  jstring text = done ? (*jni)->NewStringUTF(jni, list.text == NULL ? "" : list.text) : NULL;
  free(list.text);
  return text;
}

jobject JNICALL fields_static_reference(JNIEnv *jni, jobject self, jclass type, jlong id) {
  return (*jni)->GetStaticObjectField(jni, type, (jfieldID)(intptr_t)id);
}

jlong JNICALL fields_static_number(JNIEnv *jni, jobject self, jclass type, jlong id, jchar sort) {
  jfieldID field = (jfieldID)(intptr_t)id;
  return sort == 'J' ? (*jni)->GetStaticLongField(jni, type, field)
                     : (*jni)->GetStaticIntField(jni, type, field);
}
