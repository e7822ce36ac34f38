#include "pool_samples.h"

#include <errno.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "pool_sites.h"

// A handle's bucket is one cache line of slots.
#define WAYS 8
#define HASH_BITS 16

// What a slot has in place of a handle. Real ones are stored plus FIRST_HANDLE.
enum { EMPTY, FILLING, FIRST_HANDLE };

// A slot's other word has the bytes, the site and the halvings.
#define SITE_SHIFT 6
#define BYTES_SHIFT 18
#define MOST_HALVINGS 40
_Static_assert(POOL_SITES == 1 << (BYTES_SHIFT - SITE_SHIFT), "a site must fit its bits");

#define SIZE_CLASSES 65
#define DICE_BITS 10

// Each power of two of size has a chance of its own, so that much garbage of one size does not hide
// a leak of another.
typedef struct {
  _Atomic int halvings, least_halvings, drawn;
  _Atomic time_t second;
} Chance;

typedef struct {
  _Alignas(64) _Atomic uint64_t handles[SAMPLE_SLOTS];
  _Atomic uint64_t words[SAMPLE_SLOTS];

  // How many samples have each hash. It is small enough to stay cached, and lets most handles by.
  _Atomic uint8_t filter[1 << HASH_BITS];

  Chance chances[SIZE_CLASSES];
  _Alignas(64) _Atomic bool watched;
  _Alignas(64) _Atomic int visitors;
} Table;

// A chance is halved for so many samples in a second, and for so many that are outstanding.
static const struct {
  int in_a_second, outstanding;
} ALLOWANCES[POOLS] = {
    [POOL_MALLOC] = {32, 512}, [POOL_DESCRIPTORS] = {256, 2048}, [POOL_BUFFERS] = {64, 512}};

static Table tables[POOLS];
static _Atomic int process;

// Threads are spread over these by their stacks. A thread-local variable of a library that was
// loaded late is made on first use, under a lock of the loader.
static struct { _Alignas(64) _Atomic uint64_t state; } dice[1 << DICE_BITS];

static uint64_t roll(void) {
  uint64_t die = pool_hash((uintptr_t)__builtin_frame_address(0) >> 17) >> (64 - DICE_BITS);
  uint64_t state = atomic_load_explicit(&dice[die].state, memory_order_relaxed);
  state = state * 6364136223846793005u + pool_hash(2 * die + 1);
  atomic_store_explicit(&dice[die].state, state, memory_order_relaxed);
  return state;
}

static size_t hash_of(uint64_t handle) { return pool_hash(handle) >> (64 - HASH_BITS); }

static size_t bucket_of(uint64_t handle) { return hash_of(handle) / WAYS * WAYS; }

static int size_class(uint64_t bytes) { return bytes == 0 ? 0 : 64 - __builtin_clzll(bytes); }

// The child of a vfork shares our memory, but not our descriptors or our JVM.
static bool enter(Table *table) {
  if (getpid() != process) return false;
  table->visitors++;
  if (table->watched) return true;
  table->visitors--;
  return false;
}

static void leave(Table *table) { table->visitors--; }

// Doubles the chance for each second that has passed.
static void relax(Chance *chance) {
  time_t now = time(NULL), before = atomic_exchange(&chance->second, now);
  if (now == before) return;
  time_t halvings = chance->halvings - (now > before ? now - before : 0);
  int least = chance->least_halvings;
  chance->halvings = halvings > least ? (int)halvings : least;
  chance->drawn = 0;
}

static void count_draw(Pool pool, Chance *chance) {
  relax(chance);
  if (++chance->drawn >= ALLOWANCES[pool].in_a_second && chance->halvings < MOST_HALVINGS) {
    chance->drawn = 0;
    chance->halvings++;
  }
}

// The thinning keeps the table so empty that a bucket is hardly ever full.
static void add(Table *table, uint64_t handle, uint64_t word) {
  for (size_t slot = bucket_of(handle), end = slot + WAYS; slot < end; slot++) {
    uint64_t expected = EMPTY;
    if (atomic_compare_exchange_strong(&table->handles[slot], &expected, FILLING)) {
      table->words[slot] = word;
      table->filter[hash_of(handle)]++;
      table->handles[slot] = handle + FIRST_HANDLE;
      return;
    }
  }
}

// Returns the slot, or -1.
static inline int find(const Table *table, uint64_t handle) {
  if (table->filter[hash_of(handle)] == 0) return -1;
  for (size_t slot = bucket_of(handle), end = slot + WAYS; slot < end; slot++) {
    if (table->handles[slot] == handle + FIRST_HANDLE) return (int)slot;
  }
  return -1;
}

static void drop(Table *table, int slot, uint64_t handle) {
  uint64_t expected = handle + FIRST_HANDLE;
  if (atomic_compare_exchange_strong(&table->handles[slot], &expected, EMPTY)) {
    table->filter[hash_of(handle)]--;
  }
}

void pool_samples_give(Pool pool, uint64_t handle) {
  Table *table = &tables[pool];
  int slot = find(table, handle);
  if (slot < 0 || !enter(table)) return;
  drop(table, slot, handle);
  leave(table);
}

static __attribute__((noinline)) void keep(Pool pool, uint64_t handle, uint64_t bytes, int halvings,
                                           const Caller *caller) {
  Table *table = &tables[pool];
  if (!enter(table)) return;
  int error = errno;
  count_draw(pool, &table->chances[size_class(bytes)]);
  int site = pool_sites_find(pool, *caller);
  if (site != NO_SITE) {
    add(table, handle, bytes << BYTES_SHIFT | (uint64_t)site << SITE_SHIFT | (uint64_t)halvings);
  }
  errno = error;
  leave(table);
}

void pool_samples_take(Pool pool, uint64_t handle, uint64_t bytes, Caller caller) {
  Table *table = &tables[pool];
  if (!table->watched) return;
  // If the handle has a sample, it was given back in a way that has no hook.
  pool_samples_give(pool, handle);
  int halvings = table->chances[size_class(bytes)].halvings;
  if (halvings == 0 || roll() >> (64 - halvings) == 0) keep(pool, handle, bytes, halvings, &caller);
}

void pool_samples_resize(Pool pool, uint64_t handle, uint64_t bytes) {
  Table *table = &tables[pool];
  int slot = find(table, handle);
  if (slot >= 0)
    table->words[slot] = bytes << BYTES_SHIFT | table->words[slot] % (1 << BYTES_SHIFT);
}

bool pool_samples_read(Pool pool, int slot, PoolSample *sample) {
  const Table *table = &tables[pool];
  uint64_t stored = table->handles[slot];
  if (stored < FIRST_HANDLE) return false;
  uint64_t word = table->words[slot];
  *sample = (PoolSample){.handle = stored - FIRST_HANDLE,
                         .bytes = word >> BYTES_SHIFT,
                         .site = (int)((word >> SITE_SHIFT) % POOL_SITES),
                         .halvings = (int)(word % (1 << SITE_SHIFT))};
  return table->handles[slot] == stored;
}

void pool_samples_steer(Pool pool) {
  int outstanding[SIZE_CLASSES] = {0};
  bool has_sample[POOL_SITES] = {false};
  PoolSample sample;
  for (int slot = 0; slot < SAMPLE_SLOTS; slot++) {
    if (!pool_samples_read(pool, slot, &sample)) continue;
    outstanding[size_class(sample.bytes)]++;
    has_sample[sample.site] = true;
  }
  pool_sites_sweep(pool, has_sample);
  for (int i = 0; i < SIZE_CLASSES; i++) {
    int least = outstanding[i] / ALLOWANCES[pool].outstanding;
    tables[pool].chances[i].least_halvings = least < MOST_HALVINGS ? least : MOST_HALVINGS;
    relax(&tables[pool].chances[i]);
  }
}

// A visitor may be held up by a pause of the JVM, so the wait has an end.
static bool clear(Pool pool) {
  Table *table = &tables[pool];
  table->watched = false;
  for (int millis = 0; table->visitors > 0; millis++) {
    if (millis == 1000) return false;
    usleep(1000);
  }
  PoolSample sample;
  for (int slot = 0; slot < SAMPLE_SLOTS; slot++) {
    if (pool_samples_read(pool, slot, &sample)) drop(table, slot, sample.handle);
  }
  for (int i = 0; i < SIZE_CLASSES; i++) {
    Chance *chance = &table->chances[i];
    chance->halvings = chance->least_halvings = chance->drawn = 0;
  }
  pool_sites_clear(pool);
  return true;
}

bool pool_samples_start(Pool pool) {
  process = getpid();
  return tables[pool].watched = clear(pool);
}

void pool_samples_stop(Pool pool) { clear(pool); }
