#define _GNU_SOURCE
#include "pool_imports.h"

#ifdef CAN_PATCH
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "pool_libraries.h"

#ifdef __x86_64__
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT, VARIABLE = R_X86_64_64 };
#else
enum {
  CALL_SLOT = R_AARCH64_JUMP_SLOT,
  ADDRESS_SLOT = R_AARCH64_GLOB_DAT,
  VARIABLE = R_AARCH64_ABS64
};
#endif

#define MOST_SLOTS 8192

// Where a library keeps the address of a function that it imports. A variable only starts with it,
// as the `xmlFree` of libxml2 does, and the library may store what it likes there.
typedef struct {
  void **address;
  bool is_variable;
  const Import *import;
  const Library *library;
} Slot;

static Slot slots[MOST_SLOTS];
static size_t slot_count;

static const ElfW(Phdr) * segment_of(const Library *library, ElfW(Word) type) {
  for (int i = 0; i < library->info.dlpi_phnum; i++) {
    if (library->info.dlpi_phdr[i].p_type == type) return &library->info.dlpi_phdr[i];
  }
  return NULL;
}

static uintptr_t dynamic_value(const Library *library, ElfW(Sxword) tag) {
  const ElfW(Phdr) *segment = segment_of(library, PT_DYNAMIC);
  if (segment == NULL) return 0;
  const ElfW(Dyn) *entry = (const ElfW(Dyn) *)(library->info.dlpi_addr + segment->p_vaddr);
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) entry++;
  return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// glibc relocates these, and musl does not.
static const void *dynamic_table(const Library *library, ElfW(Sxword) tag) {
  uintptr_t value = dynamic_value(library, tag), base = library->info.dlpi_addr;
  return (const void *)(value != 0 && value < base ? value + base : value);
}

// Code that was not compiled for a shared library has its addresses among its instructions.
static bool is_data(const Library *library, uintptr_t offset) {
  for (int i = 0; i < library->info.dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &library->info.dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz) {
      return (segment->p_flags & PF_W) != 0 && offset % sizeof(void *) == 0;
    }
  }
  return false;
}

static void find_slots_in(const Library *library, ElfW(Sxword) table, ElfW(Sxword) table_size,
                          const Import *imports, size_t count) {
  const ElfW(Rela) *relocations = dynamic_table(library, table);
  const ElfW(Sym) *symbols = dynamic_table(library, DT_SYMTAB);
  const char *names = dynamic_table(library, DT_STRTAB);
  if (relocations == NULL || symbols == NULL || names == NULL) return;
  bool is_runtime = library->role == ROLE_RUNTIME;
  for (size_t i = 0, end = dynamic_value(library, table_size) / sizeof *relocations; i < end; i++) {
    uint64_t type = ELF64_R_TYPE(relocations[i].r_info);
    if (type != CALL_SLOT && type != ADDRESS_SLOT && type != VARIABLE) continue;
    const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
    // A library that has an allocator of its own keeps it.
    if (symbol->st_shndx != SHN_UNDEF && !is_runtime) continue;
    for (const Import *import = imports; import < imports + count; import++) {
      if ((import->direction == GIVES || !is_runtime) && import->real != NULL &&
          strcmp(import->name, names + symbol->st_name) == 0 &&
          is_data(library, relocations[i].r_offset) && slot_count < MOST_SLOTS) {
        void **address = (void **)(library->info.dlpi_addr + relocations[i].r_offset);
        slots[slot_count++] = (Slot){address, type == VARIABLE, import, library};
      }
    }
  }
}

// The libraries stay pinned.
static void find_slots(const Import *imports, size_t count) {
  const Library *libraries;
  slot_count = 0;
  for (size_t i = 0, end = pool_libraries_pin(&libraries); i < end; i++) {
    if (libraries[i].role == ROLE_UNTOUCHED) continue;
    find_slots_in(&libraries[i], DT_JMPREL, DT_PLTRELSZ, imports, count);
    find_slots_in(&libraries[i], DT_RELA, DT_RELASZ, imports, count);
  }
}

static void *value_of(const Slot *slot) { return __atomic_load_n(slot->address, __ATOMIC_ACQUIRE); }

// The loader makes whole pages of a library's slots read-only.
static void replace(const Slot *slot, void *old, void *new) {
  uintptr_t size = (uintptr_t)sysconf(_SC_PAGESIZE), page = (uintptr_t)slot->address & -size;
  const ElfW(Phdr) *sealed = segment_of(slot->library, PT_GNU_RELRO);
  uintptr_t start = sealed == NULL ? 0 : slot->library->info.dlpi_addr + sealed->p_vaddr;
  bool is_sealed =
      sealed != NULL && page >= (start & -size) && page < ((start + sealed->p_memsz) & -size);
  if (is_sealed && mprotect((void *)page, size, PROT_READ | PROT_WRITE) != 0) return;
  __atomic_compare_exchange_n(slot->address, &old, new, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  if (is_sealed) mprotect((void *)page, size, PROT_READ);
}

// A call that has not been made yet leads into its own library, and from there to the loader.
static void patch(const Slot *slot) {
  void *value = value_of(slot);
  bool is_unbound = !slot->is_variable && slot->library->role != ROLE_RUNTIME &&
                    pool_libraries_pinned_at((uintptr_t)value) == slot->library;
  if (value == slot->import->real || is_unbound) replace(slot, value, slot->import->hook);
}

// Another tool's hook may call the real function unseen, and each tool would restore the other's.
static const char *find_rival(void) {
  static char reason[2 * LONGEST_LIBRARY_NAME];
  for (const Slot *slot = slots; slot < slots + slot_count; slot++) {
    void *value = value_of(slot);
    if (slot->is_variable || value == NULL || value == slot->import->real ||
        value == slot->import->hook)
      continue;
    const Library *owner = pool_libraries_pinned_at((uintptr_t)value);
    if (owner == slot->library || (owner != NULL && owner->role == ROLE_RUNTIME)) continue;
    const char *slash = owner == NULL ? NULL : strrchr(owner->info.dlpi_name, '/');
    snprintf(reason, sizeof reason, "%.*s has hooked %s", LONGEST_LIBRARY_NAME,
             slash == NULL ? "another tool" : slash + 1, slot->import->name);
    return reason;
  }
  return NULL;
}

const char *pool_imports_patch(const Import *imports, size_t count) {
  find_slots(imports, count);
  const char *obstacle = find_rival();
  // Nothing may be seen taken before it can be seen given back.
  for (Direction direction = GIVES; obstacle == NULL && direction <= TAKES; direction++) {
    for (const Slot *slot = slots; slot < slots + slot_count; slot++) {
      if (slot->import->direction == direction) patch(slot);
    }
  }
  pool_libraries_unpin();
  return obstacle;
}

void pool_imports_restore(const Import *imports, size_t count) {
  find_slots(imports, count);
  for (const Slot *slot = slots; slot < slots + slot_count; slot++) {
    if (value_of(slot) == slot->import->hook) replace(slot, slot->import->hook, slot->import->real);
  }
  pool_libraries_unpin();
}
#endif
