// Any thread may call these at any time. A lost update only moves a sample.
#include "pace.h"

#include <stdatomic.h>

#define SAMPLES_PER_SECOND 50

// A short run has no time to wait for those. It gets this many each time that the bytes that it has
// allocated grow by a factor of e, for as long as that is more.
#define SAMPLES_PER_E_FOLD 400

#define LARGE_BYTES (32 * 1024)
#define LARGE_CREDIT (8 * 1024 * 1024)
#define ONE_LARGE_IN 8

#define USUAL_DENSITY 16
#define EVENTS_PER_SAMPLE_WHILE_WANTING 128
#define WANTED_PER_SAMPLE 8
#define EVENTS_BETWEEN_CORRECTIONS 16
#define SHORTEST_INTERVAL 128
#define LONGEST_INTERVAL (64 * 1024 * 1024)

// The rate of allocation is taken over at least this long.
#define NANOS_OF_A_RATE (20 * 1000 * 1000)

static _Atomic jint interval = DEFAULT_INTERVAL;
static _Atomic jlong allocated, steady_gap, density_now = USUAL_DENSITY;
static _Atomic jlong rate_since, allocated_then;
static _Atomic jlong large_credit = LARGE_CREDIT;
static _Atomic unsigned events;
static _Atomic int wanted_credit;
static _Atomic bool is_wanting;

void pace_start(void) {
  allocated = allocated_then = 0;
  rate_since = base_nanos();
  steady_gap = LONGEST_INTERVAL;
  is_wanting = false;
  pace_correct();
}

jint pace_interval(void) { return interval; }

void pace_set_wanting(bool wanting) {
  is_wanting = wanting;
  pace_correct();
}

// The gap lengthens at once and shortens slowly, so that a burst after a rest is no flood.
static void correct_steady_gap(void) {
  jlong now = base_nanos(), elapsed = now - rate_since, bytes = allocated;
  if (elapsed < NANOS_OF_A_RATE) return;
  jlong gap =
      (jlong)((double)(bytes - allocated_then) * 1e9 / (double)elapsed / SAMPLES_PER_SECOND);
  jlong least = (jlong)((double)steady_gap * 1e9 / (1e9 + (double)elapsed));
  if (gap > steady_gap || elapsed >= 10 * NANOS_OF_A_RATE) {
    steady_gap = gap > least ? gap : least;
    rate_since = now;
    allocated_then = bytes;
  }
}

void pace_correct(void) {
  correct_steady_gap();
  jlong early_gap = allocated / SAMPLES_PER_E_FOLD;
  jlong gap = early_gap < steady_gap ? early_gap : steady_gap;
  gap = is_wanting ? gap / EVENTS_PER_SAMPLE_WHILE_WANTING : gap * USUAL_DENSITY / density_now;
  jint next = (jint)(gap < SHORTEST_INTERVAL  ? SHORTEST_INTERVAL
                     : gap > LONGEST_INTERVAL ? LONGEST_INTERVAL
                                              : gap);
  if (atomic_exchange(&interval, next) != next) (*jvmti)->SetHeapSamplingInterval(jvmti, next);
}

// Generational ZGC keeps every sampled object until a major collection, and nearly every large
// array is sampled. So after a first credit, only a part of their bytes is.
bool pace_has_room_for(jlong size) {
  if (size < LARGE_BYTES) return true;
  jlong credit = large_credit + size / ONE_LARGE_IN;
  large_credit = credit > 0 ? (credit < LARGE_CREDIT ? credit : LARGE_CREDIT) - size : credit;
  return credit > 0;
}

bool pace_admits(double bytes, bool of_wanted_class, jlong density) {
  // A huge array counts as a few intervals, since it costs one sample.
  allocated += (jlong)(bytes < 4.0 * interval ? bytes : 4.0 * interval);
  unsigned event = ++events;
  if (atomic_exchange(&density_now, density) != density || event % EVENTS_BETWEEN_CORRECTIONS == 0)
    pace_correct();
  if (!is_wanting) return true;
  if (event % (EVENTS_PER_SAMPLE_WHILE_WANTING / 4) == 0) {
    wanted_credit = WANTED_PER_SAMPLE / 4;
    return true;
  }
  // Garbage of a wanted class must not cost a stack each time.
  return of_wanted_class && wanted_credit > 0 && wanted_credit-- > 0;
}
