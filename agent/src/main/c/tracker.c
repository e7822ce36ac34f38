#include "tracker.h"

#include <stdatomic.h>

// The slots that the Java class Clock shares.
#define SAMPLED_WORK 0
#define CALLS_BACK 1
#define DENSITY 2

static jfieldID thread_locals, map_table, entry_value;
static jfieldID state_busy, state_top;
static jfieldID frame_closed, frame_outer, frame_shared, frame_tracks_all, frame_owner;

static jint states_hash;
static jclass states_value_class;
static jlongArray counts;
static jobject observer;
static jmethodID observer_run;
static _Atomic jlong sampled_work;

static bool find(JNIEnv *jni, jclass type, const char *name, const char *descriptor,
                 jfieldID *field) {
  *field = type == NULL ? NULL : (*jni)->GetFieldID(jni, type, name, descriptor);
  return *field != NULL;
}

static bool find_jdk_fields(JNIEnv *jni, jobject states) {
  jfieldID hash;
  if (!find(jni, (*jni)->GetObjectClass(jni, states), "threadLocalHashCode", "I", &hash)) {
    return false;
  }
  states_hash = (*jni)->GetIntField(jni, states, hash);
  return find(jni, thread_class, "threadLocals", "Ljava/lang/ThreadLocal$ThreadLocalMap;",
              &thread_locals) &&
         find(jni, (*jni)->FindClass(jni, "java/lang/ThreadLocal$ThreadLocalMap"), "table",
              "[Ljava/lang/ThreadLocal$ThreadLocalMap$Entry;", &map_table) &&
         find(jni, (*jni)->FindClass(jni, "java/lang/ThreadLocal$ThreadLocalMap$Entry"), "value",
              "Ljava/lang/Object;", &entry_value);
}

static bool find_by(JNIEnv *jni, jclass type, const char *name, jstring descriptor,
                    jfieldID *field) {
  const char *text = (*jni)->GetStringUTFChars(jni, descriptor, NULL);
  if (text == NULL) return false;
  bool found = find(jni, type, name, text, field);
  (*jni)->ReleaseStringUTFChars(jni, descriptor, text);
  return found;
}

bool tracker_connect(JNIEnv *jni, const Connection *to) {
  sampled_work = 0;
  return (*jni)->GetArrayLength(jni, to->clock) > DENSITY && find_jdk_fields(jni, to->states) &&
         find(jni, to->state_class, "busy", "Z", &state_busy) &&
         find_by(jni, to->state_class, "top", to->frame_descriptor, &state_top) &&
         find(jni, to->frame_class, "closed", "Z", &frame_closed) &&
         find_by(jni, to->frame_class, "outer", to->frame_descriptor, &frame_outer) &&
         find(jni, to->frame_class, "shared", "Z", &frame_shared) &&
         find(jni, to->frame_class, "tracksEveryObject", "Z", &frame_tracks_all) &&
         find_by(jni, to->frame_class, "owner", to->owner_descriptor, &frame_owner) &&
         (observer_run = (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, to->observer), "run",
                                             "()V")) != NULL &&
         (observer = (*jni)->NewGlobalRef(jni, to->observer)) != NULL &&
         (states_value_class = (*jni)->NewGlobalRef(jni, to->state_class)) != NULL &&
         (counts = (*jni)->NewGlobalRef(jni, to->clock)) != NULL;
}

void tracker_disconnect(JNIEnv *jni) {
  jobject *kept[] = {&observer, &states_value_class, &counts};
  for (size_t i = 0; i < COUNT(kept); i++) {
    if (*kept[i] != NULL) (*jni)->DeleteGlobalRef(jni, *kept[i]);
    *kept[i] = NULL;
  }
}

// Follows a field and drops the reference to its object, so that a loop needs no more of them.
static jobject follow(JNIEnv *jni, jobject object, jfieldID field) {
  if (object == NULL) return NULL;
  jobject value = (*jni)->GetObjectField(jni, object, field);
  (*jni)->DeleteLocalRef(jni, object);
  return value;
}

// Probes as ThreadLocal.get does. It recognises the entry by its value, since reading a weak key
// would keep that key alive.
static jobject find_state(JNIEnv *jni, jthread thread) {
  jobject map = thread == NULL ? NULL : (*jni)->GetObjectField(jni, thread, thread_locals);
  jobjectArray table = follow(jni, map, map_table);
  jsize length = table == NULL ? 0 : (*jni)->GetArrayLength(jni, table);
  for (jsize probe = 0; probe < length; probe++) {
    jsize slot = ((states_hash & (length - 1)) + probe) & (length - 1);
    jobject entry = (*jni)->GetObjectArrayElement(jni, table, slot);
    if (entry == NULL) break;
    jobject value = follow(jni, entry, entry_value);
    if (value == NULL) continue;
    if ((*jni)->IsInstanceOf(jni, value, states_value_class)) return value;
    (*jni)->DeleteLocalRef(jni, value);
  }
  return NULL;
}

Place tracker_place(JNIEnv *jni, jthread thread, jobject *owner) {
  *owner = NULL;
  jobject state = find_state(jni, thread);
  if (state != NULL && (*jni)->GetBooleanField(jni, state, state_busy)) return PLACE_AGENT;
  jobject frame = follow(jni, state, state_top);
  while (frame != NULL && (*jni)->GetBooleanField(jni, frame, frame_closed)) {
    frame = follow(jni, frame, frame_outer);
  }
  if (frame != NULL && (*jni)->GetBooleanField(jni, frame, frame_shared)) return PLACE_SHARE;
  if (frame != NULL && (*jni)->GetBooleanField(jni, frame, frame_tracks_all)) return PLACE_HOOKED;
  *owner = follow(jni, frame, frame_owner);
  return PLACE_SAMPLED;
}

Steering tracker_add_work(JNIEnv *jni, double bytes) {
  jlong slots[DENSITY + 1];
  (*jni)->GetLongArrayRegion(jni, counts, 0, COUNT(slots), slots);
  jlong total = sampled_work += (jlong)bytes;
  if (!(*jni)->ExceptionCheck(jni))
    (*jni)->SetLongArrayRegion(jni, counts, SAMPLED_WORK, 1, &total);
  return (Steering){!(*jni)->ExceptionCheck(jni) && slots[CALLS_BACK] != 0, slots[DENSITY]};
}

void tracker_call_back(JNIEnv *jni) {
  (*jni)->CallVoidMethod(jni, observer, observer_run);
  if ((*jni)->ExceptionCheck(jni)) (*jni)->ExceptionClear(jni);
}
