// Under generational ZGC, a weak reference pins its object until the next major collection. Nearly
// every large object is sampled, so their garbage could fill the heap. This thins such samples.
//
// The caller holds the lock of the samples.
#pragma once

#include <stdbool.h>

// What a site's samples have added up to since weak references were last cleared.
typedef struct {
  unsigned cycle;
  double bytes;

  // The chances still to pass until a sample is kept, and from there to the next whole number.
  double until_kept, after_kept;
} Pinned;

// The heap's maximum in bytes, or 0 if the collector pins nothing.
void pinning_start(double heap_bytes);

// To be called when weak references have been cleared.
void pinning_ended(void);

// Counts a sample, and decides whether it is kept. If so, its weight rises to stand for those that
// were not.
bool pinning_admits(Pinned *site, double bytes, float *weight);
