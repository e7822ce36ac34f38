#include "pinning.h"

#include <math.h>
#include <stdint.h>

// With less, a leak of some of a site's objects would have too few samples to be found.
#define LEAST_CHANCE (1.0 / 16)

static double allowance;
static unsigned cycle;
static uint64_t random_state;

static double random_fraction(void) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return ldexp((double)(random_state >> 11), -53);
}

void pinning_start(double free_bytes) { allowance = free_bytes; }

void pinning_ended(void) { cycle++; }

// Each site answers for itself, so that a quiet one, which may be the leak, keeps all its samples.
bool pinning_admits(Pinned *site, double bytes, float *weight) {
  if (allowance == 0) return true;
  *site = (Pinned){.cycle = cycle, .bytes = bytes + (site->cycle == cycle ? site->bytes : 0)};
  double chance = fmax(LEAST_CHANCE, fmin(1, allowance / site->bytes));
  if (random_fraction() >= chance) return false;
  *weight /= (float)chance;
  return true;
}
