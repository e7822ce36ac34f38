// Keeps the stacks of samples as text, in a table of fixed size that holds each frame once.
// The caller has the turn at the samples.
#pragma once

#include <stdint.h>

#include "base.h"

#define STACK_DEPTH 32

// Some of the JVM's frames are hidden ones, which are left out.
#define FRAMES_TO_TAKE 36

typedef struct {
  uint16_t frames[STACK_DEPTH];
  int depth;
} Stack;

// The frames must still be on the calling thread's stack. The result stays valid until released.
void stacks_keep(JNIEnv *jni, const jvmtiFrameInfo *frames, int count, Stack *stack);
void stacks_release(const Stack *stack);

const char *stacks_text(const Stack *stack, int index);
uint64_t stacks_hash(const Stack *stack, int index);

// Makes a copy of a stack valid until it too is released.
void stacks_share(const Stack *stack);

// Has the frames looked up anew, as their classes may have been rewritten, and frees unused text.
void stacks_forget(void);
