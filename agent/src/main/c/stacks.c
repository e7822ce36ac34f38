#include "stacks.h"

#include <stdlib.h>

#include "names.h"

#define SLOTS 16384
#define PROBES 8
#define NONE (-1)

typedef struct {
  // Only ever compared, since its class may be gone. NULL in a slot that must not be found.
  jmethodID method;
  char *text;
  uint64_t hash;
  jint location;
  // While a stack uses the frame its text and hash do not change.
  uint32_t users;
} Frame;

static Frame table[SLOTS];

static int slot_of(jvmtiFrameInfo frame, int probe) {
  uint64_t key = (uint64_t)(uintptr_t)frame.method + ((uint64_t)frame.location << 40);
  return (int)(((key * 0x9E3779B97F4A7C15u >> 48) + (uint64_t)probe) % SLOTS);
}

static int use_known(jvmtiFrameInfo frame) {
  for (int probe = 0; probe < PROBES; probe++) {
    int slot = slot_of(frame, probe);
    if (table[slot].method == frame.method && table[slot].location == frame.location) {
      table[slot].users++;
      return slot;
    }
  }
  return NONE;
}

// Prefers an empty slot to one whose frame may be met again.
static int find_room(jvmtiFrameInfo frame) {
  int room = NONE;
  for (int probe = 0; probe < PROBES; probe++) {
    int slot = slot_of(frame, probe);
    if (table[slot].users == 0) {
      if (table[slot].method == NULL) return slot;
      room = slot;
    }
  }
  return room;
}

// FNV-1a.
static uint64_t hash_of(const char *text) {
  uint64_t hash = 0xCBF29CE484222325u;
  for (; *text != '\0'; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001B3u;
  return hash;
}

static int use_new(JNIEnv *jni, jvmtiFrameInfo frame) {
  char *text = names_of_frame(jni, frame);
  if (text == NULL) return NONE;
  Frame made = {frame.method, text, hash_of(text), (jint)frame.location, 1};
  int slot = find_room(frame);
  free(slot == NONE ? text : table[slot].text);
  if (slot != NONE) table[slot] = made;
  return slot;
}

void stacks_keep(JNIEnv *jni, const jvmtiFrameInfo *frames, int count, Stack *stack) {
  stack->depth = 0;
  for (int i = 0; i < count && stack->depth < STACK_DEPTH; i++) {
    if (frames[i].method == NULL) continue;
    int slot = use_known(frames[i]);
    if (slot == NONE) slot = use_new(jni, frames[i]);
    // If the table is full, the stack is cut off here. Skipping a frame would make it misleading.
    if (slot == NONE) break;
    if (table[slot].text[0] == '\0') {
      table[slot].users--;
    } else {
      stack->frames[stack->depth++] = (uint16_t)slot;
    }
  }
}

void stacks_release(const Stack *stack) {
  for (int i = 0; i < stack->depth; i++) table[stack->frames[i]].users--;
}

const char *stacks_text(const Stack *stack, int index) { return table[stack->frames[index]].text; }

uint64_t stacks_hash(const Stack *stack, int index) { return table[stack->frames[index]].hash; }

void stacks_share(const Stack *stack) {
  for (int i = 0; i < stack->depth; i++) table[stack->frames[i]].users++;
}

void stacks_forget(void) {
  for (Frame *frame = table; frame < table + SLOTS; frame++) {
    if (frame->text == NULL) continue;
    frame->method = NULL;
    if (frame->users == 0) {
      free(frame->text);
      frame->text = NULL;
    }
  }
}
