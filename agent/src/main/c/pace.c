// Two rules each propose an interval, and the shorter one is used:
//
// - The steady rule aims at SAMPLES_PER_SECOND, which a program can afford for ever.
// - A short run has no time to wait for those, so the first rule spends a credit of extra samples.
//   It goes by bytes allocated and not by time, so a program gets the same sample on any machine.
#include "pace.h"

#include <math.h>
#include <stdatomic.h>

#include "lock.h"

#define SAMPLES_PER_SECOND 1000.0

// A surplus of this many samples lengthens the steady interval by a factor of e, and a shortfall
// shortens it likewise.
#define SAMPLES_PER_E_FOLD 500.0

#define FIRST_CREDIT 200000.0
// Not zero, since the credit is a divisor.
#define NO_CREDIT 1e-6

// The first rule's interval is this multiple of the square root of the bytes allocated so far.
// However soon a run ends, its second half then has about a quarter of its samples.
#define INTERVAL_PER_ROOT_OF_BYTES 0.25

// A program that loads a class for every so many bytes is still starting. What it creates then says
// little about leaks, so both rules sample it more thinly, until some samples after its last class.
#define STARTING_BYTES_PER_CLASS (128.0 * 1024)
#define THINNER_WHILE_STARTING 8
#define MOST_SAMPLES_AFTER_LAST_CLASS 64

#define SHORTEST_INTERVAL 64.0
#define LONGEST_INTERVAL (16.0 * 1024 * 1024)

// The unit of cost is an event that is not kept, such as one for the agent's own allocation.
#define COST_OF_SAMPLE 16
#define COST_BETWEEN_CORRECTIONS (64 * COST_OF_SAMPLE)

static _Atomic jint interval = DEFAULT_INTERVAL;

// These three are counted since the last correction.
static _Atomic int cost, samples, classes;

static Lock lock = UNLOCKED;
static jlong corrected_at;
static double credit, allocated_bytes, starting_bytes_left, steady_interval;

static double within_limits(double bytes) {
  return fmin(LONGEST_INTERVAL, fmax(SHORTEST_INTERVAL, bytes));
}

void pace_start(void) {
  jlong now = library_nanos();
  lock_acquire(&lock);
  corrected_at = now;
  credit = FIRST_CREDIT;
  allocated_bytes = starting_bytes_left = 0;
  steady_interval = SHORTEST_INTERVAL * THINNER_WHILE_STARTING;
  cost = samples = classes = 0;
  interval = (jint)SHORTEST_INTERVAL;
  lock_release(&lock);
  (*jvmti)->SetHeapSamplingInterval(jvmti, interval);
}

jint pace_interval(void) { return interval; }

void pace_correct(void) {
  jlong now = library_nanos();
  lock_acquire(&lock);
  double seconds = now > corrected_at ? (double)(now - corrected_at) / 1e9 : 0;
  if (now > corrected_at) corrected_at = now;
  double rate = SAMPLES_PER_SECOND / (starting_bytes_left > 0 ? THINNER_WHILE_STARTING : 1);
  double excess = (double)atomic_exchange(&cost, 0) / COST_OF_SAMPLE - seconds * rate;
  // A huge array counts as one interval, since it costs one sample.
  double bytes = (double)atomic_exchange(&samples, 0) * interval;
  allocated_bytes += bytes;

  // The interval grows as the credit runs out, so the steady rule takes over gradually.
  credit = fmax(NO_CREDIT, credit - fmax(0, excess));
  double first =
      within_limits(INTERVAL_PER_ROOT_OF_BYTES * sqrt(allocated_bytes * FIRST_CREDIT / credit));
  double thin = within_limits(first * THINNER_WHILE_STARTING);
  starting_bytes_left = fmin(thin * MOST_SAMPLES_AFTER_LAST_CLASS,
                             fmax(0, starting_bytes_left - bytes) +
                                 atomic_exchange(&classes, 0) * STARTING_BYTES_PER_CLASS);

  steady_interval = within_limits(fmin(thin, steady_interval * exp(excess / SAMPLES_PER_E_FOLD)));
  interval = (jint)round(fmin(steady_interval, starting_bytes_left > 0 ? thin : first));
  lock_release(&lock);
  (*jvmti)->SetHeapSamplingInterval(jvmti, interval);
}

void pace_count_event(bool kept) {
  if (kept) samples++;
  if ((cost += kept ? COST_OF_SAMPLE : 1) >= COST_BETWEEN_CORRECTIONS) pace_correct();
}

void pace_count_class(void) { classes++; }
