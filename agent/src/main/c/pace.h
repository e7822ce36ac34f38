// Steers the JVM's sampling interval so that samples come at an affordable rate.
#pragma once

#include "base.h"

// The JVM's own interval, with which threads that were there before us have drawn their next
// sample.
#define DEFAULT_INTERVAL (512 * 1024)

void pace_start(void);

// The mean number of bytes between two events.
jint pace_interval(void);

// Accounts for an event of the application that stands for so many bytes, and says whether it is
// worth a stack. The density is in sixteenths of the usual.
bool pace_admits(double bytes, bool of_wanted_class, jlong density);

// Whether an object that is worth a stack is also not too large to be kept.
bool pace_has_room_for(jlong size);

// While some classes are wanted, events are far denser, and nearly all others are dropped at once.
void pace_set_wanting(bool wanting);

// Corrects the interval. Events do that too, but none may come if it is far too long.
void pace_correct(void);
