/* The seccomp filter. Whatever it does not name fails with ENOSYS, which a C library takes for
 * an older kernel and works around.
 *
 * Installing a filter is slow, so the supervisor installs it on itself and runs inherit it. The
 * supervisor's own calls get through by carrying `pass`, a random number that exists only in
 * its memory and in the filter; no run can read either. */
#include "supervisor.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>

#if defined(__x86_64__)
#define NATIVE_ABI AUDIT_ARCH_X86_64
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#define NATIVE_ABI AUDIT_ARCH_AARCH64
#else
#define NATIVE_ABI 0
#endif

#define ALLOW SECCOMP_RET_ALLOW
#define ASK SECCOMP_RET_USER_NOTIF /* intercept.c decides */
#define REFUSE(error) (SECCOMP_RET_ERRNO | (error))
#define PRETEND REFUSE(0) /* report success and do nothing */
#define LOW(argument) (offsetof(struct seccomp_data, args) + 8 * (argument))
#define HIGH(argument) (LOW(argument) + 4)
#define EACH(item, ...) \
    for (const int64_t *item = (const int64_t[]){__VA_ARGS__, -1}; *item != -1; item++)

enum { X32_ABI = 0x40000000, WAIT_KILLABLY = 1 << 5 };

static struct sock_filter code[1024];
static unsigned short length, open_rule;

static void emit(uint16_t operation, uint32_t value, uint8_t skip_if, uint8_t skip_unless) {
    if (length == COUNT(code)) errno = E2BIG, fail("build the seccomp filter");
    code[length++] = (struct sock_filter){operation, skip_if, skip_unless, value};
}

static void load(uint32_t offset) { emit(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0); }
static void answer(uint32_t action) { emit(BPF_RET | BPF_K, action, 0, 0); }
static void keep_bits(uint32_t mask) { emit(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0); }

static void if_equal(uint32_t value, uint32_t action) {
    emit(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1);
    answer(action);
}

static void if_any_bit(uint32_t mask, uint32_t action) {
    emit(BPF_JMP | BPF_JSET | BPF_K, mask, 0, 1);
    answer(action);
}

static void if_argument_is(int argument, uint64_t value, uint32_t action) {
    load(LOW(argument));
    emit(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)value, 0, 3);
    load(HIGH(argument));
    if_equal(value >> 32, action);
}

/* A rule runs from `when` to `otherwise`, and starts with one argument loaded. */
static void when(int call, int argument) {
    open_rule = length;
    emit(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 0);
    load(LOW(argument));
}

static void otherwise(uint32_t action) {
    answer(action);
    code[open_rule].jf = length - open_rule - 1;
}

/* For the calls that look a path up, which paths.c confines where the view does not. */
static uint32_t by_path(void) { return setup.isolation == LANDLOCK ? ASK : ALLOW; }

static void rule_for_open(int call, int flags_argument) {
    when(call, flags_argument);
    /* Landlock lets any file be opened in this way, and `fstat` then tells its size. */
    if (setup.isolation == LANDLOCK) if_any_bit(O_PATH, REFUSE(EACCES));
    /* Early Landlock versions check neither of these. */
    keep_bits(O_TRUNC | 3);
    EACH(flags, O_TRUNC | O_RDONLY, 3, O_TRUNC | 3) if_equal(*flags, REFUSE(EACCES));
    otherwise(by_path());
}

static void file_rules(void) {
    rule_for_open(SYS_openat, 2);
#ifdef __x86_64__
    rule_for_open(SYS_open, 1);
    EACH(call, SYS_utime, SYS_utimes, SYS_futimesat, SYS_chown, SYS_lchown) if_equal(*call, PRETEND);
#endif
    for (size_t i = 0; path_call(i) >= 0; i++) if_equal(path_call(i), by_path());
    /* This has no argument to spare for `pass`. Landlock keeps a run's use of it within the run. */
    if (setup.isolation == LANDLOCK) if_equal(SYS_process_vm_readv, ALLOW);
    if (setup.isolation == NAMESPACES) if_equal(SYS_statx, ALLOW); /* its callers fall back on stat */
    /* As on a file system that has no extended attributes. */
    EACH(call, SYS_listxattr, SYS_llistxattr, SYS_flistxattr, SYS_getxattr, SYS_lgetxattr,
         SYS_fgetxattr, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr,
         SYS_lremovexattr, SYS_fremovexattr) if_equal(*call, REFUSE(EOPNOTSUPP));
    /* Landlock does not guard a file's mode or times, and they could outlast a run. */
    uint32_t change_mode = setup.isolation == NAMESPACES && setup.building ? ALLOW : PRETEND;
    EACH(call, SYS_fchmod, SYS_fchmodat) if_equal(*call, change_mode);
#ifdef __x86_64__
    if_equal(SYS_chmod, change_mode);
#endif
    EACH(call, SYS_utimensat, SYS_fchown, SYS_fchownat, SYS_fsync, SYS_fdatasync)
        if_equal(*call, PRETEND);
    if_equal(SYS_truncate, setup.isolation == NAMESPACES ? ALLOW : REFUSE(EPERM));
    if_equal(SYS_fallocate, REFUSE(EOPNOTSUPP));

    /* Left out: signals on I/O, leases, watches and larger pipes. */
    when(SYS_fcntl, 1);
    EACH(command, F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK,
         F_SETLKW, F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW, F_GETPIPE_SZ)
        if_equal(*command, ALLOW);
    otherwise(REFUSE(EINVAL));

    when(SYS_ioctl, 1);
    EACH(command, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX) if_equal(*command, ALLOW);
    otherwise(REFUSE(ENOTTY));

    if_equal(SYS_pipe2, setup.building ? ALLOW : ASK);
#ifdef __x86_64__
    if_equal(SYS_pipe, setup.building ? ALLOW : ASK);
#endif
}

static void rule_for_unix_streams(int call, int other_kind) {
    when(call, 0);
    emit(BPF_JMP | BPF_JEQ | BPF_K, AF_UNIX, 1, 0);
    answer(REFUSE(EACCES));
    load(LOW(1));
    keep_bits(0xf);
    EACH(kind, SOCK_STREAM, other_kind) if_equal(*kind, ASK);
    otherwise(REFUSE(EACCES)); /* a datagram could be sent to any named socket */
}

static void socket_rules(void) {
    rule_for_unix_streams(SYS_socketpair, SOCK_SEQPACKET);
    rule_for_unix_streams(SYS_socket, SOCK_STREAM);
    EACH(call, SYS_bind, SYS_connect) if_equal(*call, by_path());
    if_equal(SYS_listen, ASK);
    if_equal(SYS_setsockopt, PRETEND); /* a buffer's size is not the run's to choose */
}

static void memory_rules(void) {
    when(SYS_mmap, 3);
    if_any_bit(MAP_HUGETLB, REFUSE(ENOMEM));
    keep_bits(MAP_SHARED | MAP_ANONYMOUS);
    if_equal(MAP_SHARED | MAP_ANONYMOUS, ASK);
    otherwise(ALLOW);

    /* A shared mapping that grows gains no pages, so mremap needs no rule. */
    when(SYS_madvise, 2);
    EACH(advice, MADV_DONTNEED, MADV_FREE, MADV_DONTFORK, MADV_DOFORK, MADV_WIPEONFORK,
         MADV_KEEPONFORK) if_equal(*advice, ALLOW);
    EACH(advice, MADV_NORMAL, MADV_RANDOM, MADV_SEQUENTIAL, MADV_WILLNEED, MADV_HUGEPAGE,
         MADV_NOHUGEPAGE, MADV_DONTDUMP, MADV_DODUMP) if_equal(*advice, PRETEND);
    otherwise(REFUSE(EINVAL));
}

static void process_rules(void) {
    when(SYS_clone, 0);
    if_any_bit(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC |
               CLONE_NEWUTS | CLONE_NEWCGROUP, REFUSE(EPERM));
    if_argument_is(2, pass, ALLOW); /* the C library's clone() passes on no sixth argument */
    otherwise(ASK);
#ifdef __x86_64__
    EACH(call, SYS_fork, SYS_vfork) if_equal(*call, ASK);
#endif
    EACH(call, SYS_setsid, SYS_setpgid) if_equal(*call, REFUSE(EPERM));
    EACH(call, SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo)
        if_equal(*call, setup.isolation == NAMESPACES && !setup.may_warm ? ALLOW : ASK);

    /* The kernel keeps no record of the CPU time of children whose parent ignores SIGCHLD. */
    when(SYS_rt_sigaction, 0);
    emit(BPF_JMP | BPF_JEQ | BPF_K, SIGCHLD, 1, 0);
    answer(ALLOW);
    if_argument_is(1, 0, ALLOW);
    otherwise(ASK);

    when(SYS_prlimit64, 0);
    if_equal(0, ALLOW);
    otherwise(REFUSE(EPERM));
    /* A run that lowered its priority or took another run's core would skew the timings. */
    EACH(call, SYS_setpriority, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam)
        if_equal(*call, PRETEND);

    if (setup.may_warm) if_equal(SYS_landlock_restrict_self, ALLOW);
    when(SYS_prctl, 0);
    EACH(option, PR_SET_NAME, PR_GET_NAME, PR_GET_DUMPABLE, PR_GET_NO_NEW_PRIVS, PR_GET_SECCOMP,
         PR_CAPBSET_READ) if_equal(*option, ALLOW);
    if (setup.may_warm) {
        if_equal(PR_GET_TID_ADDRESS, ALLOW);
        if_equal(PR_SET_PDEATHSIG, ASK);
        emit(BPF_JMP | BPF_JEQ | BPF_K, PR_SET_DUMPABLE, 1, 0);
        answer(REFUSE(EINVAL));
        if_argument_is(1, 1, ALLOW);
        answer(ASK); /* an undumpable run could not be measured */
    }
    otherwise(REFUSE(EINVAL));
}

int install_filter(void) {
    if (!NATIVE_ABI) errno = ENOTSUP, fail("filter this processor's system calls");
    if (getrandom(&pass, sizeof pass, 0) != sizeof pass) fail("get random bytes");

    load(offsetof(struct seccomp_data, arch));
    emit(BPF_JMP | BPF_JEQ | BPF_K, NATIVE_ABI, 1, 0);
    answer(SECCOMP_RET_KILL_PROCESS);
    load(offsetof(struct seccomp_data, nr));
    if_any_bit(X32_ABI, SECCOMP_RET_KILL_PROCESS);
    /* These come first: the kernel remembers the answers that depend on no argument. */
    static const int allowed[] = {
#include "allowed_calls.h"
    };
    for (size_t i = 0; i < COUNT(allowed); i++) if_equal(allowed[i], ALLOW);
    if_argument_is(5, pass, ALLOW);
    load(offsetof(struct seccomp_data, nr));
    file_rules();
    socket_rules();
    memory_rules();
    process_rules();
    answer(REFUSE(ENOSYS));

    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "give up new privileges");
    struct sock_fprog program = {length, code};
    /* Without SPEC_ALLOW some kernels slow every filtered process down. */
    long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    int listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | WAIT_KILLABLY, &program);
    if (listener < 0 && errno == EINVAL) /* before Linux 5.19 */
        listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
    must(listener, "install the seccomp filter");
    /* From Linux 6.6, a caller and the supervisor can take turns on one core, which is far quicker. */
    PRIVILEGED(ioctl, listener, _IOW('!', 4, uint64_t), 1);
    return listener;
}
