/* Unix sockets with names, by which the processes of one run may talk, as multiprocessing's do.
 *
 * The supervisor makes each socket, with a small buffer, since what waits on a connection that
 * nobody has accepted shows in no figure. Under `namespaces` the view confines a socket's name.
 * Landlock does not, so there the supervisor also binds and connects, only within the scratch
 * folder, and puts the socket in place of the caller's. */
#include "supervisor.h"

#include <linux/seccomp.h>
#include <sys/socket.h>
#include <sys/un.h>

static int new_socket(int flags) {
    int bytes = WAITING_CONNECTION_KIB * 1024 / 2; /* the kernel doubles it */
    int made = PRIVILEGED(socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags);
    if (made >= 0) PRIVILEGED(setsockopt, made, SOL_SOCKET, SO_SNDBUF, (long)&bytes, sizeof bytes);
    return made;
}

int answer_socket(const struct seccomp_notif *call, int64_t *result) {
    int flags = call->data.args[1], made = new_socket(flags & SOCK_NONBLOCK);
    *result = made < 0 ? -1 : hand_over(call, made, -1, flags & SOCK_CLOEXEC);
    return *result < 0 ? errno : 0;
}

int answer_bind_or_connect(const struct seccomp_notif *call, pid_t leader, bool read_only) {
    struct { struct sockaddr_un name; char end; } given = {0};
    char real[PATH_MAX];
    int theirs = call->data.args[0], flags = callers_file_flags(call->pid, theirs);
    if (flags < 0) return EBADF;
    if (!read_callers_memory(call, call->data.args[1], &given, MIN(call->data.args[2], sizeof given.name)))
        return EFAULT;
    if (read_only || !*given.name.sun_path || !in_scratch(call, leader, given.name.sun_path, real))
        return EACCES;
    if (strlen(real) >= sizeof given.name.sun_path) return ENAMETOOLONG;
    strcpy(given.name.sun_path, real);
    int made = new_socket(SOCK_NONBLOCK);
    int error = privileged(call->data.nr, (long[5]){made, (long)&given.name, sizeof given.name}) ? errno : 0;
    if (error) return close(made), error;
    fcntl(made, F_SETFL, flags & O_NONBLOCK);
    return hand_over(call, made, theirs, flags & O_CLOEXEC) < 0 ? errno : 0;
}
