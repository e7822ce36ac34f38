#define _GNU_SOURCE
#include "vm_structs.h"

#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define SYMBOL(name) ((void *)GetProcAddress(GetModuleHandleA("jvm.dll"), name))
#else
#include <dlfcn.h>
#define SYMBOL(name) dlsym(RTLD_DEFAULT, name)
#endif

#define LARGEST_THREAD 65536

static intptr_t exported(const char *name) {
  const intptr_t *variable = SYMBOL(name);
  return variable == NULL ? -1 : *variable;
}

intptr_t vm_structs_find(const char *type, const char *field) {
  intptr_t row = exported("gHotSpotVMStructs");
  intptr_t stride = exported("gHotSpotVMStructEntryArrayStride");
  intptr_t type_at = exported("gHotSpotVMStructEntryTypeNameOffset");
  intptr_t field_at = exported("gHotSpotVMStructEntryFieldNameOffset");
  intptr_t offset_at = exported("gHotSpotVMStructEntryOffsetOffset");
  intptr_t address_at = exported("gHotSpotVMStructEntryAddressOffset");
  if (row <= 0 || (stride | type_at | field_at | offset_at | address_at) < 0) return -1;
  for (; *(const char **)(row + type_at) != NULL; row += stride) {
    if (strcmp(*(const char **)(row + type_at), type) == 0 &&
        strcmp(*(const char **)(row + field_at), field) == 0) {
      intptr_t address = *(intptr_t *)(row + address_at);
      return address != 0 ? address : *(intptr_t *)(row + offset_at);
    }
  }
  return -1;
}

intptr_t vm_structs_to_thread(JNIEnv *jni) {
  jthread thread;
  if ((*jvmti)->GetCurrentThread(jvmti, &thread) != JVMTI_ERROR_NONE) return 0;
  jfieldID field = (*jni)->GetFieldID(jni, thread_class, "eetop", "J");
  (*jni)->ExceptionClear(jni);
  if (field == NULL) return 0;
  intptr_t distance = (intptr_t)(*jni)->GetLongField(jni, thread, field) - (intptr_t)jni;
  return distance < 0 && distance > -LARGEST_THREAD ? distance : 0;
}

void vm_structs_heap(jlong *start, jlong *end) {
  intptr_t heap = vm_structs_find("Universe", "_collectedHeap");
  intptr_t reserved = vm_structs_find("CollectedHeap", "_reserved");
  intptr_t first = vm_structs_find("MemRegion", "_start");
  intptr_t words = vm_structs_find("MemRegion", "_word_size");
  *start = *end = 0;
  if (heap <= 0 || (reserved | first | words) < 0) return;
  intptr_t region = *(intptr_t *)heap + reserved;
  *start = *(intptr_t *)(region + first);
  *end = *start + *(intptr_t *)(region + words) * (intptr_t)sizeof(void *);
}
