// The samples that Java has not taken yet, oldest first.
#pragma once

#include "stacks.h"

typedef struct {
  jweak object;
  // A global reference, or NULL.
  jobject owner;
  jlong size;
  jlong nanos;
  // How many pauses the collector had made.
  jlong pauses;
  bool shared;
  Stack stack;
} Sample;

// One thread at a time may use the samples and their stacks. No thread ever waits for its turn: a
// debugger that stopped the one that has it would then stop all that allocate.
bool samples_try_enter(void);
void samples_leave(void);

// The place for a new sample, which stays the caller's to fill in. The oldest makes room if need
// be.
Sample *samples_add(JNIEnv *jni);

// NULL if there is none.
const Sample *samples_oldest(void);

void samples_drop_oldest(JNIEnv *jni);
