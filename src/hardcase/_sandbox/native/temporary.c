/* /tmp and /dev/shm under Landlock, which cannot mount anything there. The C library puts the
 * files of tmpfile, sem_open and shm_open in those folders whatever TMPDIR says.
 *
 * When a run opens, links or unlinks a name directly in either, the supervisor does that in the
 * scratch folder instead. Landlock does not bind the supervisor, so it acts only on its own copy
 * of a name, which has no slash, and follows no link. */
#include "supervisor.h"

#include <linux/seccomp.h>

const char *temporary_name(const char *path) {
    static const char *folders[] = {"/tmp", "/dev/shm"};
    for (size_t i = 0; i < COUNT(folders); i++) {
        if (strncmp(path, folders[i], strlen(folders[i]))) continue;
        const char *name = path + strlen(folders[i]);
        if (!*name) return name;
        if (*name++ == '/' && !strchr(name, '/') && strcmp(name, "..")) return name;
    }
    return NULL;
}

static long open_for(const struct seccomp_notif *call, const char *name, int flags, mode_t mode) {
    const int plain = O_ACCMODE | O_CREAT | O_EXCL | O_TRUNC | O_APPEND | O_NONBLOCK | O_TMPFILE;
    int file = PRIVILEGED(openat, setup.scratch, (long)(*name ? name : "."),
                          (flags & plain) | O_NOFOLLOW | O_CLOEXEC, mode & 0666);
    return file < 0 ? -1 : hand_over(call, file, -1, flags & O_CLOEXEC);
}

int answer_for_temporary(const struct seccomp_notif *call, const char *name, const char *new_name,
                         bool read_only, int64_t *result) {
    /* Each call is read as its `at` form. */
    const __u64 *given = call->data.args;
    uint64_t flags = given[2], mode = given[3];
    int number = call->data.nr;
#ifdef __x86_64__
    if (number == SYS_open) number = SYS_openat, flags = given[1], mode = given[2];
    if (number == SYS_creat) number = SYS_openat, flags = O_CREAT | O_WRONLY | O_TRUNC, mode = given[1];
    if (number == SYS_unlink) number = SYS_unlinkat, flags = 0;
    if (number == SYS_link) number = SYS_linkat;
#endif
    if (number != SYS_openat && number != SYS_unlinkat && !(number == SYS_linkat && new_name)) return GO_ON;
    if (read_only && (number != SYS_openat || flags & (O_ACCMODE | O_CREAT | O_TRUNC))) return EROFS;
    *result = number == SYS_openat     ? open_for(call, name, flags, mode)
              : number == SYS_unlinkat ? PRIVILEGED(unlinkat, setup.scratch, (long)name, flags & AT_REMOVEDIR)
                                       : PRIVILEGED(linkat, setup.scratch, (long)name, setup.scratch, (long)new_name, 0);
    return *result < 0 ? errno : 0;
}
