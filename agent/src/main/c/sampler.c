#include "sampler.h"

#include <stdatomic.h>

#include "deoptimisation.h"
#include "pace.h"
#include "samples.h"
#include "tracker.h"

#define MOST_WORK_OF_A_TABLE 4096
#define MOST_WANTED 8

// These must equal the constants of LeakChaserLibrary.
#define NO_SAMPLE (-1)
#define BUSY (-2)
#define NUMBERS_BEFORE_FRAMES 3

static const jvmtiCapabilities SAMPLING = {.can_generate_sampled_object_alloc_events = 1};

// Disabling an event does not wait for the threads that are in its callback, so they are counted.
static _Atomic bool running;
static _Atomic int visitors;
static bool has_capability;

// The turn at the samples guards these. The stack is that of the sample that Java took last.
static jweak wanted[MOST_WANTED];
static Stack lent;

// The JVM draws the distance to a thread's next sample when it takes one. This is the interval of
// that draw; 0 before the thread's first.
static _Thread_local jint drawn_with;
static _Thread_local bool ignored;

void sampler_ignore_this_thread(bool ignore) { ignored = ignore; }

static bool enter(void) {
  visitors++;
  if (running) return true;
  visitors--;
  return false;
}

static void leave(void) { visitors--; }

static bool is_wanted(JNIEnv *jni, jclass type) {
  for (int i = 0; i < MOST_WANTED && wanted[i] != NULL; i++) {
    if ((*jni)->IsSameObject(jni, wanted[i], type)) return true;
  }
  return false;
}

static void keep(JNIEnv *jni, jobject object, jlong size, jobject owner, bool shared) {
  jvmtiFrameInfo frames[FRAMES_TO_TAKE];
  jint depth;
  if ((*jvmti)->GetStackTrace(jvmti, NULL, 0, FRAMES_TO_TAKE, frames, &depth) != JVMTI_ERROR_NONE)
    return;
  Sample *sample = samples_add(jni);
  *sample =
      (Sample){.size = size, .nanos = base_nanos(), .pauses = base_pauses(), .shared = shared};
  stacks_keep(jni, frames, depth, &sample->stack);
  sample->owner = owner == NULL ? NULL : (*jni)->NewGlobalRef(jni, owner);
  sample->object = (*jni)->NewWeakGlobalRef(jni, object);
  // NewWeakGlobalRef throws if native memory has run out. The application must not see that error.
  if (sample->object == NULL) (*jni)->ExceptionClear(jni);
}

static void take(JNIEnv *jni, jthread thread, jobject object, jclass type, jlong size,
                 jint interval) {
  jobject owner;
  Place place = tracker_place(jni, thread, &owner);
  if (place == PLACE_AGENT) return;
  // The bytes that it stands for, about. A list that copies its table for each new element would
  // speed up the clock as it grows, and its leak would seem to slow down.
  double bytes = (double)size + (double)interval * interval / ((double)interval + (double)size / 2);
  bool is_long_table =
      size > MOST_WORK_OF_A_TABLE && (*jni)->IsInstanceOf(jni, object, table_class);
  Steering steering =
      tracker_add_work(jni, is_long_table ? bytes * MOST_WORK_OF_A_TABLE / (double)size : bytes);
  bool has_turn = samples_try_enter();
  // The hooks report threads and classes, and all that some transactions make.
  if (pace_admits(bytes, has_turn && is_wanted(jni, type), steering.density) && has_turn &&
      place != PLACE_HOOKED && !(*jni)->IsSameObject(jni, type, class_class) &&
      !(*jni)->IsInstanceOf(jni, object, thread_class) && pace_has_room_for(size)) {
    keep(jni, object, size, owner, place == PLACE_SHARE);
  }
  if (has_turn) samples_leave();
  if (steering.calls_back && !deoptimisation_may_be_under_way(jni)) {
    ignored = true;
    tracker_call_back(jni);
    ignored = false;
  }
}

void JNICALL sampler_on_allocation(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject object,
                                   jclass type, jlong size) {
  if (!enter()) return;
  jint interval = drawn_with == 0 ? pace_interval() : drawn_with;
  drawn_with = pace_interval();
  if (!ignored && !(*jni)->ExceptionCheck(jni)) take(jni, thread, object, type, size, interval);
  leave();
}

jboolean JNICALL sampler_has_met_thread(JNIEnv *jni, jobject self) { return drawn_with != 0; }

void JNICALL sampler_steer(JNIEnv *jni, jobject self) {
  if (!enter()) return;
  pace_correct();
  leave();
}

void JNICALL sampler_want(JNIEnv *jni, jobject self, jobjectArray classes) {
  if (!samples_try_enter()) return;
  jsize count = classes == NULL ? 0 : (*jni)->GetArrayLength(jni, classes);
  for (jsize i = 0; i < MOST_WANTED; i++) {
    if (wanted[i] != NULL) (*jni)->DeleteWeakGlobalRef(jni, wanted[i]);
    bool is_given = i < count && !(*jni)->ExceptionCheck(jni);
    wanted[i] = is_given
                    ? (*jni)->NewWeakGlobalRef(jni, (*jni)->GetObjectArrayElement(jni, classes, i))
                    : NULL;
  }
  if (running) pace_set_wanting(count > 0);
  samples_leave();
}

void JNICALL sampler_forget_frames(JNIEnv *jni, jobject self) {
  if (!samples_try_enter()) return;
  stacks_forget();
  samples_leave();
}

static void lend(JNIEnv *jni, const Sample *sample, jobject object, jobjectArray objects,
                 jlongArray numbers) {
  stacks_release(&lent);
  lent = sample->stack;
  stacks_share(&lent);
  // In the order of the constants of LeakChaserLibrary.
  jlong values[NUMBERS_BEFORE_FRAMES + STACK_DEPTH] = {sample->size, sample->nanos, sample->shared};
  for (int i = 0; i < lent.depth; i++)
    values[NUMBERS_BEFORE_FRAMES + i] = (jlong)stacks_hash(&lent, i);
  (*jni)->SetLongArrayRegion(jni, numbers, 0, NUMBERS_BEFORE_FRAMES + lent.depth, values);
  jobject referents[] = {object, sample->owner};
  for (jsize i = 0; i < (jsize)COUNT(referents) && !(*jni)->ExceptionCheck(jni); i++) {
    (*jni)->SetObjectArrayElement(jni, objects, i, referents[i]);
  }
}

jint JNICALL sampler_next(JNIEnv *jni, jobject self, jboolean only_survivors, jobjectArray objects,
                          jlongArray numbers) {
  if (!samples_try_enter()) return BUSY;
  jint depth = NO_SAMPLE;
  for (const Sample *sample; depth == NO_SAMPLE && (sample = samples_oldest()) != NULL;) {
    if (only_survivors && sample->pauses == base_pauses()) break;
    jobject object = sample->object == NULL ? NULL : (*jni)->NewLocalRef(jni, sample->object);
    if (object != NULL) {
      lend(jni, sample, object, objects, numbers);
      depth = lent.depth;
    }
    samples_drop_oldest(jni);
  }
  samples_leave();
  return depth;
}

jstring JNICALL sampler_frame(JNIEnv *jni, jobject self, jint index) {
  return (*jni)->NewStringUTF(jni,
                              index >= 0 && index < lent.depth ? stacks_text(&lent, index) : "");
}

static jvmtiError set_event(bool enabled) {
  return (*jvmti)->SetEventNotificationMode(jvmti, enabled ? JVMTI_ENABLE : JVMTI_DISABLE,
                                            JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL);
}

void JNICALL sampler_enable(JNIEnv *jni, jobject self, jboolean enabled) {
  if (running) set_event(enabled);
}

jboolean JNICALL sampler_stop(JNIEnv *jni, jobject self) {
  running = false;
  if (has_capability) set_event(false);
  if (visitors != 0) return false;
  if (has_capability) {
    (*jvmti)->SetHeapSamplingInterval(jvmti, DEFAULT_INTERVAL);
    (*jvmti)->RelinquishCapabilities(jvmti, &SAMPLING);
    has_capability = false;
  }
  sampler_want(jni, self, NULL);
  while (samples_oldest() != NULL) samples_drop_oldest(jni);
  stacks_release(&lent);
  lent.depth = 0;
  stacks_forget();
  tracker_disconnect(jni);
  return true;
}

jint JNICALL sampler_start(JNIEnv *jni, jobject self, jobject states, jclass state_class,
                           jclass frame_class, jstring frame_descriptor, jstring owner_descriptor,
                           jlongArray clock, jobject observer) {
  // An earlier agent may have stopped while threads were still in the callback.
  if (!sampler_stop(jni, self)) return JVMTI_ERROR_INTERNAL;
  jvmtiError error = (*jvmti)->AddCapabilities(jvmti, &SAMPLING);
  if (error != JVMTI_ERROR_NONE) return error;
  has_capability = true;
  Connection connection = {states,           state_class, frame_class, frame_descriptor,
                           owner_descriptor, clock,       observer};
  if (!tracker_connect(jni, &connection)) {
    (*jni)->ExceptionClear(jni);
    error = JVMTI_ERROR_INVALID_FIELDID;
  } else {
    pace_start();
    running = true;
    error = set_event(true);
  }
  if (error != JVMTI_ERROR_NONE) sampler_stop(jni, self);
  return error;
}
