/* Preloaded beneath SQLite by power_cuts.py. It appends each change and flush of the files in the folder
 * TRACED_FOLDER to the file TRACE, from which disks.py makes the disk as a power cut would have left it. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <fcntl.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static const char *folder;
static int trace;

__attribute__((constructor)) static void begin(void) {
    folder = getenv("TRACED_FOLDER");
    if (!folder || !getenv("TRACE") || (trace = open(getenv("TRACE"), O_WRONLY | O_APPEND | O_CLOEXEC)) < 0)
        abort();
}

static void note(char action, const char *path, int64_t offset, const void *data, size_t size) {
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) || (path[length] && path[length] != '/'))
        return;
    const char *name = path[length] ? path + length + 1 : "";
    struct __attribute__((packed)) {
        char action;
        int64_t offset;
        uint32_t name_size, data_size;
    } head = {action, offset, strlen(name), size};
    struct iovec parts[] = {{&head, sizeof head}, {(void *)name, head.name_size}, {(void *)data, size}};
    if (writev(trace, parts, 3) != (ssize_t)(sizeof head + head.name_size + size))
        abort();
}

static void note_open_file(char action, int descriptor, int64_t offset, const void *data, size_t size) {
    char link[32], path[4096] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (readlink(link, path, sizeof path - 1) > 0)
        note(action, path, offset, data, size);
}

ssize_t pwrite64(int descriptor, const void *data, size_t size, off64_t offset) {
    ssize_t written = REAL(pwrite64)(descriptor, data, size, offset);
    if (written > 0)
        note_open_file('w', descriptor, offset, data, written);
    return written;
}

int ftruncate64(int descriptor, off64_t size) {
    note_open_file('t', descriptor, size, NULL, 0);
    return REAL(ftruncate64)(descriptor, size);
}

int unlink(const char *path) {
    int failed = REAL(unlink)(path);
    if (!failed)
        note('u', path, 0, NULL, 0);
    return failed;
}

/* Only the disk that is made from the trace counts, so the real one is spared the wait. */
int fsync(int descriptor) {
    note_open_file('f', descriptor, 0, NULL, 0);
    return 0;
}

int fdatasync(int descriptor) { return fsync(descriptor); }
