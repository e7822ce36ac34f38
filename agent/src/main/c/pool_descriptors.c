// The hooks on what opens and closes descriptors. The C library's own calls go through no import,
// so its streams and directories have hooks too.
#define _GNU_SOURCE
#include "pool_hooks.h"

#ifdef CAN_PATCH
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "pool_imports.h"
#include "pool_samples.h"

#ifdef __GLIBC__
// What a fortified build calls when it gives no mode.
int __open_2(const char *path, int flags);
int __open64_2(const char *path, int flags);

#define GLIBC_FUNCTIONS(X) \
  X(__open_2, TAKES)       \
  X(__open64_2, TAKES)     \
  X(open64, TAKES)         \
  X(openat64, TAKES)       \
  X(fopen64, TAKES)
#else
#define GLIBC_FUNCTIONS(X)
#endif

#define FUNCTIONS(X)       \
  X(close, GIVES)          \
  X(fclose, GIVES)         \
  X(closedir, GIVES)       \
  X(open, TAKES)           \
  X(openat, TAKES)         \
  X(fopen, TAKES)          \
  X(opendir, TAKES)        \
  X(dup, TAKES)            \
  X(socket, TAKES)         \
  X(socketpair, TAKES)     \
  X(accept, TAKES)         \
  X(accept4, TAKES)        \
  X(pipe, TAKES)           \
  X(pipe2, TAKES)          \
  X(epoll_create, TAKES)   \
  X(epoll_create1, TAKES)  \
  X(eventfd, TAKES)        \
  X(timerfd_create, TAKES) \
  X(inotify_init, TAKES)   \
  X(inotify_init1, TAKES)  \
  GLIBC_FUNCTIONS(X)

DEFINE_REAL_FUNCTIONS(FUNCTIONS)

// Macros, as the caller must be the hook's.
#define OPENED(descriptor) opened(descriptor, CALLER_OF_IMPORT)
#define OPENED_PAIR(status, pair) opened_pair(status, pair, CALLER_OF_IMPORT)
#define OPENED_STREAM(stream) opened_stream(stream, CALLER_OF_IMPORT)

static int opened(int descriptor, Caller caller) {
  if (descriptor >= 0) pool_samples_take(POOL_DESCRIPTORS, (uint64_t)descriptor, 0, caller);
  return descriptor;
}

static int opened_pair(int status, const int *pair, Caller caller) {
  for (int i = 0; status == 0 && i < 2; i++) opened(pair[i], caller);
  return status;
}

static FILE *opened_stream(FILE *stream, Caller caller) {
  if (stream != NULL) opened(fileno(stream), caller);
  return stream;
}

static int closing(int descriptor) {
  if (descriptor >= 0) pool_samples_give(POOL_DESCRIPTORS, (uint64_t)descriptor);
  return descriptor;
}

static int on_close(int descriptor) { return real_close(closing(descriptor)); }

static int on_fclose(FILE *stream) {
  closing(fileno(stream));
  return real_fclose(stream);
}

static int on_closedir(DIR *directory) {
  // glibc's closedir takes NULL, though it is declared not to.
  DIR *volatile given = directory;
  if (given != NULL) closing(dirfd(directory));
  return real_closedir(directory);
}

// These processors pass an optional argument like any other, so `mode` can always be passed on.
static int on_open(const char *path, int flags, mode_t mode) {
  return OPENED(real_open(path, flags, mode));
}

static int on_openat(int directory, const char *path, int flags, mode_t mode) {
  return OPENED(real_openat(directory, path, flags, mode));
}

static FILE *on_fopen(const char *path, const char *mode) {
  return OPENED_STREAM(real_fopen(path, mode));
}

static DIR *on_opendir(const char *path) {
  DIR *directory = real_opendir(path);
  if (directory != NULL) OPENED(dirfd(directory));
  return directory;
}

static int on_dup(int descriptor) { return OPENED(real_dup(descriptor)); }

static int on_socket(int domain, int type, int protocol) {
  return OPENED(real_socket(domain, type, protocol));
}

static int on_socketpair(int domain, int type, int protocol, int *pair) {
  return OPENED_PAIR(real_socketpair(domain, type, protocol, pair), pair);
}

static int on_accept(int listener, struct sockaddr *peer, socklen_t *size) {
  return OPENED(real_accept(listener, peer, size));
}

static int on_accept4(int listener, struct sockaddr *peer, socklen_t *size, int flags) {
  return OPENED(real_accept4(listener, peer, size, flags));
}

static int on_pipe(int *pair) { return OPENED_PAIR(real_pipe(pair), pair); }

static int on_pipe2(int *pair, int flags) { return OPENED_PAIR(real_pipe2(pair, flags), pair); }

static int on_epoll_create(int size) { return OPENED(real_epoll_create(size)); }

static int on_epoll_create1(int flags) { return OPENED(real_epoll_create1(flags)); }

static int on_eventfd(unsigned count, int flags) { return OPENED(real_eventfd(count, flags)); }

static int on_timerfd_create(int clock, int flags) {
  return OPENED(real_timerfd_create(clock, flags));
}

static int on_inotify_init(void) { return OPENED(real_inotify_init()); }

static int on_inotify_init1(int flags) { return OPENED(real_inotify_init1(flags)); }

#ifdef __GLIBC__
static int on___open_2(const char *path, int flags) { return OPENED(real___open_2(path, flags)); }

static int on___open64_2(const char *path, int flags) {
  return OPENED(real___open64_2(path, flags));
}

static int on_open64(const char *path, int flags, mode_t mode) {
  return OPENED(real_open64(path, flags, mode));
}

static int on_openat64(int directory, const char *path, int flags, mode_t mode) {
  return OPENED(real_openat64(directory, path, flags, mode));
}

static FILE *on_fopen64(const char *path, const char *mode) {
  return OPENED_STREAM(real_fopen64(path, mode));
}
#endif

const char *pool_descriptors_hook(void) {
  const Import imports[] = {FUNCTIONS(IMPORT)};
  return pool_imports_patch(imports, COUNT(imports));
}

void pool_descriptors_unhook(void) {
  const Import imports[] = {FUNCTIONS(IMPORT)};
  pool_imports_restore(imports, COUNT(imports));
}
#endif
