// The native libraries that are loaded, and what each is to us.
#pragma once

#include "pool.h"

#define LONGEST_LIBRARY_NAME 128
#define MOST_LIBRARIES 1024

// On Arm, a return address on the stack may be signed in its high bits.
#define CODE_ADDRESS(word) ((word)&0xFFFFFFFFFFFFu)

#ifdef CAN_PATCH
#include <link.h>

typedef enum {
  // The JVM, the loader, the launcher and we. They are never patched.
  ROLE_UNTOUCHED,
  // The C library and the allocator. They give back what others took, but they take while they hold
  // locks that the JVM needs.
  ROLE_RUNTIME,
  // The C++ library, which takes for its callers.
  ROLE_MIDDLEMAN,
  ROLE_TAKER
} Role;

typedef struct {
  struct dl_phdr_info info;
  Role role;

  // Of its code alone, as other libraries can lie in the gap before the loader's data.
  uintptr_t start, end;

  void *pin;
} Library;

// Lists the libraries that have finished loading, and keeps them from being unloaded.
size_t pool_libraries_pin(const Library **libraries);

void pool_libraries_unpin(void);

// Of those that are pinned, or NULL.
const Library *pool_libraries_pinned_at(uintptr_t address);

// Writes the file name of the library that is taking, or "" if it was not there at the last
// pinning. Returns false if it is the JVM or the runtime. Any thread may call it, at any time.
bool pool_libraries_name_taker(Caller caller, char name[LONGEST_LIBRARY_NAME]);
#endif
