#include "pinning.h"

#include <math.h>
#include <stdint.h>

static double allowance, all_bytes;
static uint64_t random_state;

static double random_fraction(void) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return ldexp((double)(random_state >> 11), -53);
}

void pinning_start(double free_bytes) {
  allowance = free_bytes;
  all_bytes = 0;
}

bool pinning_ended(void) {
  bool counted = all_bytes > 0;
  all_bytes = 0;
  return counted;
}

// The chance falls as the bytes rise, so what is pinned grows only with their logarithm. The
// geometric mean spares a quiet site, which may be the leak, beside a busy one.
bool pinning_admits(double bytes, double *bytes_of_site, float *weight) {
  if (allowance == 0) return true;
  all_bytes += bytes;
  *bytes_of_site += bytes;
  double chance = fmin(1, allowance / sqrt(all_bytes * *bytes_of_site));
  if (random_fraction() >= chance) return false;
  *weight /= (float)chance;
  return true;
}
