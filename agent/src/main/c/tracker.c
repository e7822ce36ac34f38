#include "tracker.h"

#include <stdatomic.h>

// The counts of the Java class Clock: these two, and then those of transactions.
#define SAMPLED_WORK 0
#define HOOKED_WORK 1
#define MOST_COUNTS 128

static jfieldID thread_locals, map_table, entry_value;
static jfieldID state_busy, state_top;
static jfieldID frame_closed, frame_outer, frame_shared, frame_tracks_all, frame_owner;

static jint states_hash;
static jclass states_value_class;
static jlongArray counts;
static jsize counts_length;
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

bool tracker_connect(JNIEnv *jni, jobject states, jclass state_class, jclass frame_class,
                     jlongArray clock) {
  const char *frame = "Lio/leakchaser/tracker/live/Frame;";
  counts_length = (*jni)->GetArrayLength(jni, clock);
  sampled_work = 0;
  return counts_length > HOOKED_WORK && counts_length <= MOST_COUNTS &&
         find_jdk_fields(jni, states) && find(jni, state_class, "busy", "Z", &state_busy) &&
         find(jni, state_class, "top", frame, &state_top) &&
         find(jni, frame_class, "closed", "Z", &frame_closed) &&
         find(jni, frame_class, "outer", frame, &frame_outer) &&
         find(jni, frame_class, "shared", "Z", &frame_shared) &&
         find(jni, frame_class, "tracksEveryObject", "Z", &frame_tracks_all) &&
         find(jni, frame_class, "owner", "Lio/leakchaser/tracker/live/Owner;", &frame_owner) &&
         (states_value_class = (*jni)->NewGlobalRef(jni, state_class)) != NULL &&
         (counts = (*jni)->NewGlobalRef(jni, clock)) != NULL;
}

void tracker_disconnect(JNIEnv *jni) {
  if (states_value_class != NULL) (*jni)->DeleteGlobalRef(jni, states_value_class);
  if (counts != NULL) (*jni)->DeleteGlobalRef(jni, counts);
  states_value_class = NULL;
  counts = NULL;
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

void tracker_add_work(JNIEnv *jni, double bytes) {
  jlong total = sampled_work += (jlong)bytes;
  (*jni)->SetLongArrayRegion(jni, counts, SAMPLED_WORK, 1, &total);
}

Moment tracker_now(JNIEnv *jni) {
  jlong values[MOST_COUNTS] = {0};
  (*jni)->GetLongArrayRegion(jni, counts, 0, counts_length, values);
  Moment now = {0, sampled_work + values[HOOKED_WORK]};
  for (jsize i = HOOKED_WORK + 1; i < counts_length; i++) now.transactions += values[i];
  return now;
}
