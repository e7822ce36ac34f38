// A sample of what was taken from each pool and not given back. A handle is an address, a
// descriptor's number or a buffer's hash.
//
// Any thread may take, resize and give at any time, and never waits for another. Those calls do
// nothing while the pool is not watched. One thread at a time makes the other calls.
#pragma once

#include "pool.h"

#define SAMPLE_SLOTS 65536

// A sample stands for 2^halvings of its kind.
typedef struct {
  uint64_t handle, bytes;
  int site, halvings;
} PoolSample;

// Returns false if a thread is still inside an earlier watch.
bool pool_samples_start(Pool pool);

void pool_samples_stop(Pool pool);

void pool_samples_take(Pool pool, uint64_t handle, uint64_t bytes, Caller caller);

void pool_samples_resize(Pool pool, uint64_t handle, uint64_t bytes);

// Must come before the real release, after which another thread can get the same handle.
void pool_samples_give(Pool pool, uint64_t handle);

// Thins the sampling where samples have piled up, and thickens it where few come. Sites
// that are no longer used may get new meanings.
void pool_samples_steer(Pool pool);

// Returns false if the slot is empty.
bool pool_samples_read(Pool pool, int slot, PoolSample *sample);
