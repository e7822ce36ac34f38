#include "pinning.h"

#include <math.h>
#include <stdint.h>

// With less, a leak of some of a site's objects would have too few samples to be found.
#define LEAST_CHANCE (1.0 / 16)

// A site is not thinned before it has enough samples to show a leak of a few large objects, within
// these shares of the heap.
#define FREE_SAMPLES 16
#define LEAST_FREE_SHARE 0.01
#define MOST_FREE_SHARE 0.05

static double heap;
static unsigned cycle;
static uint64_t random_state;

static double random_fraction(void) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return ldexp((double)(random_state >> 11), -53);
}

// Keeps one sample, at random, of each run whose chances add up to one. Independent draws would
// leave long gaps, which look like a leak that has stopped.
static bool is_drawn(Pinned *site, double chance) {
  if (site->until_kept <= 0) {
    double place = random_fraction();
    site->until_kept += site->after_kept + place;
    site->after_kept = 1 - place;
  }
  return (site->until_kept -= chance) <= 0;
}

void pinning_start(double heap_bytes) { heap = heap_bytes; }

void pinning_ended(void) { cycle++; }

// Each site answers for itself, so that a quiet one, which may be the leak, keeps all its samples.
bool pinning_admits(Pinned *site, double bytes, float *weight) {
  if (heap == 0) return true;
  if (site->cycle != cycle) *site = (Pinned){.cycle = cycle};
  site->bytes += bytes;
  double allowance =
      fmin(MOST_FREE_SHARE * heap, fmax(LEAST_FREE_SHARE * heap, FREE_SAMPLES * bytes));
  if (site->bytes <= allowance) return true;
  double chance = fmax(LEAST_CHANCE, allowance / site->bytes);
  if (!is_drawn(site, chance)) return false;
  *weight /= (float)chance;
  return true;
}
