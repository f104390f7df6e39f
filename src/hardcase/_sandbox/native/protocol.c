/* Requests from the judge, and replies to it. A failure is a reply too. */
#include "supervisor.h"

#include <sys/socket.h>

typedef union {
    struct cmsghdr aligned;
    char bytes[CMSG_SPACE(4 * sizeof(int))];
} ancillary_files;

long send_message(int socket, struct iovec *parts, int part_count, int *files, int count) {
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = part_count};
    ancillary_files ancillary = {0};
    if (count) {
        message.msg_control = &ancillary;
        message.msg_controllen = CMSG_SPACE(count * sizeof(int));
        ancillary.aligned.cmsg_level = SOL_SOCKET;
        ancillary.aligned.cmsg_type = SCM_RIGHTS;
        ancillary.aligned.cmsg_len = CMSG_LEN(count * sizeof(int));
        memcpy(CMSG_DATA(&ancillary.aligned), files, count * sizeof(int));
    }
    return PRIVILEGED(sendmsg, socket, (long)&message, MSG_NOSIGNAL);
}

void send_reply(struct reply *reply, const void *text, size_t length, int *files, int count) {
    reply->size = sizeof *reply + length;
    struct iovec parts[] = {{reply, sizeof *reply}, {(void *)text, length}};
    /* If the judge has gone, the next receive says so. */
    send_message(JUDGE_SOCKET, parts, COUNT(parts), files, count);
}

void fail(const char *step) {
    send_reply(&(struct reply){.error = errno ? errno : EINVAL}, step, strlen(step), NULL, 0);
    exit(1);
}

long must(long result, const char *step) {
    if (result < 0) fail(step);
    return result;
}

static struct {
    struct request head;
    char strings[1 << 18];
} inbox;

const struct request *receive_request(int files[2]) {
    ancillary_files ancillary;
    struct iovec part = {&inbox, sizeof inbox};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1,
                             .msg_control = &ancillary, .msg_controllen = CMSG_SPACE(2 * sizeof(int))};
    ssize_t received = PRIVILEGED(recvmsg, JUDGE_SOCKET, (long)&message, MSG_CMSG_CLOEXEC);
    if (received < (ssize_t)sizeof inbox.head) return NULL;
    files[0] = files[1] = -1;
    struct cmsghdr *control = CMSG_FIRSTHDR(&message);
    if (control) memcpy(files, CMSG_DATA(control), control->cmsg_len - CMSG_LEN(0));
    if (inbox.head.size > sizeof inbox) errno = E2BIG, fail("read the command");
    for (ssize_t more; received < (ssize_t)inbox.head.size; received += more) {
        more = read(JUDGE_SOCKET, (char *)&inbox + received, inbox.head.size - received);
        if (more <= 0) return NULL;
    }
    return &inbox.head;
}
