/* The `namespaces` back end: private namespaces, in which the root holds only the view. */
#include "supervisor.h"

#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#ifndef SYS_mount_setattr
#define SYS_mount_setattr 442
#endif
enum { NOBODY = 65534, RECURSIVE = 0x8000, READ_ONLY = 1, NO_SETUID = 2 };

static void write_setting(const char *path, const char *text) {
    int file = must(open(path, O_WRONLY | O_CLOEXEC), path);
    must(write(file, text, strlen(text)), path);
    close(file);
}

/* Not being user 0 inside is what makes every exec drop the supervisor's capabilities. */
static void map_to_nobody(const char *path, unsigned outside) {
    char line[64];
    snprintf(line, sizeof line, "%d %u 1", NOBODY, outside);
    write_setting(path, line);
}

/* Where `path` of the view lies from here, with the folders above it made. */
static const char *inside(const char *path) {
    static char place[PATH_MAX];
    if (snprintf(place, sizeof place, "root%s", path) >= (int)sizeof place)
        errno = ENAMETOOLONG, fail(path);
    for (char *slash = place; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(place, 0755);
        *slash = '/';
    }
    return place;
}

static bool is_folder(const char *path) {
    struct stat status;
    must(stat(path, &status), path);
    return S_ISDIR(status.st_mode);
}

static void show(const char *source, const char *path) {
    const char *place = inside(path);
    if (is_folder(source)) mkdir(place, 0755);
    else mknod(place, S_IFREG | 0644, 0);
    must(mount(source, place, NULL, MS_BIND | MS_REC, NULL), source);
}

static void build_root(void) {
    const unsigned long plain = MS_NOSUID | MS_NODEV;
    must(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), "mount in a user namespace");
    must(mkdir("root", 0700), "make the root folder");
    must(mount("root", "root", "tmpfs", plain, "mode=755"), "mount in a user namespace");
    /* A program that is stored in large folios is mapped sooner. Not every kernel has the option. */
    if (mount("program", "program", "tmpfs", plain, "mode=755,huge=within_size"))
        must(mount("program", "program", "tmpfs", plain, "mode=755"), "mount the program folder");
    must(mount("scratch", "scratch", "tmpfs", plain, "mode=700"), "mount the scratch folder");
    must(mkdir("root/.empty", 0755), "make the root folder");
    must(mknod("root/.blank", S_IFREG | 0644, 0), "make the root folder");

    for (char **rule = setup.view; *rule; rule += 3) {
        const char *kind = rule[0], *path = rule[1];
        if (!strcmp(kind, "show")) show(path, path);
        else if (!strcmp(kind, "hide")) show(is_folder(path) ? "root/.empty" : "root/.blank", path);
        else must(symlink(rule[2], inside(path)), path);
    }
    show("program", "/program");
    show("/dev/null", "/dev/null");
    show("/dev/urandom", "/dev/urandom");
    show("/dev/urandom", "/dev/random");
    show("/dev/full", "/dev/zero"); /* reads the same, but cannot be mapped as shared memory */
    static const char *links[][2] = {
        {"/dev/fd", "/proc/self/fd"}, {"/dev/stdin", "fd/0"},  {"/dev/stdout", "fd/1"},
        {"/dev/stderr", "fd/2"},      {"/dev/shm", "/scratch"}};
    for (size_t i = 0; i < COUNT(links); i++)
        must(symlink(links[i][1], inside(links[i][0])), links[i][0]);
    /* If a toolchain lies under /tmp, that is a read-only folder already and TMPDIR must do. */
    if (symlink("/scratch", "root/tmp") && errno != EEXIST) fail("/tmp");
    mkdir("root/scratch", 0755);
    mkdir("root/proc", 0755);
    must(mount("proc", "root/proc", "proc", plain | MS_NOEXEC, "subset=pid,hidepid=ptraceable"),
         "mount /proc in a user namespace");

    uint64_t attributes[4] = {READ_ONLY | NO_SETUID};
    must(syscall(SYS_mount_setattr, AT_FDCWD, "root", RECURSIVE, attributes, sizeof attributes),
         "make the view read-only (needs Linux 5.12)");
    must(mount("scratch", "root/scratch", NULL, MS_BIND, NULL), "mount the scratch folder");
    /* The supervisor's own, which is writable and lies outside the root. */
    must(mkdir("proc", 0700), "open /proc");
    must(mount("proc", "proc", "proc", plain | MS_NOEXEC, "subset=pid"), "open /proc");
    setup.proc = must(open("proc", O_DIRECTORY | O_CLOEXEC), "open /proc");
}

static int last_process_number = -1; /* of whichever PID namespace writes to it: here, our own */

/* Or a run could count how many processes the one before it made. Not every kernel has this. */
void restart_process_numbers(void) {
    if (last_process_number >= 0 && pwrite(last_process_number, "1", 1, 0) < 0)
        last_process_number = -1;
}

void enter_namespaces(void) {
    unsigned user = geteuid(), group = getegid();
    long kinds = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC |
                 CLONE_NEWUTS;
    pid_t first = must(syscall(SYS_clone, kinds | SIGCHLD, 0, 0, 0, 0), "make a user namespace");
    if (first) { /* This process stays outside, to remove the work folder afterwards. */
        close(JUDGE_SOCKET);
        waitpid(first, NULL, 0);
        exit(0);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
    write_setting("/proc/self/setgroups", "deny");
    map_to_nobody("/proc/self/uid_map", user);
    map_to_nobody("/proc/self/gid_map", group);
    build_root();
    last_process_number = open("/proc/sys/kernel/ns_last_pid", O_WRONLY | O_CLOEXEC);
    must(sethostname("judge", 5), "name the host");
}
