// Steers the sampling interval so that samples come at an affordable rate.
#pragma once

#include "library.h"

// The JVM's own interval, with which threads that were there before us have drawn their next
// sample.
#define DEFAULT_INTERVAL (512 * 1024)

void pace_start(void);

// The mean number of bytes between two samples.
jint pace_interval(void);

// Accounts for an event. One that was not kept costs much less.
void pace_count_event(bool kept);

// Accounts for a class that the application has loaded.
void pace_count_class(const char *signature);

// Corrects the interval. Events do that too, but none may come if it is far too long.
void pace_correct(void);
