// What all parts of the library share. java.lang.LeakChaserLibrary documents the native methods.
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Set as the library loads. It belongs to the boot loader, so it is never unloaded.
extern jvmtiEnv *jvmti;
extern jclass library_class, class_class, object_class, string_class, table_class, thread_class,
    weak_class;

// Sets all of those but the environment. Returns false with an exception pending.
bool base_find_classes(JNIEnv *jni);

// Runs inside each pause of the collector, where no call of the JVM is allowed.
void JNICALL base_on_pause_end(jvmtiEnv *env);

// How many pauses the collector has made.
jlong base_pauses(void);

// On the scale of System.nanoTime.
jlong base_nanos(void);

// Frees what JVMTI has allocated. It takes NULL.
void base_free(void *memory);
