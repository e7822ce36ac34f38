#include "pace.h"

#include <math.h>
#include <stdatomic.h>

#include "lock.h"

#define SAMPLES_PER_SECOND 1000.0

// Samples beyond that rate, given once: a short run has no time to wait for them.
#define FIRST_CREDIT 100000.0
#define SECONDS_TO_SPEND_CREDIT 5.0

// So many samples too many lengthen the interval by a factor of e, and as many too few shorten it.
#define SAMPLES_PER_E_FOLD 500.0

#define SHORTEST_INTERVAL 64.0
#define LONGEST_INTERVAL (16.0 * 1024 * 1024)

// Costs are counted in events that are not kept.
#define COST_OF_SAMPLE 16
#define COST_BETWEEN_CORRECTIONS (64 * COST_OF_SAMPLE)

static _Atomic jint interval = DEFAULT_INTERVAL;
static _Atomic int cost;
static _Atomic bool saves_credit;

static Lock lock = UNLOCKED;
static double credit;
static jlong corrected_at;

void pace_start(void) {
  jlong now = library_nanos();
  lock_acquire(&lock);
  credit = FIRST_CREDIT;
  corrected_at = now;
  cost = 0;
  saves_credit = false;
  interval = (jint)SHORTEST_INTERVAL;
  lock_release(&lock);
  (*jvmti)->SetHeapSamplingInterval(jvmti, interval);
}

jint pace_interval(void) { return interval; }

static void correct(void) {
  jlong now = library_nanos();
  lock_acquire(&lock);
  double seconds = now > corrected_at ? (double)(now - corrected_at) / 1e9 : 0;
  if (now > corrected_at) corrected_at = now;
  double excess = (double)atomic_exchange(&cost, 0) / COST_OF_SAMPLE - seconds * SAMPLES_PER_SECOND;
  double offered = saves_credit ? 0 : credit * fmin(1, seconds / SECONDS_TO_SPEND_CREDIT);
  // Catching up with a burst is on credit too, or a program of bursts would never run out of it.
  credit = fmax(0, credit - fmax(0, excess));
  double next = interval * exp((excess - offered) / SAMPLES_PER_E_FOLD);
  interval = (jint)round(fmin(LONGEST_INTERVAL, fmax(SHORTEST_INTERVAL, next)));
  lock_release(&lock);
  (*jvmti)->SetHeapSamplingInterval(jvmti, interval);
}

void pace_count(bool kept) {
  if ((cost += kept ? COST_OF_SAMPLE : 1) >= COST_BETWEEN_CORRECTIONS) correct();
}

void pace_steer(bool saving) {
  saves_credit = saving;
  correct();
}
