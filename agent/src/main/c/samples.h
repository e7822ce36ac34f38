// The samples that Java has not taken yet, oldest first, and what is known of their sites. Any
// thread may add; one thread at a time takes.
#pragma once

#include "stacks.h"
#include "tracker.h"

#define MOST_SAMPLES 65536

typedef struct {
  jweak object;
  // A global reference, or NULL.
  jobject owner;
  jlong size;
  jlong nanos;
  Moment birth;
  // How many objects it stands for.
  float weight;
  // The length if the object is a long array, and otherwise 0.
  jint length;
  bool by_bytes;
  bool shared;
  Stack stack;

  // The rest is filled in as it is added.
  bool longest_of_site;
  uint32_t site;
  float site_births;
  float site_first_work;
  jlong pauses;
} Sample;

// Returns false if it is not kept, and the sample's references remain the caller's.
bool samples_add(Sample *sample);

// The oldest sample, which stays valid until it is removed, or NULL. Gives how many there are.
const Sample *samples_oldest(int *count);
void samples_remove_oldest(void);

// Halves each site's longest array length, so that one huge array does not hide later growth.
void samples_age(void);

// To be called when a collection has cleared weak references.
void samples_cleared(void);

// Forgets the sites, for a new start. The bytes are those of pinning_start.
void samples_reset(jlong pinnable_heap);
