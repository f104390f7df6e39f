/* What a run is using right now, from /proc. Its processes are those of the leader's group,
 * which the filter lets none of them leave. */
#include "supervisor.h"

enum { PIPE_KIB = 64, SOCKET_KIB = 256, MAX_OPEN = 1 << 16 };
enum { KCMP_ADDRESS_SPACE = 1, KCMP_FILE_TABLE = 2, ORDINARY_PAGE_TABLES_KIB = 8192 };

static char text[8192];

static bool read_proc(pid_t task, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "%d/%s", task, name);
    int file = PRIVILEGED(openat, setup.proc, (long)path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? -1 : read(file, text, sizeof text - 1);
    if (file >= 0) close(file);
    text[MAX(length, 0)] = '\0';
    return length > 0;
}

static struct listing *list_proc(pid_t process, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "%d/%s", process, name);
    return open_listing(setup.proc, path);
}

static uint64_t field(const char *label) {
    const char *place = strstr(text, label);
    return place ? strtoull(place + strlen(label), NULL, 10) : 0;
}

struct task {
    char state;
    int parent;
    unsigned threads;
    unsigned long long ticks[4]; /* user and system, of itself and of the children it reaped */
};

static bool read_task(pid_t id, struct task *task) {
    /* The name in brackets is the run's to choose, so the fields start at the last bracket. */
    const char *fields = read_proc(id, "stat") ? strrchr(text, ')') : NULL;
    return fields && sscanf(fields, ") %c %d %*s %*s %*s %*s %*s %*s %*s %*s %*s"
                                    " %llu %llu %llu %llu %*s %*s %u",
                            &task->state, &task->parent, &task->ticks[0], &task->ticks[1],
                            &task->ticks[2], &task->ticks[3], &task->threads) == 7;
}

/* Waiting for the disk is not the program's choice. But a parent that waits for its vfork child
 * shows the same state. `folder` is "." or a thread's, within the process's entry. */
static bool is_awake(pid_t process, const char *folder, char state) {
    if (state != 'D') return state == 'R';
    char name[48];
    snprintf(name, sizeof name, "%s/syscall", folder);
    int call = read_proc(process, name) ? atoi(text) : -1;
#ifdef SYS_vfork
    if (call == SYS_vfork) return false;
#endif
    return call != SYS_clone;
}

/* Also returns a live thread: once the first has exited, its entry shows no memory. */
static pid_t look_at_threads(pid_t process, struct usage *usage) {
    pid_t live = process;
    struct listing *threads = list_proc(process, "task");
    if (!threads) return live;
    for (struct dirent *entry; (entry = next_entry(threads));) {
        char folder[24], name[32];
        snprintf(folder, sizeof folder, "task/%d", atoi(entry->d_name));
        snprintf(name, sizeof name, "%s/stat", folder);
        const char *fields = read_proc(process, name) ? strrchr(text, ')') : NULL;
        char state = fields ? fields[2] : 'Z';
        if (state != 'Z') live = atoi(entry->d_name);
        if (is_awake(process, folder, state)) {
            usage->awake = true;
            break;
        }
    }
    close_listing(threads);
    return live;
}

/* Without a file system of its own, a run's deleted files show only in its open files and in
 * what it has written. */
static uint64_t deleted_files_kib(pid_t process, pid_t live) {
    struct stat scratch, status;
    uint64_t open_kib = 0;
    struct listing *files = status_of(setup.scratch, "", &scratch, AT_EMPTY_PATH) ? NULL : list_proc(live, "fd");
    for (struct dirent *entry; files && (entry = next_entry(files));)
        if (!status_of(files->folder, entry->d_name, &status, 0) && S_ISREG(status.st_mode) &&
            !status.st_nlink && status.st_dev == scratch.st_dev)
            open_kib += status.st_blocks / 2;
    close_listing(files);
    read_proc(process, "io");
    uint64_t written = field("\nwrite_bytes:"), cancelled = field("\ncancelled_write_bytes:");
    return MAX(open_kib, (written - MIN(written, cancelled)) / 1024);
}

int callers_file_flags(pid_t task, int file) {
    char name[32];
    snprintf(name, sizeof name, "fdinfo/%d", file);
    const char *flags = read_proc(task, name) ? strstr(text, "\nflags:") : NULL;
    return flags ? strtol(flags + strlen("\nflags:"), NULL, 8) : -1;
}

/* `counted` is a hash table of inodes, as many processes may have one pipe open. */
static uint64_t tasks_buffers_kib(pid_t task, uint32_t counted[2 * MAX_OPEN], unsigned *count) {
    uint64_t kib = 0;
    struct stat status;
    struct listing *files = list_proc(task, "fd");
    for (struct dirent *entry; files && *count < MAX_OPEN && (entry = next_entry(files));) {
        if (status_of(files->folder, entry->d_name, &status, 0)) continue;
        if (!S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode)) continue;
        uint32_t inode = status.st_ino, slot = inode % (2 * MAX_OPEN);
        while (counted[slot] && counted[slot] != inode) slot = (slot + 1) % (2 * MAX_OPEN);
        if (counted[slot]) continue;
        counted[slot] = inode, ++*count;
        kib += S_ISFIFO(status.st_mode) ? PIPE_KIB : SOCKET_KIB;
    }
    close_listing(files);
    return kib;
}

/* What the pipes and sockets that the run has open could hold. */
uint64_t buffers_kib(pid_t leader) {
    uint32_t *counted = calloc(2 * MAX_OPEN, sizeof *counted);
    struct listing *processes = open_listing(setup.proc, ".");
    if (!counted || !processes) fail("count a run's pipes");
    uint64_t kib = 0;
    unsigned count = 0;
    for (struct dirent *entry; (entry = next_entry(processes));) {
        pid_t process = atoi(entry->d_name);
        struct listing *threads = process > 0 && getpgid(process) == leader ? list_proc(process, "task") : NULL;
        for (struct dirent *thread; threads && (thread = next_entry(threads));) {
            pid_t task = atoi(thread->d_name);
            if (task == process || PRIVILEGED(kcmp, process, task, KCMP_FILE_TABLE))
                kib += tasks_buffers_kib(task, counted, &count);
        }
        close_listing(threads);
    }
    close_listing(processes);
    free(counted);
    return kib;
}

static struct { pid_t process; uint64_t cpu_us; } seen[MAX_WATCHED_PROCESSES];

static void note_cpu(pid_t process, uint64_t cpu_us) {
    for (size_t i = 0; i < COUNT(seen); i++) {
        if (seen[i].process && seen[i].process != process) continue;
        seen[i].process = process;
        seen[i].cpu_us = MAX(seen[i].cpu_us, cpu_us);
        return;
    }
}

/* The kernel forgets the time of a child whose parent ignores SIGCHLD, but the samples do not. */
uint64_t seen_cpu_us(void) {
    uint64_t sum = 0;
    for (size_t i = 0; i < COUNT(seen); i++) sum += seen[i].cpu_us;
    return sum;
}

void forget_processes(void) { memset(seen, 0, sizeof seen); }

static void add_process(pid_t process, bool exact, struct usage *usage) {
    struct task task;
    if (!read_task(process, &task)) return;
    uint64_t tick_us = 1000000 / sysconf(_SC_CLK_TCK), own_ticks = task.ticks[0] + task.ticks[1];
    usage->cpu_us += (own_ticks + task.ticks[2] + task.ticks[3]) * tick_us;
    note_cpu(process, own_ticks * tick_us);
    usage->tasks += task.threads;
    bool awake = is_awake(process, ".", task.state);
    usage->awake |= awake;
    pid_t live = task.threads > 1 && !awake ? look_at_threads(process, usage) : process;
    if (setup.isolation == LANDLOCK) usage->file_kib += deleted_files_kib(process, live);

    /* Between vfork and exec a child's memory is its parent's, and counted there. */
    if (exact && !PRIVILEGED(kcmp, process, task.parent, KCMP_ADDRESS_SPACE)) return;
    read_proc(live, "status");
    uint64_t peak_kib = field("\nVmHWM:"), mapped_kib = field("\nRssFile:");
    uint64_t private_kib = field("\nRssAnon:") + field("\nVmSwap:");
    uint64_t page_tables_kib = field("\nVmPTE:");
    if (exact && read_proc(live, "smaps_rollup") && strstr(text, "\nPss_Anon:"))
        private_kib = field("\nPss_Anon:") + field("\nSwapPss:");
    usage->peak_kib = MAX(usage->peak_kib, peak_kib);
    usage->mapped_kib = MAX(usage->mapped_kib, mapped_kib);
    usage->private_kib += private_kib;
    if (page_tables_kib > ORDINARY_PAGE_TABLES_KIB) usage->private_kib += page_tables_kib;
}

static struct usage measure_group(pid_t leader, bool exact) {
    struct usage usage = {0};
    struct listing *processes = open_listing(setup.proc, ".");
    for (struct dirent *entry; processes && (entry = next_entry(processes));) {
        pid_t process = atoi(entry->d_name);
        if (process > 0 && getpgid(process) == leader) add_process(process, exact, &usage);
    }
    close_listing(processes);
    return usage;
}

struct usage measure(pid_t leader, bool forked, uint64_t exact_above_kib) {
    struct usage usage = {0};
    if (!forked) {
        add_process(leader, false, &usage);
        return usage;
    }
    /* Forked processes share pages. Counting each once is slow, so it waits until it matters. */
    usage = measure_group(leader, false);
    bool matters = usage.private_kib + usage.mapped_kib > MAX(exact_above_kib, usage.peak_kib);
    return matters ? measure_group(leader, true) : usage;
}

/* With no filter a process can leave the group; once orphaned, it is the supervisor's child. */
void kill_adopted_children(void) {
    struct listing *processes = open_listing(setup.proc, ".");
    for (struct dirent *entry; processes && (entry = next_entry(processes));) {
        struct task task;
        pid_t process = atoi(entry->d_name);
        if (process > 0 && read_task(process, &task) && task.parent == getpid())
            PRIVILEGED(kill, process, SIGKILL);
    }
    close_listing(processes);
}
