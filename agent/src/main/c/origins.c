#include "origins.h"

#include <string.h>

#include "names.h"
#include "stacks.h"

// A static initialiser that lies deeper than this goes unnoticed.
#define DEEPEST 128

// The top few frames usually show why a class is defined, so the rest need not be read.
#define NEAREST 12

static const char *const HOOKS[] = {"threadCreated", "classDefined"};
static const char *const CONSTRUCTOR[] = {"<init>"};

// The methods that load or generate a class only once, for their first caller.
static const char *const LINKAGE[] = {"loadClass",
                                      "loadClassOrNull",
                                      "<clinit>",
                                      "linkCallSite",
                                      "linkDynamicConstant",
                                      "linkMethod",
                                      "linkMethodHandleConstant",
                                      "compileToBytecode",
                                      "loadSpecies",
                                      "acquireMethodAccessor",
                                      "acquireConstructorAccessor",
                                      "generateMethod",
                                      "generateConstructor"};

static int take(jvmtiFrameInfo *frames, jint most) {
  jint count;
  jvmtiError error = (*jvmti)->GetStackTrace(jvmti, NULL, 0, most, frames, &count);
  return error == JVMTI_ERROR_NONE ? count : 0;
}

static bool has_linkage(const jvmtiFrameInfo *frames, int count) {
  for (int i = 0; i < count; i++) {
    if (names_is_among(frames[i].method, LINKAGE, COUNT(LINKAGE))) return true;
  }
  return false;
}

static bool constructs(JNIEnv *jni, jmethodID method, jobject object) {
  jclass type;
  if (!names_is_among(method, CONSTRUCTOR, COUNT(CONSTRUCTOR)) ||
      (*jvmti)->GetMethodDeclaringClass(jvmti, method, &type) != JVMTI_ERROR_NONE) {
    return false;
  }
  bool its_own = (*jni)->IsInstanceOf(jni, object, type);
  (*jni)->DeleteLocalRef(jni, type);
  return its_own;
}

// The hook and each of the agent's methods that it calls have the same name.
static int after_hook(const jvmtiFrameInfo *frames, int count) {
  int first = 0;
  while (first < count && !names_is_among(frames[first].method, HOOKS, COUNT(HOOKS))) first++;
  while (first < count && names_is_among(frames[first].method, HOOKS, COUNT(HOOKS))) first++;
  return first;
}

int origins_take_stack(JNIEnv *jni, jobject object, jvmtiFrameInfo *frames) {
  jvmtiFrameInfo all[DEEPEST];
  bool is_class = (*jni)->IsInstanceOf(jni, object, class_class);
  if (is_class && has_linkage(all, take(all, NEAREST))) return -1;
  int count = take(all, is_class ? DEEPEST : NEAREST + FRAMES_TO_TAKE);
  if (is_class && has_linkage(all, count)) return -1;
  int first = after_hook(all, count);
  while (first < count && constructs(jni, all[first].method, object)) first++;
  int kept = count - first < FRAMES_TO_TAKE ? count - first : FRAMES_TO_TAKE;
  memcpy(frames, all + first, (size_t)kept * sizeof *frames);
  return kept;
}
