#include "names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The JDK's pregenerated method handle code, such as Invokers$Holder.
static const char HANDLE_PACKAGE[] = "java.lang.invoke.";
static const char HANDLE_HOLDER[] = "$Holder.";

// A method handle creates objects here, such as a lambda. The code that called it is what matters.
static const char *const HANDLE_ALLOCATORS[] = {
    "jdk.internal.misc.Unsafe.allocateInstance",
    "java.lang.invoke.DirectMethodHandle.allocateInstance"};

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

// Text that was cut off must not end inside a multi-byte character, which JNI forbids.
static void end_at_whole_character(char *text, int wanted_length) {
  if (wanted_length < LONGEST_NAME) return;
  size_t end = LONGEST_NAME - 1;
  while (end > 0 && (unsigned char)text[end - 1] >= 0x80) end--;
  text[end] = '\0';
}

// Turns "La/B;" into "a.B", in place. Only the signature of a hidden class has a dot, which
// Class.getName gives as a slash.
static const char *to_class_name(char *signature) {
  for (char *at = signature; *at != '\0'; at++) {
    if (*at == '/') {
      *at = '.';
    } else if (*at == '.') {
      *at = '/';
    } else if (*at == ';') {
      *at = '\0';
    }
  }
  return signature + 1;
}

static bool write_method(jclass type, jmethodID method, char *text) {
  char *signature = NULL, *name = NULL;
  bool known = (*jvmti)->GetClassSignature(jvmti, type, &signature, NULL) == JVMTI_ERROR_NONE &&
               (*jvmti)->GetMethodName(jvmti, method, &name, NULL, NULL) == JVMTI_ERROR_NONE;
  if (known) {
    int length = snprintf(text, LONGEST_NAME, "%s.%s", to_class_name(signature), name);
    end_at_whole_character(text, length);
  }
  base_free(signature);
  base_free(name);
  return known;
}

bool names_of_method(JNIEnv *jni, jmethodID method, char *text) {
  jclass type;
  if ((*jvmti)->GetMethodDeclaringClass(jvmti, method, &type) != JVMTI_ERROR_NONE) return false;
  bool known = write_method(type, method, text);
  (*jni)->DeleteLocalRef(jni, type);
  return known;
}

// Returns -1 if it is not known. The table need not be sorted.
static int line_of(jvmtiFrameInfo frame) {
  jint count;
  jvmtiLineNumberEntry *table;
  if ((*jvmti)->GetLineNumberTable(jvmti, frame.method, &count, &table) != JVMTI_ERROR_NONE) {
    return -1;
  }
  jvmtiLineNumberEntry best = {.start_location = 0, .line_number = -1};
  for (jint i = 0; i < count; i++) {
    jlocation start = table[i].start_location;
    if (start <= frame.location && start >= best.start_location) best = table[i];
  }
  base_free(table);
  return best.line_number;
}

static void append_place(jclass type, jvmtiFrameInfo frame, char *text) {
  char *file;
  if ((*jvmti)->GetSourceFileName(jvmti, type, &file) != JVMTI_ERROR_NONE) file = NULL;
  const char *source = file == NULL ? "Unknown Source" : file;
  int line = line_of(frame);
  int used = (int)strlen(text);
  size_t room = (size_t)(LONGEST_NAME - used);
  int added = line < 0 ? snprintf(text + used, room, "(%s)", source)
                       : snprintf(text + used, room, "(%s:%d)", source, line);
  end_at_whole_character(text, used + added);
  base_free(file);
}

static bool is_hidden(const char *method) {
  for (size_t i = 0; i < COUNT(HANDLE_ALLOCATORS); i++) {
    if (strcmp(method, HANDLE_ALLOCATORS[i]) == 0) return true;
  }
  return strchr(method, '/') != NULL ||
         (starts_with(method, HANDLE_PACKAGE) && strstr(method, HANDLE_HOLDER) != NULL);
}

char *names_of_frame(JNIEnv *jni, jvmtiFrameInfo frame) {
  char text[LONGEST_NAME] = "";
  jclass type;
  if ((*jvmti)->GetMethodDeclaringClass(jvmti, frame.method, &type) == JVMTI_ERROR_NONE) {
    if (write_method(type, frame.method, text) && !is_hidden(text)) {
      append_place(type, frame, text);
    } else {
      text[0] = '\0';
    }
    (*jni)->DeleteLocalRef(jni, type);
  }
  size_t size = strlen(text) + 1;
  char *copy = malloc(size);
  return copy == NULL ? NULL : memcpy(copy, text, size);
}
