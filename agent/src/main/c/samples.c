#include "samples.h"

#include <stdatomic.h>

#define MOST_SAMPLES 16384

static atomic_flag in_use = ATOMIC_FLAG_INIT;
static Sample ring[MOST_SAMPLES];
static int oldest, waiting;

bool samples_try_enter(void) { return !atomic_flag_test_and_set(&in_use); }

void samples_leave(void) { atomic_flag_clear(&in_use); }

Sample *samples_add(JNIEnv *jni) {
  if (waiting == MOST_SAMPLES) samples_drop_oldest(jni);
  return &ring[(oldest + waiting++) % MOST_SAMPLES];
}

const Sample *samples_oldest(void) { return waiting == 0 ? NULL : &ring[oldest]; }

void samples_drop_oldest(JNIEnv *jni) {
  const Sample *sample = &ring[oldest];
  if (sample->object != NULL) (*jni)->DeleteWeakGlobalRef(jni, sample->object);
  if (sample->owner != NULL) (*jni)->DeleteGlobalRef(jni, sample->owner);
  stacks_release(&sample->stack);
  // Starting over leaves the far end of the ring untouched, so it takes no memory.
  oldest = --waiting == 0 ? 0 : (oldest + 1) % MOST_SAMPLES;
}
