/* Reads whole files into the caller's buffers, past the page cache where that is allowed. */
#ifndef FRAME_FILE_H
#define FRAME_FILE_H

#include "check.h"
#include <errno.h>
#include <string.h>

/* A direct read wants buffers, lengths and offsets aligned to the device's block, which is at most this. */
enum { IO_ALIGNMENT = 4096 };

static inline size_t io_round_up(size_t bytes) { return (bytes + IO_ALIGNMENT - 1) / IO_ALIGNMENT * IO_ALIGNMENT; }

/* Reads the first `bytes` of a file. `buffer` is aligned and holds io_round_up(bytes).
 * Returns whether all of it was read directly. */
static inline int read_frame_file(const char *path, char *buffer, size_t bytes);

#ifdef _WIN32
#include <windows.h>

#define DIRECT_FLAG "FILE_FLAG_NO_BUFFERING"

static inline int read_with(DWORD flags, const char *path, char *buffer, size_t bytes) {
    DWORD got = 0;
    HANDLE file = CreateFileA(path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, flags, NULL);
    if (file == INVALID_HANDLE_VALUE) return 0;
    BOOL done = ReadFile(file, buffer, (DWORD)io_round_up(bytes), &got, NULL);
    CloseHandle(file);
    if (done && got < bytes) FAIL("%s ends after %lu of %zu bytes", path, got, bytes);
    return done;
}

static inline int read_frame_file(const char *path, char *buffer, size_t bytes) {
    if (read_with(FILE_FLAG_NO_BUFFERING, path, buffer, bytes)) return 1;
    if (!read_with(0, path, buffer, bytes)) FAIL("cannot read %s: error %lu", path, GetLastError());
    return 0;
}

#else
#include <fcntl.h>
#include <unistd.h>

#define DIRECT_FLAG "O_DIRECT"

static inline int read_frame_file(const char *path, char *buffer, size_t bytes) {
    int direct = 1, file = open(path, O_RDONLY | O_DIRECT);
    if (file < 0 && errno == EINVAL) direct = 0, file = open(path, O_RDONLY);
    if (file < 0) FAIL("cannot open %s: %s", path, strerror(errno));
    for (size_t done = 0; done < bytes;) {
        ssize_t got = read(file, buffer + done, io_round_up(bytes) - done);
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0) {
            FAIL("%s ends after %zu of %zu bytes", path, done, bytes);
        } else if (direct && (errno == EINVAL || errno == EFAULT)) {
            /* A short read left the offset unaligned, or the kernel cannot pin this buffer again. */
            if (fcntl(file, F_SETFL, fcntl(file, F_GETFL) & ~O_DIRECT)) FAIL("%s: %s", path, strerror(errno));
            direct = 0;
        } else if (errno != EINTR) {
            FAIL("cannot read %s: %s", path, strerror(errno));
        }
    }
    close(file);
    return direct;
}
#endif

#endif
