#include "sampler.h"

#include <math.h>
#include <stdatomic.h>

#include "origins.h"
#include "pace.h"
#include "samples.h"
#include "tracker.h"

// Must equal LeakChaserHook.LONG_ARRAY.
#define LONG_ARRAY 256

#define MOST_WORK_OF_A_TABLE 4096

// These must equal the constants of LeakChaserLibrary.
#define NO_SAMPLE (-1)
#define SURVIVORS (-1)

static const jvmtiCapabilities SAMPLING = {.can_generate_sampled_object_alloc_events = 1};

// Disabling an event does not wait for the threads that are in its callback, so they are counted.
static _Atomic bool running;
static _Atomic int visitors;

static bool has_capability;

static _Atomic jlong bytes_since_pause;

// The oldest sample, while Java may still ask for its frames.
static const Sample *lent;

// The JVM draws the distance to a thread's next sample when it takes one, and when the thread
// starts. This is the interval of that draw; 0 for a thread that was there before us.
static _Thread_local jint drawn_with;

static _Thread_local bool ignored;

// Whether the thread's last event came from the agent's own code.
static _Thread_local bool was_in_agent;

void sampler_ignore_this_thread(bool ignore) { ignored = ignore; }

static bool enter(void) {
  visitors++;
  if (running) return true;
  visitors--;
  return false;
}

static void leave(void) { visitors--; }

static void release(JNIEnv *jni, const Sample *sample) {
  if (sample->object != NULL) (*jni)->DeleteWeakGlobalRef(jni, sample->object);
  if (sample->owner != NULL) (*jni)->DeleteGlobalRef(jni, sample->owner);
  stacks_release(&sample->stack);
}

static void keep(JNIEnv *jni, Sample *sample, jobject object, jobject owner,
                 const jvmtiFrameInfo *frames, int depth) {
  sample->nanos = library_nanos();
  sample->birth = tracker_now(jni);
  stacks_keep(jni, frames, depth, &sample->stack);
  sample->owner = owner == NULL ? NULL : (*jni)->NewGlobalRef(jni, owner);
  sample->object = (*jni)->NewWeakGlobalRef(jni, object);
  // NewWeakGlobalRef throws if native memory has run out. The application must not see that error.
  if (sample->object == NULL) (*jni)->ExceptionClear(jni);
  if (sample->object == NULL || !samples_add(sample)) release(jni, sample);
}

static jint length_if_long(JNIEnv *jni, jobject object, jclass type, jlong size) {
  jboolean is_array;
  if (size < LONG_ARRAY || (*jvmti)->IsArrayClass(jvmti, type, &is_array) != JVMTI_ERROR_NONE ||
      !is_array) {
    return 0;
  }
  jint length = (*jni)->GetArrayLength(jni, object);
  return length < LONG_ARRAY ? 0 : length;
}

// A list that copies its table for each new element would speed up the clock as it grows, and its
// leak would seem to slow down. So a table counts as no more than a short one.
static double work_of(JNIEnv *jni, jobject object, jlong size) {
  bool is_long_table =
      size > MOST_WORK_OF_A_TABLE && (*jni)->IsInstanceOf(jni, object, table_class);
  return is_long_table ? MOST_WORK_OF_A_TABLE : (double)size;
}

// Returns whether the sample was kept.
static bool take(JNIEnv *jni, jthread thread, jobject object, jclass type, jlong size,
                 double chance) {
  jobject owner;
  Place place = tracker_place(jni, thread, &owner);
  was_in_agent = place == PLACE_AGENT;
  if (was_in_agent) return false;
  tracker_add_work(jni, work_of(jni, object, size) / chance);
  // The hook reports threads and classes, one by one.
  if (place == PLACE_HOOKED || (*jni)->IsSameObject(jni, type, class_class) ||
      (*jni)->IsInstanceOf(jni, object, thread_class)) {
    return false;
  }
  jvmtiFrameInfo frames[FRAMES_TO_TAKE];
  jint depth;
  if ((*jvmti)->GetStackTrace(jvmti, NULL, 0, FRAMES_TO_TAKE, frames, &depth) != JVMTI_ERROR_NONE) {
    return false;
  }
  Sample sample = {.size = size,
                   .weight = (float)(1 / chance),
                   .length = length_if_long(jni, object, type, size),
                   .by_bytes = true,
                   .shared = place == PLACE_SHARE};
  keep(jni, &sample, object, owner, frames, depth);
  return true;
}

void JNICALL sampler_on_allocation(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject object,
                                   jclass type, jlong size) {
  if (!enter()) return;
  jint interval = drawn_with == 0 ? DEFAULT_INTERVAL : drawn_with;
  drawn_with = pace_interval();
  double chance = -expm1(-(double)size / interval);
  bytes_since_pause += (jlong)((double)size / chance);
  bool wanted = !ignored && !(*jni)->ExceptionCheck(jni);
  pace_count_event(wanted && take(jni, thread, object, type, size, chance));
  leave();
}

void sampler_on_pause_end(void) { bytes_since_pause = 0; }

jlong JNICALL sampler_bytes_since_pause(JNIEnv *jni, jobject self) { return bytes_since_pause; }

void JNICALL sampler_on_thread_start(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
  // The JVM announces the main thread after premain, when it has long had its first sample.
  if (drawn_with == 0) drawn_with = pace_interval();
}

void JNICALL sampler_on_class(jvmtiEnv *env, JNIEnv *jni, jthread thread, jclass type) {
  char *signature;
  if (was_in_agent || (*env)->GetClassSignature(env, type, &signature, NULL) != JVMTI_ERROR_NONE)
    return;
  pace_count_class(signature);
  (*env)->Deallocate(env, (unsigned char *)signature);
}

jboolean JNICALL sampler_has_met_thread(JNIEnv *jni, jobject self) { return drawn_with != 0; }

void JNICALL sampler_add(JNIEnv *jni, jobject self, jobject object, jfloat weight) {
  if (!enter()) return;
  jvmtiFrameInfo frames[FRAMES_TO_TAKE];
  int depth = origins_take_stack(jni, object, frames);
  Sample sample = {.weight = weight};
  jthread thread;
  jobject owner;
  if (depth >= 0 && (*jvmti)->GetObjectSize(jvmti, object, &sample.size) == JVMTI_ERROR_NONE &&
      (*jvmti)->GetCurrentThread(jvmti, &thread) == JVMTI_ERROR_NONE &&
      tracker_place(jni, thread, &owner) == PLACE_SAMPLED) {
    tracker_add_work(jni, (double)sample.size * weight);
    keep(jni, &sample, object, owner, frames, depth);
  }
  leave();
}

void JNICALL sampler_steer(JNIEnv *jni, jobject self) {
  if (!enter()) return;
  pace_correct();
  leave();
}

void JNICALL sampler_age(JNIEnv *jni, jobject self) {
  samples_age();
  stacks_forget();
}

static void drop_oldest(JNIEnv *jni, const Sample *oldest) {
  release(jni, oldest);
  samples_remove_oldest();
  lent = NULL;
}

static void describe(JNIEnv *jni, const Sample *sample, jobjectArray objects, jdoubleArray numbers,
                     jlongArray frames) {
  // In the order of the constants of LeakChaserLibrary.
  jdouble values[] = {(jdouble)sample->size,
                      sample->weight,
                      sample->length,
                      sample->by_bytes,
                      (jdouble)sample->nanos,
                      (jdouble)sample->birth.transactions,
                      (jdouble)sample->birth.work,
                      (jint)sample->site,
                      sample->site_births,
                      sample->site_first_work,
                      sample->shared};
  jlong hashes[STACK_DEPTH];
  for (int i = 0; i < sample->stack.depth; i++) hashes[i] = (jlong)stacks_hash(&sample->stack, i);
  jobject referents[] = {(*jni)->NewLocalRef(jni, sample->object), sample->owner};
  (*jni)->SetDoubleArrayRegion(jni, numbers, 0, COUNT(values), values);
  if ((*jni)->ExceptionCheck(jni)) return;
  (*jni)->SetLongArrayRegion(jni, frames, 0, sample->stack.depth, hashes);
  for (jsize i = 0; i < (jsize)COUNT(referents) && !(*jni)->ExceptionCheck(jni); i++) {
    (*jni)->SetObjectArrayElement(jni, objects, i, referents[i]);
  }
}

jint JNICALL sampler_next(JNIEnv *jni, jobject self, jint most_left, jobjectArray objects,
                          jdoubleArray numbers, jlongArray frames) {
  if (lent != NULL) drop_oldest(jni, lent);
  int count;
  for (const Sample *sample; (sample = samples_oldest(&count)) != NULL;) {
    if (most_left == SURVIVORS ? sample->pauses == library_pauses() : count <= most_left) break;
    // A dead array is still passed on if it was its site's longest, as it may have been replaced by
    // a longer copy.
    if (sample->longest_of_site || !(*jni)->IsSameObject(jni, sample->object, NULL)) {
      lent = sample;
      describe(jni, sample, objects, numbers, frames);
      return sample->stack.depth;
    }
    drop_oldest(jni, sample);
  }
  return NO_SAMPLE;
}

jstring JNICALL sampler_frame(JNIEnv *jni, jobject self, jint index) {
  bool exists = lent != NULL && index >= 0 && index < lent->stack.depth;
  return (*jni)->NewStringUTF(jni, exists ? stacks_text(&lent->stack, index) : "");
}

static jvmtiError set_events(jvmtiEventMode mode) {
  static const jvmtiEvent EVENTS[] = {JVMTI_EVENT_THREAD_START, JVMTI_EVENT_CLASS_PREPARE,
                                      JVMTI_EVENT_SAMPLED_OBJECT_ALLOC};
  jvmtiError error = JVMTI_ERROR_NONE;
  for (size_t i = 0; i < COUNT(EVENTS) && error == JVMTI_ERROR_NONE; i++) {
    error = (*jvmti)->SetEventNotificationMode(jvmti, mode, EVENTS[i], NULL);
  }
  return error;
}

jboolean JNICALL sampler_stop(JNIEnv *jni, jobject self) {
  running = false;
  if (has_capability) set_events(JVMTI_DISABLE);
  bool vacated = visitors == 0;
  if (vacated && has_capability) {
    (*jvmti)->SetHeapSamplingInterval(jvmti, DEFAULT_INTERVAL);
    (*jvmti)->RelinquishCapabilities(jvmti, &SAMPLING);
    has_capability = false;
  }
  if (vacated) {
    int count;
    for (const Sample *sample; (sample = samples_oldest(&count)) != NULL;) drop_oldest(jni, sample);
    stacks_forget();
    tracker_disconnect(jni);
  }
  return vacated;
}

jint JNICALL sampler_start(JNIEnv *jni, jobject self, jobject states, jclass state_class,
                           jclass frame_class, jlongArray clock, jlong pinnable_heap) {
  // An earlier agent may have stopped while threads were still in the callback.
  if (!sampler_stop(jni, self)) return JVMTI_ERROR_INTERNAL;
  jvmtiError error = (*jvmti)->AddCapabilities(jvmti, &SAMPLING);
  if (error != JVMTI_ERROR_NONE) return error;
  has_capability = true;
  if (!tracker_connect(jni, states, state_class, frame_class, clock)) {
    (*jni)->ExceptionClear(jni);
    error = JVMTI_ERROR_INVALID_FIELDID;
  } else {
    samples_reset(pinnable_heap);
    pace_start();
    running = true;
    error = set_events(JVMTI_ENABLE);
  }
  if (error != JVMTI_ERROR_NONE) sampler_stop(jni, self);
  return error;
}
