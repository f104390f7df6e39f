/* One run: start it, hold it to its limits, end all of it, and report. */
#include "supervisor.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>

enum {
    SAMPLE_US = 5000, BUILD_SAMPLE_US = 25000,
    /* Waking for every line would make a program's writes several times slower. */
    NAP_US = 1000, BULK_BYTES = 16384,
    STARVED_WALL_FACTOR = 5, /* how much longer a run that is waiting for a core may take */
    BRIEF_US = 50000,        /* the judge hears of a queue's results only once it has stopped */
    SEAL_FUTURE_WRITE = 0x10,
};

static int child_ended;

struct watch {
    const struct request *request;
    struct counts counts;
    struct output output;
    struct reply reply;
    int peer_in, peer_out; /* pipes to another run; held so that it sees this one end after we do */
    uint64_t started_us, sampled_us, sampled_cpu_us, resident_kib, seeded_kib, file_kib;
    uint64_t written_bytes;
    bool stdout_was_closed;
};

static uint64_t now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000ULL + now.tv_nsec / 1000;
}

void prepare_runs(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    child_ended = must(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK), "watch for children");
    /* The supervisor must not end before its run. Process 1 is safe already, and there a blocked
     * signal would be a way for one run to leave something for the next. */
    if (setup.isolation != NAMESPACES) sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    prepare_launches();
    if (setup.isolation != NONE) setup.listener = install_filter();
}

static void start(struct watch *watch, struct launch *launch, int in, int out) {
    if (out < 0) {
        /* F_SEAL_WRITE would also refuse read-only shared mappings, before Linux 6.7. */
        long seals = SEAL_FUTURE_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL;
        if (PRIVILEGED(fcntl, in, F_ADD_SEALS, seals) && setup.isolation != NONE) fail("seal the input");
        lseek(in, 0, SEEK_SET);
    }
    launch->streams[0] = in;
    launch->streams[1] = out < 0 ? open_pipe(&watch->output.stdout_pipe) : out;
    launch->streams[2] = open_pipe(&watch->output.stderr_pipe);
    if (setup.isolation == NAMESPACES) restart_process_numbers();
    watch->started_us = watch->sampled_us = now_us();
    pid_t forked = launch->request->flags & WARM ? fork_warm_process(launch) : 0;
    watch->counts.leader = forked ? forked : start_program(launch);
    close(launch->streams[2]);
    if (out >= 0) return;
    close(in);
    close(launch->streams[1]);
}

static bool reap(struct watch *watch, pid_t which, int options) {
    int status;
    struct rusage cost;
    pid_t reaped = wait4(which, &status, options | __WALL, &cost);
    if (reaped <= 0) return false;
    if (reaped == watch->counts.leader) watch->reply.wait_status = status;
    watch->reply.cpu_us += (cost.ru_utime.tv_sec + cost.ru_stime.tv_sec) * 1000000ULL +
                           cost.ru_utime.tv_usec + cost.ru_stime.tv_usec;
    watch->resident_kib = MAX(watch->resident_kib, (uint64_t)cost.ru_maxrss);
    return true;
}

/* The leader is left unreaped, so that its number cannot name another group when we kill ours. */
static bool leader_ended(struct watch *watch) {
    struct signalfd_siginfo ignored;
    if (read(child_ended, &ignored, sizeof ignored) < 0) return false;
    for (;;) {
        siginfo_t child = {0};
        if (waitid(warm.process ? P_PGID : P_ALL, watch->counts.leader, &child,
                   WEXITED | WNOHANG | WNOWAIT | __WALL))
            return true;
        if (!child.si_pid || child.si_pid == watch->counts.leader) return child.si_pid;
        reap(watch, child.si_pid, 0);
    }
}

static void note_files(struct watch *watch, uint64_t unlisted_kib) {
    if (watch->request->flags & COUNT_FILES) {
        uint64_t bytes = written_bytes();
        watch->written_bytes = MAX(watch->written_bytes, bytes);
    }
    uint64_t kib = scratch_kib();
    kib = MAX(kib - MIN(kib, watch->seeded_kib), unlisted_kib);
    /* A folder that cannot be measured counts as full. */
    watch->file_kib = MAX(watch->file_kib, MIN(kib, watch->request->memory_kib + SLACK_KIB));
}

static uint64_t memory_kib(const struct watch *watch) {
    return MAX(watch->resident_kib, watch->counts.shared_kib) + watch->file_kib;
}

static bool output_exceeded(const struct watch *watch) {
    uint64_t counted = watch->request->flags & COUNT_STDERR ? watch->output.stderr_bytes : 0;
    return watch->output.stdout_bytes + counted + watch->written_bytes > watch->request->output_bytes;
}

/* A program may close stdout to tell its peer that no more is coming, and go on reading. */
static void pass_on_closed_stdout(struct watch *watch) {
    char path[32];
    struct stat status;
    snprintf(path, sizeof path, "%d/fd/1", watch->counts.leader);
    bool closed = status_of(setup.proc, path, &status, AT_SYMLINK_NOFOLLOW);
    if (closed && watch->stdout_was_closed) { /* seen only once, it may be exiting */
        close(watch->peer_out);
        watch->peer_out = -1;
    }
    watch->stdout_was_closed = closed;
}

static enum stop sample(struct watch *watch, uint64_t now) {
    const struct request *limits = watch->request;
    struct usage usage = measure(watch->counts.leader, watch->counts.forked,
                                 setup.building ? limits->memory_kib : watch->resident_kib);
    uint64_t together_kib = usage.private_kib + usage.mapped_kib + watch->counts.shared_kib;
    watch->resident_kib = MAX(watch->resident_kib, MAX(usage.peak_kib, together_kib));
    note_files(watch, usage.file_kib);
    if (watch->peer_out >= 0 && limits->flags & MAY_HANG_UP) pass_on_closed_stdout(watch);

    uint64_t cpu_us = MAX(watch->reply.cpu_us + usage.cpu_us, seen_cpu_us());
    uint64_t earlier_us = watch->sampled_cpu_us;
    if (!usage.awake && cpu_us == earlier_us) watch->reply.asleep_us += now - watch->sampled_us;
    watch->sampled_cpu_us = cpu_us;
    watch->sampled_us = now;
    /* One sample can count a child twice, if its parent reaps it between our two reads. */
    if (MIN(cpu_us, earlier_us) > limits->cpu_us) return CPU;
    uint64_t wall_us = now - watch->started_us;
    if (wall_us > limits->wall_us && watch->reply.asleep_us > limits->wall_us / 2) return IDLE;
    return wall_us > limits->wall_us * STARVED_WALL_FACTOR ? WALL : NOT_STOPPED;
}

static enum stop follow(struct watch *watch) {
    uint64_t interval_us = setup.building ? BUILD_SAMPLE_US : SAMPLE_US;
    uint64_t now = watch->started_us, sample_at_us = now + interval_us;
    /* A timer that is due before the kernel's next tick is costly to set, so none is set for a run
     * that should print little. */
    uint64_t nap_ends_us = watch->request->flags & QUEUED ? sample_at_us : now + NAP_US;
    for (;;) {
        bool napping = now < nap_ends_us;
        struct pollfd events[] = {
            {child_ended, POLLIN, 0}, {JUDGE_SOCKET, POLLRDHUP, 0}, {setup.listener, POLLIN, 0},
            {watch->output.stdout_pipe, POLLIN, 0}, {watch->output.stderr_pipe, POLLIN, 0}};
        uint64_t wake_us = MIN(sample_at_us, napping ? nap_ends_us : UINT64_MAX);
        struct timespec timeout = {0, (wake_us - MIN(wake_us, now)) * 1000};
        ppoll(events, napping ? 3 : 5, &timeout, NULL);
        now = now_us();
        if (events[0].revents && leader_ended(watch)) return NOT_STOPPED;
        if (events[1].revents) return CANCELLED;
        if (events[2].revents & POLLIN)
            answer_system_call(&watch->counts, watch->request->flags & READ_ONLY_SCRATCH);
        if ((events[3].revents || events[4].revents) && pump_output(&watch->output) < BULK_BYTES)
            nap_ends_us = now + NAP_US;
        if (output_exceeded(watch) || watch->output.error) return OUTPUT;
        enum stop stop = NOT_STOPPED;
        if (now >= sample_at_us) {
            keep_to_one_core(false);
            stop = sample(watch, now);
            now = now_us(); /* a sample of many processes can outlast the interval */
            sample_at_us = now + interval_us;
        }
        if (memory_kib(watch) > watch->request->memory_kib) return MEMORY;
        if (stop) return stop;
    }
}

static void end_all(struct watch *watch) {
    PRIVILEGED(kill, -watch->counts.leader, SIGKILL);
    if (setup.isolation != NONE) {
        /* The warm process is our only child outside the run's group. */
        while (reap(watch, warm.process ? -watch->counts.leader : -1, 0)) continue;
        return;
    }
    PRIVILEGED(kill, watch->counts.leader, SIGKILL);
    reap(watch, watch->counts.leader, 0);
    for (;;) {
        errno = 0;
        while (reap(watch, -1, WNOHANG)) continue;
        if (errno == ECHILD) return;
        kill_adopted_children();
        usleep(NAP_US);
    }
}

/* Returns whether a queued run may follow this one. */
bool run(const struct request *request, char **arguments, char **environment, int in, int out,
         const char *expected) {
    struct launch launch = {.request = request, .arguments = arguments, .environment = environment};
    struct watch watch = {
        .request = request,
        .counts = {.forked = setup.isolation == NONE, .tasks = 1},
        .output = {.stdout_pipe = -1, .spool = -1},
        .peer_in = out < 0 ? -1 : in,
        .peer_out = out,
        .seeded_kib = request->flags & KEEP_SCRATCH ? scratch_kib() : 0,
    };
    if (request->flags & COUNT_FILES) mark_files_unwritten();
    cap_scratch(watch.seeded_kib + request->memory_kib + SLACK_KIB,
                request->flags & READ_ONLY_SCRATCH);
    forget_processes();
    start(&watch, &launch, in, out);
    struct reply *reply = &watch.reply;
    reply->stopped = follow(&watch);
    reply->ended_us = now_us();
    reply->wall_us = reply->ended_us - watch.started_us;
    end_all(&watch);
    if (watch.peer_in >= 0) close(watch.peer_in);
    if (watch.peer_out >= 0) close(watch.peer_out);
    if (launch.failed_step) errno = launch.error, fail(launch.failed_step);
    check_warm_start(reply->wait_status);

    while (pump_output(&watch.output)) continue;
    if (scratch_touched()) {
        note_files(&watch, 0);
        if (!(request->flags & KEEP_SCRATCH)) clear_scratch();
    }
    reply->cpu_us = MAX(reply->cpu_us, seen_cpu_us());
    reply->memory_kib = memory_kib(&watch);
    /* A limit that was passed between two samples was passed all the same. */
    if (reply->memory_kib > request->memory_kib) reply->stopped = MEMORY;
    else if (output_exceeded(&watch)) reply->stopped = OUTPUT;
    else if (reply->cpu_us > request->cpu_us) reply->stopped = CPU;
    bool went_as_expected = expected && !reply->stopped && !reply->wait_status &&
                            stdout_is(&watch.output, expected);
    send_output(reply, &watch.output);
    return went_as_expected && reply->wall_us < BRIEF_US;
}
