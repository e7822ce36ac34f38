// Two rules each propose an interval, and the shorter one is used:
//
// - The steady rule aims at SAMPLES_PER_SECOND, which a program can afford for ever.
// - A short run has no time to wait for those, so the early rule begins densely and thins out as
//   the program allocates. It goes by bytes and not by time, so a program gets the same sample on
//   any machine. At a constant rate of allocation, the steady rule takes over within four minutes.
#include "pace.h"

#include <math.h>
#include <stdatomic.h>
#include <time.h>

#include "lock.h"

#define SAMPLES_PER_SECOND 500.0

// A program that uses less than one core gets that share of the samples, down to this one.
#define LEAST_BUSY 0.25

// After the latest sample, at most this many seconds are earned. Otherwise an idle program would
// save up thousands of samples, and spend them all on the first moments of its next work.
#define SECONDS_EARNED_WITHOUT_A_SAMPLE 1.0

// A surplus of this many samples lengthens the steady interval by a factor of e, and a shortfall
// shortens it likewise.
#define SAMPLES_PER_E_FOLD 500.0

// The early rule's interval is at first this multiple of the square root of the bytes allocated so
// far. However soon a run ends, its second half then has over a quarter of its samples.
#define INTERVAL_PER_ROOT_OF_BYTES 0.25

// Beyond this, its interval also grows in proportion to the bytes, so that it takes 450,000 samples
// in all. A sample costs up to 30 microseconds, mostly for its stack.
#define BYTES_OF_A_SHORT_RUN 8e8

// A program that loads a class for every so many bytes is still starting. What it creates then says
// little about leaks, so both rules sample it more thinly, by up to these factors.
#define STARTING_BYTES_PER_CLASS (128.0 * 1024)
#define MOST_EARLY_THINNING 32.0
#define MOST_STEADY_THINNING 8.0

// A small program has no start-up to speak of, and needs all of its samples.
#define CLASSES_OF_A_SMALL_PROGRAM 200

#define SHORTEST_INTERVAL 64.0
#define LONGEST_INTERVAL (16.0 * 1024 * 1024)

// The unit of cost is an event that is not kept, such as one for the agent's own allocation.
#define COST_OF_SAMPLE 16
#define SAMPLES_BETWEEN_CORRECTIONS 64

static _Atomic jint interval = DEFAULT_INTERVAL;

// These three are counted since the last correction.
static _Atomic int cost, samples, classes;

static _Atomic long all_classes;

// One bit for each hash of a class's name.
#define WORDS_FOR_NAMES 16384
static _Atomic unsigned names_seen[WORDS_FOR_NAMES];

static Lock lock = UNLOCKED;
static jlong corrected_at;
static clock_t processor_time;
static double allocated_bytes, starting_bytes_left, steady_interval, seconds_left_to_earn;

static double within_limits(double bytes) {
  return fmin(LONGEST_INTERVAL, fmax(SHORTEST_INTERVAL, bytes));
}

void pace_start(void) {
  jlong now = library_nanos();
  lock_acquire(&lock);
  corrected_at = now;
  processor_time = clock();
  allocated_bytes = starting_bytes_left = seconds_left_to_earn = 0;
  steady_interval = SHORTEST_INTERVAL * MOST_EARLY_THINNING;
  cost = samples = classes = 0;
  all_classes = 0;
  for (int i = 0; i < WORDS_FOR_NAMES; i++) names_seen[i] = 0;
  interval = (jint)SHORTEST_INTERVAL;
  lock_release(&lock);
  (*jvmti)->SetHeapSamplingInterval(jvmti, interval);
}

jint pace_interval(void) { return interval; }

// Returns the early rule's interval, before any thinning.
static double early_interval(void) {
  double tail = fmax(1, allocated_bytes / BYTES_OF_A_SHORT_RUN);
  return within_limits(INTERVAL_PER_ROOT_OF_BYTES * sqrt(allocated_bytes) * tail);
}

// Returns the seconds since the last call that earn samples. The caller holds the lock.
static double earned_seconds(bool sampled) {
  jlong now = library_nanos();
  clock_t used = clock();
  double elapsed = fmax(0, (double)(now - corrected_at) / 1e9);
  double busy = (double)(used - processor_time) / CLOCKS_PER_SEC;
  corrected_at = now;
  processor_time = used;
  double earned = fmin(elapsed, fmax(LEAST_BUSY * elapsed, busy));
  if (sampled) {
    seconds_left_to_earn = SECONDS_EARNED_WITHOUT_A_SAMPLE;
    return earned;
  }
  earned = fmin(earned, seconds_left_to_earn);
  seconds_left_to_earn -= earned;
  return earned;
}

void pace_correct(void) {
  lock_acquire(&lock);
  // A huge array counts as one interval, since it costs one sample.
  double bytes = (double)atomic_exchange(&samples, 0) * interval;
  allocated_bytes += bytes;
  double seconds = earned_seconds(bytes > 0);

  // The samples until the next correction are spread over the bytes that count as start-up.
  double early = early_interval();
  double usual_bytes = early * SAMPLES_BETWEEN_CORRECTIONS;
  starting_bytes_left = fmin(usual_bytes * MOST_EARLY_THINNING,
                             fmax(0, starting_bytes_left - bytes) +
                                 atomic_exchange(&classes, 0) * STARTING_BYTES_PER_CLASS);
  double thinning = fmax(1, starting_bytes_left / usual_bytes);

  double surplus = (double)atomic_exchange(&cost, 0) / COST_OF_SAMPLE -
                   seconds * SAMPLES_PER_SECOND / fmin(thinning, MOST_STEADY_THINNING);
  steady_interval = within_limits(
      fmin(early * MOST_EARLY_THINNING, steady_interval * exp(surplus / SAMPLES_PER_E_FOLD)));

  interval = (jint)round(fmin(steady_interval, early * thinning));
  lock_release(&lock);
  (*jvmti)->SetHeapSamplingInterval(jvmti, interval);
}

void pace_count_event(bool kept) {
  if (kept) samples++;
  if ((cost += kept ? COST_OF_SAMPLE : 1) >= SAMPLES_BETWEEN_CORRECTIONS * COST_OF_SAMPLE)
    pace_correct();
}

// A name that is loaded again belongs to a redeploy or a new loader's copy, and not to a start-up.
void pace_count_class(const char *signature) {
  unsigned hash = 0;
  for (const char *c = signature; *c; c++) hash = 31 * hash + (unsigned char)*c;
  unsigned bit = 1u << hash % 32;
  if (atomic_fetch_or(&names_seen[hash / 32 % WORDS_FOR_NAMES], bit) & bit) return;
  if (++all_classes > CLASSES_OF_A_SMALL_PROGRAM) classes++;
}
