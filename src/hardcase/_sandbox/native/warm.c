/* The warm process: an interpreter that has started up, and of which each run is a fork.
 *
 * It is started by exec like any program, so it never holds `pass`. Its side of the exchange is:
 *
 *  1. Make itself undumpable, which keeps every run out of its memory and its files.
 *  2. Call clone with CLONE_PARENT, for ever. The filter hands each call to the supervisor, which
 *     lets it through only when a run is to start. So each run is the supervisor's own child.
 *  3. In the child, become dumpable and ask for PR_SET_PDEATHSIG. That call tells the supervisor
 *     the child's number, and is answered once the child has its process group and its limits.
 *  4. In the child, receive from file 3 the stack size and the arguments, with the three streams
 *     and any Landlock rules. Enter the rules and close file 3; or write to it and exit with 127.
 *
 * Only the child reads the message, so the warm process learns nothing of any run. It is in a process
 * group of its own, which no run may signal, and it is refused if it has a thread, a child, a shared
 * mapping or an open file, through which one run could reach the next. */
#include "supervisor.h"

#include <linux/seccomp.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { SILENCE_MS = 20000, MESSAGE_BYTES = 1 << 14, CHILD_FAILED = 127 };

static int channel = -1;

static void end_warm_process(void) {
    if (!warm.process) return;
    PRIVILEGED(kill, -warm.process, SIGKILL);
    while (waitpid(-warm.process, NULL, __WALL) > 0) continue;
    close(channel);
    warm = (struct warm){0};
}

/* Fails if the warm process has ended or hangs, or the judge has gone. */
static bool next_call(struct seccomp_notif *call) {
    for (;;) {
        struct pollfd events[] = {{setup.listener, POLLIN, 0}, {channel, POLLIN, 0},
                                  {JUDGE_SOCKET, POLLRDHUP, 0}};
        if (poll(events, COUNT(events), SILENCE_MS) <= 0 || events[1].revents || events[2].revents)
            return false;
        if (receive_call(call)) return true;
    }
}

static bool is_prctl(const struct seccomp_notif *call, uint64_t option) {
    return call->data.nr == SYS_prctl && call->data.args[0] == option;
}

/* It may share nothing with the runs, so it gets no thread, child or shared memory. */
static bool await_first_fork(void) {
    struct counts counts = {.leader = warm.process, .may_not_clone = true};
    bool undumpable = false;
    for (struct seccomp_notif call; next_call(&call);) {
        if (undumpable) return hold_fork(&call);
        undumpable = is_prctl(&call, PR_SET_DUMPABLE) && !call.data.args[1];
        if (undumpable) let_call_through(call.id);
        else answer_call(&call, &counts, true);
        if (counts.shared_kib) return false;
    }
    return false;
}

/* The reply's status is 0 if it worked. If not, runs start cold. */
void warm_up(const struct request *request, char **arguments, char **environment, int in) {
    if (!setup.may_warm || warm.process) errno = EINVAL, fail("start a warm process");
    struct launch launch = {.request = request, .arguments = arguments, .environment = environment};
    int ends[2], output;
    must(PRIVILEGED(socketpair, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, (long)ends),
         "start a warm process");
    channel = ends[0];
    launch.streams[0] = in;
    launch.streams[1] = launch.streams[2] = open_pipe(&output);
    launch.streams[3] = ends[1];
    if (setup.isolation == NAMESPACES) restart_process_numbers();
    warm.process = start_program(&launch);
    close(in);
    close(launch.streams[1]);
    close(ends[1]);
    if (launch.failed_step) errno = launch.error, fail(launch.failed_step);

    bool ready = await_first_fork();
    /* What an interpreter prints as it starts would be missing from each run. */
    char said[4096];
    ssize_t length = read(output, said, sizeof said);
    close(output);
    if (!ready || length > 0 || scratch_touched()) end_warm_process();
    cap_scratch(UINT32_MAX, false); /* the last run may have left it read-only */
    clear_scratch();
    send_reply(&(struct reply){.wait_status = !warm.process}, said, MAX(length, 0), NULL, 0);
}

static size_t compose(char message[MESSAGE_BYTES], const struct launch *launch) {
    size_t length = sprintf(message, "%llu", (unsigned long long)stack_bytes(launch->request));
    for (char **word = launch->arguments; *word; word++) {
        if (length + strlen(*word) + 2 > MESSAGE_BYTES) return 0;
        length = stpcpy(message + length + 1, *word) - message;
    }
    return length;
}

static pid_t await_child(uint64_t *call_id) {
    bool permitted = false;
    for (struct seccomp_notif call;;) {
        if (warm.waiting && !permitted) {
            let_call_through(warm.call_id);
            warm.waiting = false, permitted = true;
        }
        if (!next_call(&call)) return 0;
        if (hold_fork(&call)) continue;
        *call_id = call.id;
        return permitted && is_prctl(&call, PR_SET_PDEATHSIG) ? call.pid : 0;
    }
}

/* Returns the run's first process, or 0 if it must start cold. */
pid_t fork_warm_process(struct launch *launch) {
    static char message[MESSAGE_BYTES];
    size_t length = warm.process ? compose(message, launch) : 0;
    if (!length) return 0;
    uint64_t call_id;
    pid_t child = await_child(&call_id);
    if (!child) return end_warm_process(), 0;

    int count = 3;
    if (setup.isolation == LANDLOCK) {
        char entry[16];
        snprintf(entry, sizeof entry, "%d", child);
        launch->streams[count] = landlock_ruleset(launch->request->flags & READ_ONLY_SCRATCH, false);
        must(show_proc_entry(launch->streams[count++], entry), "make the Landlock rules");
    }
    if (PRIVILEGED(setpgid, child, child) || set_limits(child, launch->request) ||
        send_message(channel, &(struct iovec){message, length}, 1, launch->streams, count) < 0) {
        PRIVILEGED(kill, child, SIGKILL);
        fail("confine a warm run");
    }
    let_call_through(call_id);
    return child;
}

/* A run that could not be set up must not be taken for a program that failed. */
void check_warm_start(int wait_status) {
    char byte;
    if (warm.process && WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == CHILD_FAILED &&
        recv(channel, &byte, 1, MSG_DONTWAIT) > 0)
        errno = EPROTO, fail("start a warm run");
}
