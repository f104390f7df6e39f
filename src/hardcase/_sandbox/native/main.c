/* Start-up, and the conversation with the judge.
 *
 *     supervisor namespaces|landlock|none build|run|parent FOLDER [KIND PATH TARGET]...
 *
 * Standard input is a socket to the judge. When it closes, for whatever reason, the supervisor
 * ends the current run, removes FOLDER and exits. */
#include "supervisor.h"

#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

struct setup setup;

typedef union {
    struct cmsghdr aligned;
    char bytes[CMSG_SPACE(2 * sizeof(int))];
} file_envelope;

void send_reply(struct reply *reply, const void *text, size_t length, int *files, int count) {
    reply->size = sizeof *reply + length;
    struct iovec parts[] = {{reply, sizeof *reply}, {(void *)text, length}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = COUNT(parts)};
    file_envelope envelope = {0};
    if (count) {
        message.msg_control = &envelope;
        message.msg_controllen = CMSG_SPACE(count * sizeof(int));
        envelope.aligned.cmsg_level = SOL_SOCKET;
        envelope.aligned.cmsg_type = SCM_RIGHTS;
        envelope.aligned.cmsg_len = CMSG_LEN(count * sizeof(int));
        memcpy(CMSG_DATA(&envelope.aligned), files, count * sizeof(int));
    }
    /* If the judge has gone, the next receive says so. */
    PRIVILEGED(sendmsg, JUDGE_SOCKET, (long)&message, MSG_NOSIGNAL);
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

static bool receive_request(int files[2]) {
    file_envelope envelope;
    struct iovec part = {&inbox, sizeof inbox};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1,
                             .msg_control = &envelope, .msg_controllen = sizeof envelope};
    ssize_t received = PRIVILEGED(recvmsg, JUDGE_SOCKET, (long)&message, MSG_CMSG_CLOEXEC);
    if (received < (ssize_t)sizeof inbox.head) return false;
    files[0] = files[1] = -1;
    struct cmsghdr *control = CMSG_FIRSTHDR(&message);
    if (control) memcpy(files, CMSG_DATA(control), control->cmsg_len - CMSG_LEN(0));
    if (inbox.head.size > sizeof inbox) errno = E2BIG, fail("read the command");
    for (ssize_t more; received < (ssize_t)inbox.head.size; received += more) {
        more = read(JUDGE_SOCKET, (char *)&inbox + received, inbox.head.size - received);
        if (more <= 0) return false;
    }
    return true;
}

static void serve_run(int files[2]) {
    static char *strings[1 << 13];
    size_t count = 0;
    char *end = (char *)&inbox + inbox.head.size;
    for (char *next = inbox.strings; next < end; next += strlen(next) + 1) {
        if (count + 3 > COUNT(strings)) errno = E2BIG, fail("read the command");
        strings[count++] = next;
        if (count == inbox.head.argument_count) strings[count++] = NULL;
    }
    strings[count] = NULL;
    run(&inbox.head, strings, strings + inbox.head.argument_count + 1, files[0], files[1]);
}

static void serve(void) {
    must(prctl(PR_SET_DUMPABLE, 0, 0, 0, 0), "hide the supervisor's memory");
    setup.program = must(open("program", O_DIRECTORY | O_CLOEXEC), "open the program folder");
    setup.scratch = must(open("scratch", O_DIRECTORY | O_CLOEXEC), "open the scratch folder");
    if (setup.walls == LANDLOCK) prepare_landlock();
    prepare_runs();
    clear_scratch();
    send_reply(&(struct reply){0}, "", 0, (int[]){setup.program, setup.scratch}, 2);
    for (int files[2]; receive_request(files);) {
        if (inbox.head.operation == RUN) {
            serve_run(files);
            continue;
        }
        cap_scratch(UINT32_MAX, false);
        if (inbox.head.operation == CLEAR_SCRATCH) clear_scratch();
        send_reply(&(struct reply){0}, "", 0, NULL, 0);
    }
}

/* Whatever the judge's own caller left open or ignored must not reach a run. */
static void drop_inheritance(void) {
    DIR *files = open_listing(AT_FDCWD, "/proc/self/fd");
    if (!files) fail("read /proc");
    for (struct dirent *entry; (entry = next_entry(files));) {
        int file = atoi(entry->d_name);
        if (file > STDERR_FILENO && file != dirfd(files)) close(file);
    }
    closedir(files);
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    umask(022);
}

static const char *work_path;
static pid_t work_owner;

static void remove_work_folder(void) {
    if (getpid() != work_owner) return;
    empty_folder(AT_FDCWD);
    rmdir(work_path);
}

int main(int count, char **arguments) {
    if (count < 4 || count % 3 != 1) return 2;
    setup.walls = !strcmp(arguments[1], "namespaces") ? NAMESPACES
                : !strcmp(arguments[1], "landlock")   ? LANDLOCK : NONE;
    setup.building = !strcmp(arguments[2], "build");
    setup.child_signals = !strcmp(arguments[2], "parent");
    setup.view = arguments + 4;
    drop_inheritance();

    /* The folder must be new: everything in it is removed at the end. */
    work_path = arguments[3];
    must(mkdir(work_path, 0700), work_path);
    must(chdir(work_path), work_path);
    work_owner = getpid();
    atexit(remove_work_folder);
    flock(open(".", O_DIRECTORY | O_CLOEXEC), LOCK_SH); /* keeps the cache from evicting it */
    must(mkdir("program", 0700), work_path);
    must(mkdir("scratch", 0700), work_path);

    if (setup.walls == NAMESPACES) {
        enter_namespaces(); /* returns in process 1 of the new namespaces only */
        work_owner = 0;
    } else {
        setup.proc = must(open("/proc", O_DIRECTORY | O_CLOEXEC), "open /proc");
        must(prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), "adopt orphans");
    }
    serve();
    return 0;
}
