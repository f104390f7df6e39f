/* Collecting a run's stdout and stderr. They are pipes, so a run cannot read back, rewrite or
 * store anything in them. */
#include "supervisor.h"

enum { HALF = HELD_STDERR / 2, ROOMY_PIPE = 1 << 20, PUMP_TURNS = 64 };

static char held[HELD_STDOUT + HELD_STDERR + 64];
static char stderr_head[HALF], stderr_ring[HALF];

static void spool(struct output *output, size_t length) {
    if (output->spool < 0 && !output->error) {
        output->spool = PRIVILEGED(openat, AT_FDCWD, (long)"spool",
                                   O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
        if (output->spool < 0) output->error = errno;
        PRIVILEGED(unlinkat, AT_FDCWD, (long)"spool");
        PRIVILEGED(fcntl, output->stdout_pipe, F_SETPIPE_SZ, ROOMY_PIPE);
    }
    for (size_t done = 0; done < length && !output->error;) {
        ssize_t written = write(output->spool, held + done, length - done);
        if (written < 0) output->error = errno;
        done += written;
    }
}

static size_t take(int *pipe, char *place, size_t room) {
    ssize_t length = *pipe < 0 ? -1 : read(*pipe, place, room);
    if (length == 0) {
        close(*pipe);
        *pipe = -1;
    }
    return MAX(length, 0);
}

static size_t take_stdout(struct output *output) {
    size_t used = output->stdout_bytes % HELD_STDOUT;
    size_t length = take(&output->stdout_pipe, held + used, HELD_STDOUT - used);
    output->stdout_bytes += length;
    if (used + length == HELD_STDOUT) spool(output, HELD_STDOUT);
    return length;
}

/* The start of stderr has a compiler's first error; the end has a crash's message. */
static size_t take_stderr(struct output *output) {
    size_t used = output->stderr_bytes % HALF;
    char *part = output->stderr_bytes < HALF ? stderr_head : stderr_ring;
    size_t length = take(&output->stderr_pipe, part + used, HALF - used);
    output->stderr_bytes += length;
    return length;
}

/* Takes what is waiting, but not for so long that the limits go unwatched. */
size_t pump_output(struct output *output) {
    size_t total = 0;
    for (int turn = 0; turn < PUMP_TURNS; turn++) {
        size_t length = take_stdout(output) + take_stderr(output);
        total += length;
        if (length < 4096) break;
    }
    return total;
}

bool stdout_is(const struct output *output, const char *text) {
    size_t length = strlen(text);
    return output->stdout_bytes == length && length < HELD_STDOUT && !memcmp(held, text, length);
}

void send_output(struct reply *reply, struct output *output) {
    size_t length = output->stdout_bytes % HELD_STDOUT;
    if (output->stdout_bytes >= HELD_STDOUT) {
        spool(output, length);
        length = 0;
    }
    if (output->error) errno = output->error, fail("store a program's output");
    char *end = mempcpy(held + length, stderr_head, MIN(output->stderr_bytes, HALF));
    size_t newest = output->stderr_bytes % HALF;
    if (output->stderr_bytes > HELD_STDERR)
        end += sprintf(end, "\n[%llu bytes left out]\n",
                       (unsigned long long)output->stderr_bytes - HELD_STDERR);
    if (output->stderr_bytes >= HELD_STDERR) end = mempcpy(end, stderr_ring + newest, HALF - newest);
    if (output->stderr_bytes > HALF) end = mempcpy(end, stderr_ring, newest);

    reply->stdout_bytes = output->stdout_bytes;
    send_reply(reply, held, end - held, &output->spool, output->spool >= 0);
    int files[] = {output->stdout_pipe, output->stderr_pipe, output->spool};
    for (size_t i = 0; i < COUNT(files); i++)
        if (files[i] >= 0) close(files[i]);
}
