// What all parts of the library share. java.lang.LeakChaserLibrary documents the native methods.
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Set as the library loads. It belongs to the boot loader, so it is never unloaded.
extern jvmtiEnv *jvmti;
extern jclass class_class, object_class, string_class, table_class, thread_class;

// How many pauses the collector has made.
jlong library_pauses(void);

// On the scale of System.nanoTime.
jlong library_nanos(void);

// Frees what JVMTI has allocated. It takes NULL.
void library_free(void *memory);
