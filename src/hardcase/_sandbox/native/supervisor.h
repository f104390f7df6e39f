/* The supervisor runs one program at a time for the judge and reports what the run cost.
 *
 * It sets the isolation up once and each run inherits it, so a run costs little more than a
 * vfork and an exec. docs/sandbox.md says what it guards against; protocol.py mirrors the messages. */
#pragma once
#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#ifndef SYS_landlock_create_ruleset /* old headers lack these */
#define SYS_landlock_create_ruleset 444
#define SYS_landlock_add_rule 445
#define SYS_landlock_restrict_self 446
#endif

#ifndef SYS_faccessat2
#define SYS_faccessat2 439
#endif

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

enum { JUDGE_SOCKET = 0, MAX_SCRATCH_FILES = 4096, MAX_WATCHED_PROCESSES = 8 };
enum { SLACK_KIB = 1024 }; /* so that filling the stack or the scratch folder exceeds the limit */

enum operation { RUN, OPEN_SCRATCH, CLEAR_SCRATCH, WARM_UP };
enum request_flag {
    KEEP_SCRATCH = 1, COUNT_STDERR = 2, READ_ONLY_SCRATCH = 4, MAY_HANG_UP = 8, COUNT_FILES = 16,
    WARM = 32,
    EXPECTS_OUTPUT = 64, /* which is the request's last string */
    QUEUED = 128,        /* skip it unless the run before was brief, ended well and printed that */
    ONLY_JOB = 256,      /* no other supervisor of this judge is at work */
};
enum stop { NOT_STOPPED, CPU, WALL, IDLE, MEMORY, OUTPUT, CANCELLED };

/* Followed by the arguments and the environment, each string ending in a zero byte. */
struct request {
    uint32_t size, operation, flags, argument_count;
    uint64_t cpu_us, wall_us, memory_kib, output_bytes;
};

/* Followed by stdout, unless that is in a file sent along, and then by stderr. With `error`
 * set, it is followed by the name of the step that failed. */
struct reply {
    uint32_t size, error, wait_status, stopped;
    uint64_t cpu_us, wall_us, asleep_us, ended_us, memory_kib, stdout_bytes;
};

/* Each file below uses only those above it, and main.c uses them all. */

/* setup.c */
enum isolation { NONE, LANDLOCK, NAMESPACES };
extern struct setup {
    enum isolation isolation;
    bool building;      /* compilers get a few things that submissions do not */
    bool child_signals; /* runs may do anything with SIGCHLD, and so ignore it */
    bool few_children;  /* no more than seen_cpu_us can follow */
    bool may_warm;      /* runs may have a warm process beside them */
    char **view;        /* triples of kind, path and link target; see view.py */
    int proc, program, scratch; /* folders */
    int listener;               /* for the calls that the filter hands over */
} setup;
extern struct warm {
    pid_t process; /* 0 if there is none */
    bool waiting;  /* in the call to clone that has this id */
    uint64_t call_id;
} warm;
extern uint64_t pass;
/* A system call that the filter lets through for the supervisor alone. Once the filter is on, the
 * supervisor must make in this way any call that the filter would hand to it. */
#define PRIVILEGED(name, ...) privileged(SYS_##name, (long[5]){__VA_ARGS__})
long privileged(long number, const long arguments[5]);
int status_of(int folder, const char *name, struct stat *status, int flags);
struct listing {
    int folder;
    ssize_t next, end;
    _Alignas(struct dirent) char entries[4096];
};
struct listing *open_listing(int parent, const char *name);
struct dirent *next_entry(struct listing *listing); /* without . and .. */
void close_listing(struct listing *listing);

/* protocol.c */
const struct request *receive_request(int files[2]);
long send_message(int socket, struct iovec *parts, int part_count, int *files, int count);
void send_reply(struct reply *reply, const void *text, size_t length, int *files, int count);
_Noreturn void fail(const char *step);
long must(long result, const char *step);

/* namespaces.c */
void enter_namespaces(void);
void restart_process_numbers(void);

/* landlock.c */
bool is_landlock_rule(const char *kind);
void prepare_landlock(void);
int landlock_ruleset(bool read_only, bool for_warm_process);
int show_proc_entry(int ruleset, const char *entry);
int enter_landlock(int ruleset, const char *proc_entry);

/* scratch.c */
void cap_scratch(uint64_t kib, bool read_only);
bool scratch_touched(void);
uint64_t scratch_kib(void);
void mark_files_unwritten(void);
uint64_t written_bytes(void);
void clear_scratch(void);
void empty_folder(int folder);

/* output.c */
enum { HELD_STDOUT = 1 << 16, HELD_STDERR = 1 << 15 };
struct output {
    int stdout_pipe, stderr_pipe, spool, error;
    uint64_t stdout_bytes, stderr_bytes;
};
size_t pump_output(struct output *output);
bool stdout_is(const struct output *output, const char *text);
void send_output(struct reply *reply, struct output *output);

/* usage.c */
struct usage {
    uint64_t cpu_us, peak_kib, private_kib, mapped_kib, file_kib;
    unsigned tasks;
    bool awake;
};
struct usage measure(pid_t leader, bool forked, uint64_t exact_above_kib);
uint64_t buffers_kib(pid_t leader);
int callers_file_flags(pid_t task, int file);
uint64_t seen_cpu_us(void);
void forget_processes(void);
void kill_adopted_children(void);

/* caller.c */
struct seccomp_notif;
enum { GO_ON = -1 }; /* in place of a call's error number: the kernel is to make the call */
struct counts {
    pid_t leader;
    bool forked, cloned; /* it has made a process; a process or a thread */
    bool may_not_clone;
    unsigned tasks, children, pipes_and_sockets;
    uint64_t shared_kib, buffers_kib;
};
int open_callers_memory(const struct seccomp_notif *call, int access);
bool read_callers_memory(const struct seccomp_notif *call, uint64_t address, void *copy, size_t size);
/* Gives the caller a file, at `number` unless that is negative, and closes ours. */
int hand_over(const struct seccomp_notif *call, int file, int number, bool close_on_exec);

/* temporary.c */
/* The name in the scratch folder, "" for that folder itself, or NULL for another path. */
const char *temporary_name(const char *path);
int answer_for_temporary(const struct seccomp_notif *call, const char *name, const char *new_name,
                         bool read_only, int64_t *result);

/* paths.c */
void prepare_paths(void);
int path_call(size_t index); /* each call that looks a path up, then -1 */
bool in_scratch(const struct seccomp_notif *call, pid_t leader, const char *path, char real[PATH_MAX]);
int answer_lookup(const struct seccomp_notif *call, const struct counts *counts, bool read_only,
                  int64_t *result);

/* sockets.c */
enum { WAITING_CONNECTION_KIB = 32 };
int answer_socket(const struct seccomp_notif *call, int64_t *result);
int answer_bind_or_connect(const struct seccomp_notif *call, pid_t leader, bool read_only);

/* filter.c */
int install_filter(void);

/* intercept.c */
bool receive_call(struct seccomp_notif *call);
bool hold_fork(const struct seccomp_notif *call);
void let_call_through(uint64_t id);
void answer_call(const struct seccomp_notif *call, struct counts *counts, bool read_only);
void answer_system_call(struct counts *counts, bool read_only);

/* launch.c */
struct launch {
    const struct request *request;
    char **arguments, **environment;
    int streams[4]; /* warm.c has a use for a fourth */
    int ruleset;
    const char *failed_step;
    int error;
};
void prepare_launches(void);
void keep_to_one_core(bool wanted);
uint64_t stack_bytes(const struct request *request);
int set_limits(pid_t process, const struct request *request);
pid_t start_program(struct launch *launch);
int open_pipe(int *read_end);

/* warm.c */
void warm_up(const struct request *request, char **arguments, char **environment, int in);
pid_t fork_warm_process(struct launch *launch);
void check_warm_start(int wait_status);

/* run.c */
void prepare_runs(void);
bool run(const struct request *request, char **arguments, char **environment, int in, int out,
         const char *expected);
