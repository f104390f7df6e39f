/* The system calls that the filter hands to the supervisor, because the answer depends on the
 * run so far. A refusal rests only on what the caller cannot change meanwhile. */
#include "supervisor.h"

#include <linux/seccomp.h>
#include <sys/ioctl.h>

enum { MAX_TASKS = 256 };
/* Pipes and sockets have buffers that no figure shows. Nothing tells us that one is closed, so those
 * that are open are counted each time that so many have been made. The first few are free. */
enum { COUNTED_EVERY = 16, FREE_BUFFERS_KIB = 8192, MAX_BACKLOG = 4096 };

static void count_buffers(struct counts *counts) {
    if (++counts->pipes_and_sockets % COUNTED_EVERY) return;
    uint64_t kib = buffers_kib(counts->leader);
    if (kib <= FREE_BUFFERS_KIB + counts->buffers_kib) return;
    counts->shared_kib += kib - FREE_BUFFERS_KIB - counts->buffers_kib;
    counts->buffers_kib = kib - FREE_BUFFERS_KIB;
}

static int admit_task(struct counts *counts, bool is_thread) {
    if (counts->may_not_clone) return EAGAIN;
    /* Nothing tells us that a task has ended, so count again at the cap. */
    if (counts->tasks >= MAX_TASKS) counts->tasks = measure(counts->leader, true, UINT64_MAX).tasks;
    if (counts->tasks >= MAX_TASKS) return EAGAIN;
    if (setup.few_children && !is_thread && ++counts->children >= MAX_WATCHED_PROCESSES)
        return EAGAIN;
    counts->tasks++;
    counts->cloned = true;
    counts->forked |= !is_thread;
    return GO_ON;
}

static int admit_signal(const struct counts *counts, pid_t target) {
    if (setup.isolation == NAMESPACES) { /* where only the warm process needs guarding */
        if (!warm.process) return GO_ON;
        if (target == -1) return EPERM; /* it stands for every process */
        return target == warm.process || target == -warm.process ? ESRCH : GO_ON;
    }
    bool own_group = target == 0 || target == -counts->leader;
    return own_group || (target > 0 && getpgid(target) == counts->leader) ? GO_ON : EPERM;
}

/* A shell needs a SIGCHLD handler in order to wait, but a run must not ignore that signal. The
 * action lies in the caller's memory, which can be trusted only while the run has no other task. */
static bool admit_child_action(const struct seccomp_notif *call, const struct counts *counts) {
    struct { uint64_t handler, flags; } action;
    uint64_t address = call->data.args[1];
    int memory = open_callers_memory(call, O_RDWR);
    if (memory < 0) return setup.child_signals;
    bool was_read = pread(memory, &action, sizeof action, address) == sizeof action;
    bool admitted = setup.child_signals ||
                    (was_read && !counts->cloned && action.handler != (uintptr_t)SIG_IGN &&
                     !(action.flags & SA_NOCLDWAIT));
    /* A signal interrupts a call that is waiting for us, and no shell expects fork to fail with
     * EINTR because an earlier child has ended. This is the C library's own copy of the action. */
    if (was_read && admitted && action.handler > (uintptr_t)SIG_IGN && !(action.flags & SA_RESTART)) {
        action.flags |= SA_RESTART;
        if (pwrite(memory, &action, sizeof action, address) < 0) admitted = setup.child_signals;
    }
    close(memory);
    return admitted;
}

/* Returns GO_ON, or the call's error number. That is 0 if it succeeds, with `result`. */
static int decide(const struct seccomp_notif *call, struct counts *counts, bool read_only,
                  int64_t *result) {
    const __u64 *given = call->data.args;
    switch (call->data.nr) {
#ifdef SYS_fork
    case SYS_fork:
    case SYS_vfork:
        return admit_task(counts, false);
#endif
    case SYS_clone:
        return admit_task(counts, given[0] & CLONE_THREAD);
    case SYS_mmap: /* Shared memory can be full yet resident in no process, so all of it counts. */
        counts->shared_kib += MIN(given[1], 1ULL << 48) / 1024 + 1;
        return GO_ON;
#ifdef SYS_pipe
    case SYS_pipe:
#endif
    case SYS_pipe2:
    case SYS_socketpair:
        return count_buffers(counts), GO_ON;
    case SYS_socket:
        return count_buffers(counts), answer_socket(call, result);
    case SYS_bind:
    case SYS_connect:
        return answer_bind_or_connect(call, counts->leader, read_only);
    case SYS_listen:
        counts->shared_kib += (MIN((uint32_t)given[1], MAX_BACKLOG) + 1) * WAITING_CONNECTION_KIB;
        return GO_ON;
    case SYS_prctl: /* those that only warm.c grants */
        return EINVAL;
    case SYS_rt_sigaction:
        return admit_child_action(call, counts) ? GO_ON : 0;
    case SYS_kill:
    case SYS_tkill:
    case SYS_tgkill:
    case SYS_rt_sigqueueinfo:
    case SYS_rt_tgsigqueueinfo:
        return admit_signal(counts, (pid_t)given[0]);
    default:
        return answer_lookup(call, counts, read_only, result);
    }
}

bool receive_call(struct seccomp_notif *call) {
    *call = (struct seccomp_notif){0};
    return !PRIVILEGED(ioctl, setup.listener, SECCOMP_IOCTL_NOTIF_RECV, (long)call);
}

/* The warm process's next fork stays unanswered until a run needs it. */
bool hold_fork(const struct seccomp_notif *call) {
    if (!warm.process || (pid_t)call->pid != warm.process || call->data.nr != SYS_clone) return false;
    warm.call_id = call->id;
    return warm.waiting = true;
}

void let_call_through(uint64_t id) {
    struct seccomp_notif_resp answer = {.id = id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    PRIVILEGED(ioctl, setup.listener, SECCOMP_IOCTL_NOTIF_SEND, (long)&answer);
}

void answer_call(const struct seccomp_notif *call, struct counts *counts, bool read_only) {
    int64_t result = 0;
    int error = decide(call, counts, read_only, &result);
    if (error == GO_ON) return let_call_through(call->id);
    struct seccomp_notif_resp answer = {.id = call->id, .val = error ? 0 : result, .error = -error};
    PRIVILEGED(ioctl, setup.listener, SECCOMP_IOCTL_NOTIF_SEND, (long)&answer);
}

void answer_system_call(struct counts *counts, bool read_only) {
    struct seccomp_notif call;
    if (receive_call(&call) && !hold_fork(&call)) answer_call(&call, counts, read_only);
}
