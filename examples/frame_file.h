/* Reads whole files into the caller's buffers, past the page cache where that is allowed. */
#ifndef FRAME_FILE_H
#define FRAME_FILE_H

#include "check.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* O_DIRECT wants buffers, lengths and offsets aligned to the device's block, which is at most this. */
enum { IO_ALIGNMENT = 4096 };

static inline size_t io_round_up(size_t bytes) { return (bytes + IO_ALIGNMENT - 1) / IO_ALIGNMENT * IO_ALIGNMENT; }

/* Reads the first `bytes` of a file. `buffer` is aligned and holds io_round_up(bytes).
 * Returns whether all of it was read with O_DIRECT. */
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
