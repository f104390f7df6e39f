/* The system calls that the filter hands to the supervisor, because the answer depends on the
 * run so far. A refusal rests only on what the caller cannot change meanwhile. */
#include "supervisor.h"

#include <linux/seccomp.h>
#include <sys/ioctl.h>

enum { MAX_TASKS = 256 };
/* Each of these has buffers that no figure shows. */
enum { FREE_PIPES = 96, PIPE_KIB = 64, MAX_SOCKET_PAIRS = 16, MAX_BUILD_SOCKET_PAIRS = 1024 };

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
    return 0;
}

static int admit_signal(const struct counts *counts, pid_t target) {
    if (setup.isolation == NAMESPACES) { /* where only the warm process needs guarding */
        if (!warm.process) return 0;
        if (target == -1) return EPERM; /* it stands for every process */
        return target == warm.process || target == -warm.process ? ESRCH : 0;
    }
    bool own_group = target == 0 || target == -counts->leader;
    return own_group || (target > 0 && getpgid(target) == counts->leader) ? 0 : EPERM;
}

/* A shell needs a SIGCHLD handler in order to wait, but a run must not ignore that signal. The
 * action lies in the caller's memory, which can be trusted only while the run has no other task. */
static bool admit_child_action(int listener, const struct seccomp_notif *call,
                               const struct counts *counts) {
    struct { uint64_t handler, flags; } action;
    uint64_t address = call->data.args[1];
    int memory = open_callers_memory(listener, call, O_RDWR);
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

static int refusal(const struct seccomp_data *call, struct counts *counts) {
    switch (call->nr) {
#ifdef SYS_fork
    case SYS_fork:
    case SYS_vfork:
        return admit_task(counts, false);
#endif
    case SYS_clone:
        return admit_task(counts, call->args[0] & CLONE_THREAD);
    case SYS_mmap: /* Shared memory can be full yet resident in no process, so all of it counts. */
        counts->shared_kib += MIN(call->args[1], 1ULL << 48) / 1024 + 1;
        return 0;
#ifdef SYS_pipe
    case SYS_pipe:
#endif
    case SYS_pipe2: /* Nothing tells us that one is closed, so each further pipe counts as full. */
        if (++counts->pipes > FREE_PIPES) counts->shared_kib += PIPE_KIB;
        return 0;
    case SYS_socketpair:
        return ++counts->socket_pairs > (setup.building ? MAX_BUILD_SOCKET_PAIRS : MAX_SOCKET_PAIRS)
                   ? ENFILE : 0;
    case SYS_prctl: /* those that only warm.c grants */
        return EINVAL;
    case SYS_kill:
    case SYS_tkill:
    case SYS_tgkill:
    case SYS_rt_sigqueueinfo:
    case SYS_rt_tgsigqueueinfo:
        return admit_signal(counts, (pid_t)call->args[0]);
    default: /* a call on a path, which Landlock goes on to check */
        return 0;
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
    struct seccomp_notif_resp answer = {.id = call->id}; /* reports success and does nothing */
    bool goes_on = call->data.nr == SYS_rt_sigaction
                       ? admit_child_action(setup.listener, call, counts)
                       : !redirect_temporary_file(setup.listener, call, read_only, &answer) &&
                             !(answer.error = -refusal(&call->data, counts));
    if (goes_on) answer.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    PRIVILEGED(ioctl, setup.listener, SECCOMP_IOCTL_NOTIF_SEND, (long)&answer);
}

void answer_system_call(struct counts *counts, bool read_only) {
    struct seccomp_notif call;
    if (receive_call(&call) && !hold_fork(&call)) answer_call(&call, counts, read_only);
}
