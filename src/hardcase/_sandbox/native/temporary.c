/* /tmp and /dev/shm under Landlock, which cannot mount anything there. The C library puts the
 * files of tmpfile, sem_open and shm_open in those folders whatever TMPDIR says.
 *
 * When a run opens, links or unlinks a name directly in either, the supervisor does that in the
 * scratch folder instead. Landlock does not bind the supervisor, so it acts only on its own copy
 * of a name, which has no slash, and follows no link. Any other call goes on to Landlock. */
#include "supervisor.h"

#include <linux/seccomp.h>
#include <sys/ioctl.h>

/* Linux 5.9 has these, but older headers do not. */
struct added_file {
    uint64_t id;
    uint32_t flags, ours, theirs, their_flags;
};
#define STILL_WAITING _IOW('!', 2, uint64_t)
#define ADD_FILE _IOW('!', 3, struct added_file)

enum { PATH_BYTES = sizeof "/dev/shm/" + NAME_MAX };

/* The caller may have been killed, and its number given to another process. */
int open_callers_memory(int listener, const struct seccomp_notif *call, int access) {
    char path[32];
    snprintf(path, sizeof path, "%u/mem", call->pid);
    int memory = PRIVILEGED(openat, setup.proc, (long)path, access | O_CLOEXEC);
    if (memory < 0 || !PRIVILEGED(ioctl, listener, STILL_WAITING, (long)&call->id)) return memory;
    close(memory);
    return -1;
}

/* Returns the name in the scratch folder, "" for that folder itself, or NULL for another path. */
static const char *scratch_name(int memory, uint64_t address, char path[PATH_BYTES]) {
    ssize_t length = pread(memory, path, PATH_BYTES, address);
    if (length <= 0 || !memchr(path, '\0', length)) return NULL;
    static const char *folders[] = {"/tmp", "/dev/shm"};
    for (size_t i = 0; i < COUNT(folders); i++) {
        if (strncmp(path, folders[i], strlen(folders[i]))) continue;
        const char *name = path + strlen(folders[i]);
        if (!*name) return name;
        if (*name++ == '/' && !strchr(name, '/') && strcmp(name, "..")) return name;
    }
    return NULL;
}

static long open_for(int listener, uint64_t id, const char *name, int flags, mode_t mode) {
    const int plain = O_ACCMODE | O_CREAT | O_EXCL | O_TRUNC | O_APPEND | O_NONBLOCK | O_TMPFILE;
    int file = PRIVILEGED(openat, setup.scratch, (long)(*name ? name : "."),
                          (flags & plain) | O_NOFOLLOW | O_CLOEXEC, mode & 0666);
    if (file < 0) return -1;
    struct added_file added = {.id = id, .ours = file, .their_flags = flags & O_CLOEXEC};
    long theirs = PRIVILEGED(ioctl, listener, ADD_FILE, (long)&added);
    close(file);
    return theirs;
}

bool redirect_temporary_file(int listener, const struct seccomp_notif *call, bool read_only,
                             struct seccomp_notif_resp *answer) {
    /* Each call is read as its `at` form. The folder argument has no say in a full path. */
    const __u64 *given = call->data.args;
    uint64_t path = given[1], second = given[2], third = given[3];
    int number = call->data.nr;
#ifdef __x86_64__
    if (number == SYS_open) number = SYS_openat, path = given[0], second = given[1], third = given[2];
    if (number == SYS_creat)
        number = SYS_openat, path = given[0], second = O_CREAT | O_WRONLY | O_TRUNC, third = given[1];
    if (number == SYS_unlink) number = SYS_unlinkat, path = given[0], second = 0;
    if (number == SYS_link) number = SYS_linkat, path = given[0], third = given[1];
#endif
    if (number != SYS_openat && number != SYS_unlinkat && number != SYS_linkat) return false;
    char copies[2][PATH_BYTES];
    int memory = open_callers_memory(listener, call, O_RDONLY);
    if (memory < 0) return false;
    const char *name = scratch_name(memory, path, copies[0]);
    const char *new_name = number == SYS_linkat ? scratch_name(memory, third, copies[1]) : "";
    close(memory);
    if (!name || !new_name) return false;

    long result = -1;
    if (read_only && (number != SYS_openat || second & (O_ACCMODE | O_CREAT | O_TRUNC)))
        errno = EROFS;
    else if (number == SYS_openat)
        result = open_for(listener, call->id, name, second, third);
    else if (number == SYS_unlinkat)
        result = PRIVILEGED(unlinkat, setup.scratch, (long)name, second & AT_REMOVEDIR);
    else
        result = PRIVILEGED(linkat, setup.scratch, (long)name, setup.scratch, (long)new_name, 0);
    if (result < 0) answer->error = -errno;
    else answer->val = result;
    return true;
}
