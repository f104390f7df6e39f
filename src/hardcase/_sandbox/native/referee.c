/* The system calls that the filter hands to the supervisor, because the answer depends on the
 * run so far. Only register arguments are looked at: the caller cannot change those meanwhile. */
#include "supervisor.h"

#include <linux/seccomp.h>
#include <sys/ioctl.h>

enum { MAX_TASKS = 256 };
/* Each of these has buffers that no figure shows. */
enum { FREE_PIPES = 96, PIPE_KIB = 64, MAX_SOCKET_PAIRS = 16, MAX_BUILD_SOCKET_PAIRS = 1024 };

static int admit_task(struct tally *tally, bool is_thread) {
    /* The tally never sees a task end, so it is corrected whenever it reaches the cap. */
    if (tally->tasks >= MAX_TASKS) tally->tasks = measure(tally->leader, true, UINT64_MAX).tasks;
    if (tally->tasks >= MAX_TASKS) return EAGAIN;
    if (setup.child_signals && !is_thread && ++tally->children >= MAX_WATCHED_PROCESSES)
        return EAGAIN;
    tally->tasks++;
    tally->forked |= !is_thread;
    return 0;
}

static int admit_signal(const struct tally *tally, pid_t target) {
    bool own_group = target == 0 || target == -tally->leader;
    return own_group || (target > 0 && getpgid(target) == tally->leader) ? 0 : EPERM;
}

static int refusal(const struct seccomp_data *call, struct tally *tally) {
    switch (call->nr) {
#ifdef SYS_fork
    case SYS_fork:
    case SYS_vfork:
        return admit_task(tally, false);
#endif
    case SYS_clone:
        return admit_task(tally, call->args[0] & CLONE_THREAD);
    case SYS_mmap: /* Shared memory can be full yet resident in no process, so all of it counts. */
        tally->shared_kib += MIN(call->args[1], 1ULL << 48) / 1024 + 1;
        return 0;
#ifdef SYS_pipe
    case SYS_pipe:
#endif
    case SYS_pipe2: /* The tally never sees one closed, so each further pipe counts as full. */
        if (++tally->pipes > FREE_PIPES) tally->shared_kib += PIPE_KIB;
        return 0;
    case SYS_socketpair:
        return ++tally->socket_pairs > (setup.building ? MAX_BUILD_SOCKET_PAIRS : MAX_SOCKET_PAIRS)
                   ? ENFILE : 0;
    default:
        return admit_signal(tally, (pid_t)call->args[0]);
    }
}

void answer_system_call(int listener, struct tally *tally) {
    struct seccomp_notif question = {0};
    if (PRIVILEGED(ioctl, listener, SECCOMP_IOCTL_NOTIF_RECV, (long)&question)) return;
    int error = refusal(&question.data, tally);
    struct seccomp_notif_resp answer = {
        .id = question.id, .error = -error, .flags = error ? 0 : SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    PRIVILEGED(ioctl, listener, SECCOMP_IOCTL_NOTIF_SEND, (long)&answer);
}
