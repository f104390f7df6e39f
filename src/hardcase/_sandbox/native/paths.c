/* Calls that look a path up, under Landlock, which guards a file's content but not whether it
 * exists, nor its size or times. An answer's size alone can tell YES from NO.
 *
 * The supervisor follows the path itself, a name at a time, and answers ENOENT at the first name
 * that lies outside the view, as the `namespaces` back end would. Another thread can change a path
 * once it has been read, so a run that has any gets its `stat` made by the supervisor too. */
#include "supervisor.h"

#include <linux/seccomp.h>

enum { MAX_LINKS = 40, SHORT_PATH = 128 };
enum place { HIDDEN, ABOVE_THE_VIEW, IN_THE_VIEW };

static const char *const devices[] = {"/dev/null",  "/dev/zero",   "/dev/random", "/dev/urandom",
                                      "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd"};
static char program_path[PATH_MAX], scratch_path[PATH_MAX];
static char **shown_rules;

void prepare_paths(void) {
    if (!realpath("program", program_path) || !realpath("scratch", scratch_path))
        fail("find the work folder");
    /* The rules for Landlock itself come first, and may be thousands. */
    for (shown_rules = setup.view; *shown_rules && is_landlock_rule(*shown_rules);) shown_rules += 3;
}

static bool within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return !strncmp(path, folder, length) && (!path[length] || path[length] == '/');
}

static enum place place_beside(const char *path, const char *shown) {
    return within(path, shown) ? IN_THE_VIEW : within(shown, path) ? ABOVE_THE_VIEW : HIDDEN;
}

/* The root is the empty path here. */
static enum place place_of(const char *path, pid_t leader) {
    if (within(path, "/proc")) {
        pid_t process = path[5] ? atoi(path + 6) : 0;
        return !path[5] ? ABOVE_THE_VIEW : process > 0 && getpgid(process) == leader ? IN_THE_VIEW : HIDDEN;
    }
    enum place best = MAX(place_beside(path, program_path), place_beside(path, scratch_path));
    if (best == IN_THE_VIEW) return best;
    if (!strcmp(path, "/tmp") || !strcmp(path, "/dev/shm")) best = ABOVE_THE_VIEW; /* see temporary.c */
    for (size_t i = 0; i < COUNT(devices); i++) best = MAX(best, place_beside(path, devices[i]));
    for (char **rule = shown_rules; *rule; rule += 3) {
        if (strcmp(rule[0], "hide")) best = MAX(best, place_beside(path, rule[1]));
        else if (within(path, rule[1])) return HIDDEN;
    }
    return best;
}

static ssize_t read_link(int folder, const char *path, char target[PATH_MAX]) {
    ssize_t length = PRIVILEGED(readlinkat, folder, (long)path, (long)target, PATH_MAX - 1);
    target[MAX(length, 0)] = '\0';
    return length;
}

/* Leaves in `real` the path with no links or dots, unless it is hidden. */
static enum place resolve(pid_t caller, pid_t leader, int folder, const char *path, bool follow_last,
                          char real[PATH_MAX]) {
    char rest[2 * PATH_MAX], target[PATH_MAX], joined[2 * PATH_MAX];
    real[0] = '\0';
    if (*path != '/') {
        snprintf(rest, sizeof rest, folder == AT_FDCWD ? "%d/cwd" : "%d/fd/%d", caller, folder);
        if (read_link(setup.proc, rest, real) < 0 || *real != '/') return HIDDEN;
        if (!real[1]) real[0] = '\0';
    }
    enum place place = place_of(real, leader);
    strcpy(rest, path);
    int links = 0;
    for (char *name = rest; place != HIDDEN && *(name += strspn(name, "/"));) {
        size_t length = strcspn(name, "/"), end = strlen(real);
        char *after = name + length;
        if (end + length + 16 > PATH_MAX) return HIDDEN;
        if (length == 2 && !strncmp(name, "..", 2)) *(end ? strrchr(real, '/') : real) = '\0';
        else if (length != 1 || *name != '.') sprintf(real + end, "/%.*s", (int)length, name);
        if (!strcmp(real, "/proc/self") || !strcmp(real, "/proc/thread-self"))
            sprintf(real, "/proc/%d", caller);
        name = after;
        place = place_of(real, leader);
        if (place != IN_THE_VIEW || (!*after && !follow_last)) continue;
        /* A file that the caller has open may have no path, as a pipe has none. */
        if (!*after && within(real, "/proc") && strstr(real, "/fd/")) continue;
        if (read_link(AT_FDCWD, real, target) < 0) continue;
        if (++links > MAX_LINKS || strlen(target) + strlen(after) >= sizeof rest) return HIDDEN;
        strcpy(stpcpy(joined, target), after);
        name = strcpy(rest, joined);
        real[*target == '/' ? 0 : end] = '\0';
        place = place_of(real, leader);
    }
    if (!*real) strcpy(real, "/");
    return place;
}

/* Where a call has a path, as numbers of arguments counted from 1. With no folder, it is the current one. */
static const struct lookup {
    int call;
    uint8_t folder, path, second_folder, second_path;
    bool last_link_stays; /* the call acts on a link, not on what it leads to */
} lookups[] = {
    {SYS_openat, 1, 2, 0, 0, false},    {SYS_newfstatat, 1, 2, 0, 0, false},
    {SYS_faccessat, 1, 2, 0, 0, false}, {SYS_faccessat2, 1, 2, 0, 0, false},
    {SYS_readlinkat, 1, 2, 0, 0, true}, {SYS_statfs, 0, 1, 0, 0, false},
    {SYS_chdir, 0, 1, 0, 0, false},     {SYS_execve, 0, 1, 0, 0, false},
    {SYS_mkdirat, 1, 2, 0, 0, true},    {SYS_unlinkat, 1, 2, 0, 0, true},
    {SYS_symlinkat, 2, 3, 0, 0, true},  {SYS_linkat, 1, 2, 3, 4, true},
    {SYS_renameat, 1, 2, 3, 4, true},   {SYS_renameat2, 1, 2, 3, 4, true},
#ifdef __x86_64__
    {SYS_open, 0, 1, 0, 0, false},      {SYS_creat, 0, 1, 0, 0, false},
    {SYS_stat, 0, 1, 0, 0, false},      {SYS_lstat, 0, 1, 0, 0, true},
    {SYS_access, 0, 1, 0, 0, false},    {SYS_readlink, 0, 1, 0, 0, true},
    {SYS_mkdir, 0, 1, 0, 0, true},      {SYS_rmdir, 0, 1, 0, 0, true},
    {SYS_unlink, 0, 1, 0, 0, true},     {SYS_symlink, 0, 2, 0, 0, true},
    {SYS_link, 0, 1, 0, 2, true},       {SYS_rename, 0, 1, 0, 2, true},
#endif
};

int path_call(size_t index) { return index < COUNT(lookups) ? lookups[index].call : -1; }

/* The address at which a call of the `stat` family wants its answer, or 0 for any other call. */
static uint64_t status_address(const struct seccomp_data *call) {
#ifdef __x86_64__
    if (call->nr == SYS_stat || call->nr == SYS_lstat) return call->args[1];
#endif
    return call->nr == SYS_newfstatat ? call->args[2] : 0;
}

static int write_status(const struct seccomp_notif *call, const char *real, bool follow, enum place place) {
    struct stat status;
    if (PRIVILEGED(newfstatat, AT_FDCWD, (long)real, (long)&status, follow ? 0 : AT_SYMLINK_NOFOLLOW))
        return errno;
    if (place == ABOVE_THE_VIEW) /* its size and times tell of what else it holds */
        status = (struct stat){.st_dev = status.st_dev, .st_ino = status.st_ino, .st_nlink = 1,
                               .st_mode = S_IFDIR | 0555, .st_blksize = status.st_blksize};
    int memory = open_callers_memory(call, O_WRONLY);
    bool written = pwrite(memory, &status, sizeof status, status_address(&call->data)) == sizeof status;
    close(memory);
    return written ? 0 : EFAULT;
}

bool in_scratch(const struct seccomp_notif *call, pid_t leader, const char *path, char real[PATH_MAX]) {
    return resolve(call->pid, leader, AT_FDCWD, path, true, real) == IN_THE_VIEW && within(real, scratch_path);
}

int answer_lookup(const struct seccomp_notif *call, const struct counts *counts, bool read_only,
                  int64_t *result) {
    const struct lookup *lookup = lookups;
    while (lookup->call != call->data.nr) if (++lookup == lookups + COUNT(lookups)) return ENOSYS;
    const __u64 *given = call->data.args;
    const uint8_t places[2][2] = {{lookup->folder, lookup->path}, {lookup->second_folder, lookup->second_path}};
    bool by_flags = lookup->call == SYS_newfstatat, is_stat = status_address(&call->data);
    bool follow = !lookup->last_link_stays && !(by_flags && given[3] & AT_SYMLINK_NOFOLLOW);
    char paths[2][PATH_MAX], real[2 * PATH_MAX + 1];
    enum place place = IN_THE_VIEW;
    paths[1][0] = '\0';
    for (int i = 0; i < 2 && places[i][1]; i++) {
        int folder = places[i][0] ? (int)given[places[i][0] - 1] : AT_FDCWD;
        uint64_t address = given[places[i][1] - 1];
        paths[i][0] = '\0';
        /* Most paths are short, and a longer read touches a further page. */
        if (!read_callers_memory(call, address, paths[i], SHORT_PATH) && address) return EFAULT;
        if (!memchr(paths[i], '\0', SHORT_PATH) && !read_callers_memory(call, address, paths[i], PATH_MAX))
            return EFAULT;
        if (!memchr(paths[i], '\0', PATH_MAX)) return ENAMETOOLONG;
        if (!*paths[i] && !(by_flags && given[3] & AT_EMPTY_PATH)) return ENOENT;
        if (!*paths[i] && folder != AT_FDCWD) { /* the C library's fstat */
            snprintf(real, sizeof real, "/proc/%d/fd/%d", call->pid, folder);
            int error = counts->cloned ? write_status(call, real, true, place) : GO_ON;
            return error == ENOENT ? EBADF : error;
        }
        enum place found = resolve(call->pid, counts->leader, folder, paths[i], follow, real);
        place = MIN(place, found);
    }
    const char *temporary = place == IN_THE_VIEW ? NULL : temporary_name(paths[0]);
    if (temporary && !is_stat) {
        int error = answer_for_temporary(call, temporary, temporary_name(paths[1]), read_only, result);
        if (error != GO_ON) return error;
    } else if (temporary && place == HIDDEN) {
        strcpy(stpcpy(stpcpy(real, scratch_path), "/"), temporary);
        return write_status(call, real, false, IN_THE_VIEW);
    }
    if (place == HIDDEN) return ENOENT;
    if (!is_stat || (place == IN_THE_VIEW && !counts->cloned)) return GO_ON;
    if (paths[0][0] && paths[0][strlen(paths[0]) - 1] == '/') strcat(real, "/"); /* it must be a folder */
    return write_status(call, real, follow, place);
}
