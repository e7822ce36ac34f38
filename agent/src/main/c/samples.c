#include "samples.h"

#include <string.h>

#include "lock.h"
#include "pinning.h"

#define SITES 16384
#define PROBES 8

// Most samples die before Java sees them, so what each site has allocated is counted here.
typedef struct {
  uint32_t key;
  jint longest;
  float first_work;
  double births;
  Pinned pinned;
} Site;

static Lock lock = UNLOCKED;
static Sample ring[MOST_SAMPLES];
static int oldest, waiting;
static Site sites[SITES];

// In a crowded table, a new site takes the place of the one that has made least.
static Site *site_of(uint32_t key, jlong work) {
  Site *least = NULL;
  for (uint32_t probe = 0; probe < PROBES; probe++) {
    Site *site = &sites[(key + probe) % SITES];
    if (site->key == key && site->births > 0) return site;
    if (least == NULL || site->births < least->births) least = site;
  }
  *least = (Site){.key = key, .first_work = (float)work};
  return least;
}

bool samples_add(Sample *sample) {
  sample->site = stacks_site(&sample->stack);
  lock_acquire(&lock);
  Site *site = site_of(sample->site, sample->birth.work);
  sample->site_births = (float)site->births;
  sample->site_first_work = site->first_work;
  sample->longest_of_site = sample->length > site->longest;
  sample->pauses = library_pauses();
  site->births += sample->weight;
  if (sample->longest_of_site) site->longest = sample->length;
  // A growing array has one survivor at most, which must not be left to chance.
  bool wanted = !sample->by_bytes || sample->longest_of_site ||
                pinning_admits(&site->pinned, (double)sample->size, &sample->weight);
  bool kept = wanted && waiting < MOST_SAMPLES;
  if (kept) ring[(oldest + waiting++) % MOST_SAMPLES] = *sample;
  lock_release(&lock);
  return kept;
}

const Sample *samples_oldest(int *count) {
  lock_acquire(&lock);
  *count = waiting;
  const Sample *sample = waiting == 0 ? NULL : &ring[oldest];
  lock_release(&lock);
  return sample;
}

void samples_remove_oldest(void) {
  lock_acquire(&lock);
  // Starting over leaves the far end of the ring untouched, so it takes no memory.
  oldest = --waiting == 0 ? 0 : (oldest + 1) % MOST_SAMPLES;
  lock_release(&lock);
}

void samples_age(void) {
  lock_acquire(&lock);
  for (int i = 0; i < SITES; i++) sites[i].longest /= 2;
  lock_release(&lock);
}

void samples_cleared(void) {
  lock_acquire(&lock);
  pinning_ended();
  lock_release(&lock);
}

void samples_reset(jlong pinnable_heap) {
  lock_acquire(&lock);
  pinning_start((double)pinnable_heap);
  memset(sites, 0, sizeof sites);
  lock_release(&lock);
}
