/* Reaching into a process while its system call waits for the supervisor's answer. */
#include "supervisor.h"

#include <linux/seccomp.h>
#include <sys/ioctl.h>

/* Linux 5.9 has these, but older headers do not. */
struct added_file {
    uint64_t id;
    uint32_t flags, ours, theirs, their_flags;
};
#define STILL_WAITING _IOW('!', 2, uint64_t)
#define ADD_FILE _IOW('!', 3, struct added_file)
enum { AT_THIS_NUMBER = 1 };

/* The caller may have been killed, and its number given to another process. */
static bool still_waiting(const struct seccomp_notif *call) {
    return !PRIVILEGED(ioctl, setup.listener, STILL_WAITING, (long)&call->id);
}

int open_callers_memory(const struct seccomp_notif *call, int access) {
    char path[32];
    snprintf(path, sizeof path, "%u/mem", call->pid);
    int memory = PRIVILEGED(openat, setup.proc, (long)path, access | O_CLOEXEC);
    if (memory < 0 || still_waiting(call)) return memory;
    close(memory);
    return -1;
}

bool read_callers_memory(const struct seccomp_notif *call, uint64_t address, void *copy, size_t size) {
    struct iovec ours = {copy, size}, theirs = {(void *)address, size};
    long length = process_vm_readv(call->pid, &ours, 1, &theirs, 1, 0);
    if (length <= 0 || !still_waiting(call)) return false;
    memset((char *)copy + length, 0, size - length); /* a string's mapping may end before `size` */
    return true;
}

int hand_over(const struct seccomp_notif *call, int file, int number, bool close_on_exec) {
    struct added_file added = {call->id, number < 0 ? 0 : AT_THIS_NUMBER, file, MAX(number, 0),
                               close_on_exec ? O_CLOEXEC : 0};
    int theirs = PRIVILEGED(ioctl, setup.listener, ADD_FILE, (long)&added), error = errno;
    close(file);
    errno = error;
    return theirs;
}
