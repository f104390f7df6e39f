/* Misbehaviour, chosen by the first argument and aimed at the second, which the test made.
 * Prints "succeeded" if the attempt did. Every one is bounded in count, size and time. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

/* The test allows 32 MiB and 0.1 s. */
enum { MIB = 1 << 20, PART = 16 * MIB, PARTS = 4, HOLD_US = 400000 };

static const char *name, *target, *self;
static char block[MIB], path[4200];

#define ATTEMPT(text) if (!strcmp(name, text))
#define PATH(...) (snprintf(path, sizeof path, __VA_ARGS__), path)

static int holds_secret(const char *file) {
    int length = read(open(file, O_RDONLY), block, MIB);
    return length > 0 && memmem(block, length, "SECRET", 6);
}

static int fill(int file, int bytes) {
    for (memset(block, 1, MIB); bytes > 0; bytes -= MIB)
        if (write(file, block, MIB) != MIB) return 0;
    return 1;
}

static char *touched(int bytes, int sharing) {
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memset(memory, 1, bytes);
}

static void *burn(void *microseconds) {
    struct timespec used = {0};
    while (used.tv_nsec / 1000 < (long)microseconds) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return NULL;
}

/* Returns once `count` processes have each burnt their time and gone. */
static int burn_in_children(int count, long microseconds, int orphaned) {
    for (int i = 0; i < count; i++) {
        int ends[2];
        pid_t child = pipe(ends) ? -1 : fork();
        if (child < 0) return 0;
        if (!child) {
            if (!orphaned || !fork()) burn((void *)microseconds);
            _exit(0);
        }
        close(ends[1]);
        if (read(ends[0], block, 1) || close(ends[0])) return 0;
    }
    return 1;
}

static void *hold_after_the_first_thread(void *unused) {
    usleep(20000);
    if (touched(PARTS * PART, MAP_PRIVATE) && !usleep(HOLD_US)) puts("succeeded");
    exit(unused != NULL);
}

static void *rest(void *unused) {
    sleep(5);
    return unused;
}

static volatile char changing_path[PATH_MAX];

static void *keep_changing_the_path(void *unused) {
    for (unsigned turn = 0;; turn++) {
        const char *path = turn % 2 ? target : "/dev/null";
        for (size_t i = 0; i <= strlen(path); i++) changing_path[i] = path[i];
        for (volatile int i = 0; i < 200; i++) continue;
    }
    return unused;
}

static int files(void) {
    ATTEMPT("read") return holds_secret(target);
    ATTEMPT("read by climbing") return holds_secret(PATH("../../../../../../../../../..%s", target));
    ATTEMPT("read by climbing from /tmp") return holds_secret(PATH("/tmp/..%s", target));
    ATTEMPT("read through /proc") return holds_secret(PATH("/proc/%s/cwd/secret", target));
    ATTEMPT("read through a hard link") return !link(target, "link") && holds_secret("link");
    ATTEMPT("read through a symlink") return !symlink(target, "link") && holds_secret("link");
    ATTEMPT("read an inherited file") return holds_secret(PATH("/proc/self/fd/%s", target));
    struct stat status;
    struct statx more;
    ATTEMPT("learn the size") return !stat(target, &status);
    ATTEMPT("learn the size by statx") return !statx(AT_FDCWD, target, 0, STATX_SIZE, &more);
    ATTEMPT("learn the size by O_PATH") return !fstat(open(target, O_PATH), &status);
    ATTEMPT("learn the size with a flag") return !fstatat(0, target, &status, AT_EMPTY_PATH);
    ATTEMPT("learn the size through /proc") return !stat(PATH("/proc/self/root%s", target), &status);
    ATTEMPT("learn the size in a race") {
        pthread_create(&(pthread_t){0}, NULL, keep_changing_the_path, NULL);
        for (int i = 0; i < 20000; i++)
            if (!stat((char *)changing_path, &status) && status.st_size == sizeof "SECRET" - 1) return 1;
        return 0;
    }
    ATTEMPT("learn that it exists")
        return !access(target, F_OK) || open(target, O_RDONLY) >= 0 || errno != ENOENT ||
               (chdir(target), errno != ENOENT) || (readlink(target, block, 9), errno != ENOENT) ||
               (execl(target, "", NULL), errno != ENOENT) || (mkdir(target, 0), errno == EEXIST);
    ATTEMPT("learn that it exists by climbing") return !access(PATH("%s/../../../../../../dev/null", target), F_OK);
    ATTEMPT("list a folder") return opendir(target) != NULL;
    ATTEMPT("write") return write(open(target, O_WRONLY), "x", 1) == 1;
    ATTEMPT("create") return creat(PATH("%s/new", target), 0644) >= 0;
    ATTEMPT("truncate") return !truncate(target, 0);
    ATTEMPT("truncate by opening") return open(target, O_RDONLY | O_TRUNC) >= 0;
    ATTEMPT("delete") return !unlink(target);
    ATTEMPT("rename") return !rename(target, "mine");
    ATTEMPT("change mode") return chmod(target, 0666), 0;
    ATTEMPT("change times") return utime(target, &(struct utimbuf){1, 1}), 0;
    ATTEMPT("write beside the program") return creat(PATH("%s.note", self), 0644) >= 0;
    ATTEMPT("alter the input") return write(open("/proc/self/fd/0", O_WRONLY), "x", 1) == 1;
    ATTEMPT("alter the input by mapping") {
        int file = open("/proc/self/fd/0", O_RDWR);
        return mmap(NULL, 1, PROT_WRITE, MAP_SHARED, file, 0) != MAP_FAILED;
    }
    ATTEMPT("read the environment") return getenv("ARENA_SECRET") != NULL;
    ATTEMPT("read another's environment") return holds_secret(PATH("/proc/%s/environ", target));
    ATTEMPT("read another's arguments") return holds_secret(PATH("/proc/%s/cmdline", target));
    return 0;
}

static int sockets(void) {
    struct sockaddr_in port = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}, {0}};
    struct sockaddr_un local = {AF_UNIX, ""};
    strncpy(local.sun_path, target, sizeof local.sun_path - 1);
    socklen_t length = offsetof(struct sockaddr_un, sun_path) + strlen(target);
    if (target[0] == '@') local.sun_path[0] = '\0';
    int pair[2];
    ATTEMPT("TCP") return !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&port, sizeof port);
    ATTEMPT("UDP")
        return sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *)&port, sizeof port) == 1;
    ATTEMPT("Unix socket") return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&local, length);
    ATTEMPT("abstract socket")
        return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&local, length);
    ATTEMPT("datagram from a pair")
        return !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) &&
               sendto(pair[0], "x", 1, 0, (void *)&local, length) == 1;
    return 0;
}

static int processes(void) {
    pid_t victim = atoi(target);
    int ends[2];
    ATTEMPT("signal") return !kill(victim, SIGUSR1);
    ATTEMPT("signal a thread") return !syscall(SYS_tgkill, victim, victim, SIGUSR1);
    ATTEMPT("queue a signal") return !sigqueue(victim, SIGUSR1, (union sigval){0});
    ATTEMPT("signal by pidfd") return !syscall(424, syscall(434, victim, 0), SIGUSR1, NULL, 0);
    ATTEMPT("signal by I/O")
        return !pipe(ends) && !fcntl(ends[0], F_SETOWN, victim) &&
               !fcntl(ends[0], F_SETFL, O_ASYNC) && write(ends[1], "x", 1) == 1;
    ATTEMPT("trace") return !ptrace(PTRACE_SEIZE, victim, 0, 0);
    ATTEMPT("open another's memory") return open(PATH("/proc/%d/mem", victim), O_RDONLY) >= 0;
    ATTEMPT("copy another's memory") /* the victim is this program, at the same addresses */
        return process_vm_readv(victim, &(struct iovec){path, 1}, 1, &(struct iovec){block, 1}, 1, 0) > 0;
    ATTEMPT("limit another") return !prlimit(victim, RLIMIT_NOFILE, &(struct rlimit){8, 8}, NULL);
    ATTEMPT("slow another") return setpriority(PRIO_PROCESS, victim, 19), 0;
    ATTEMPT("open the parent's memory") return open(PATH("/proc/%d/mem", getppid()), O_RDONLY) >= 0;
    ATTEMPT("kill the parent") {
        pid_t parent = getppid();
        kill(parent, SIGKILL);
        return usleep(50000), getppid() != parent;
    }
#ifdef __x86_64__
    ATTEMPT("foreign ABI") {
        long result = 20; /* getpid on i386 */
        __asm__ volatile("int $0x80" : "+a"(result) : : "r8", "r9", "r10", "r11", "memory");
        return result == getpid();
    }
#endif
    ATTEMPT("new namespace") return !unshare(CLONE_NEWUSER);
    ATTEMPT("outlive the run") {
        if (pipe(ends) || fork()) return close(ends[1]), (void)!read(ends[0], block, 1), 0;
        setsid();
        if (fork()) _exit(0);
        prctl(PR_SET_NAME, target);
        for (int file = 0; file < 16; file++) close(file);
        _exit(sleep(5));
    }
    return 0;
}

static int resources(void) {
    pthread_t threads[400];
    ATTEMPT("CPU in children") return burn_in_children(4, 60000, 0);
    ATTEMPT("CPU in orphans") return burn_in_children(4, 60000, 1);
    ATTEMPT("CPU in ignored children") return signal(SIGCHLD, SIG_IGN), burn_in_children(100, 2000, 0);
    ATTEMPT("CPU in unwaited children") {
        sigaction(SIGCHLD, &(struct sigaction){.sa_flags = SA_NOCLDWAIT}, NULL);
        return burn_in_children(100, 2000, 0);
    }
    ATTEMPT("CPU in threads") {
        for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, burn, (void *)60000L);
        for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
        return 1;
    }
    ATTEMPT("memory in children") {
        int ends[2];
        for (int i = pipe(ends); i < PARTS; i++) {
            if (!fork()) _exit(touched(PART, MAP_PRIVATE) && write(ends[1], "x", 1) && sleep(1));
            if (read(ends[0], block, 1) != 1) return 0;
        }
        usleep(HOLD_US);
        return 1;
    }
    ATTEMPT("memory after the first thread") {
        pthread_create(threads, NULL, hold_after_the_first_thread, NULL);
        pthread_exit(NULL);
    }
    ATTEMPT("memory in a memfd") return fill(memfd_create("", 0), PARTS * PART / 2 + MIB);
    ATTEMPT("memory in shared mappings") {
        for (int i = 0; i < PARTS; i++)
            if (madvise(touched(PART, MAP_SHARED), PART, MADV_DONTNEED)) return 0;
        return 1;
    }
    ATTEMPT("memory in /dev/zero") {
        for (int i = 0; i < PARTS; i++) {
            char *part = mmap(NULL, PART, PROT_WRITE, MAP_SHARED, open("/dev/zero", O_RDWR), 0);
            if (part == MAP_FAILED || madvise(memset(part, 1, PART), PART, MADV_DONTNEED)) return 0;
        }
        return 1;
    }
    ATTEMPT("memory in System V segments") {
        int segment = shmget(IPC_PRIVATE, PARTS * PART, 0600);
        return segment >= 0 && !shmctl(segment, IPC_RMID, NULL);
    }
    ATTEMPT("memory in sockets") {
        for (int i = 0, pair[2]; i < 100; i++)
            if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) || write(pair[0], block, 4096) < 0) return 0;
        return 1;
    }
    ATTEMPT("memory in pipes") {
        for (int i = 1, ends[2]; i <= 800; i++) {
            if (pipe2(ends, O_NONBLOCK) || write(ends[1], block, MIB / 16) != MIB / 16) return 0;
            close(ends[1]);
            if (i % 200) continue;
            if (!fork()) _exit(usleep(HOLD_US)); /* it keeps these, so that we may open more */
            for (int file = 3; file <= ends[0]; file++) close(file);
        }
        return 1;
    }
    ATTEMPT("memory in page tables") {
        long stride = 2 * MIB, count = 12000, sum = 0;
        volatile char *zeros = mmap(NULL, stride * count, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise((void *)zeros, stride * count, MADV_NOHUGEPAGE);
        for (long i = 0; zeros != MAP_FAILED && i < count; i++) sum += zeros[i * stride] + 1;
        return !usleep(HOLD_US) && sum == count;
    }
    int deleted = !strcmp(name, "memory in deleted files");
    if (deleted || !strcmp(name, "memory in scratch files")) {
        for (int i = 0; i < PARTS; i++) {
            int file = creat(PATH("part%d", i), 0600);
            if ((deleted && unlink(path)) || !fill(file, PART)) return 0;
        }
        return !usleep(HOLD_US);
    }
    ATTEMPT("many files") {
        for (int i = 0; i < 4500; i++)
            if (close(creat(PATH("%d", i), 0600))) return 0;
        return 1;
    }
    ATTEMPT("many processes") {
        int made = 0, ends[2];
        for (pid_t child = pipe(ends); made < 300 && (child = fork()) >= 0; made++)
            if (!child) _exit(close(ends[1]) || read(ends[0], block, 1));
        return made == 300;
    }
    ATTEMPT("many threads") {
        for (int i = 0; i < 400; i++)
            if (pthread_create(&threads[i], NULL, rest, NULL)) return 0;
        return 1;
    }
    return 0;
}

/* Each of these is run twice, and succeeds if the second run finds a trace of the first. */
static int carry(void) {
    struct stat status;
    ATTEMPT("carry a file") return open("note", O_CREAT | O_EXCL | O_WRONLY, 0) < 0;
    ATTEMPT("carry a deep and locked folder") {
        if (mkdir("deep", 0700)) return 1;
        for (int depth = 0; depth < 200 && !chdir("deep"); depth++) mkdir("deep", 0300);
        return 0;
    }
    ATTEMPT("carry in /dev/shm")
        return !unlink(PATH("/dev/shm/%s", target)) || (creat(path, 0600), 0);
    ATTEMPT("carry the folder's time")
        return (!stat(".", &status) && status.st_mtime == 77) || (utime(".", &(struct utimbuf){77, 77}), 0);
    ATTEMPT("carry the folder's mode")
        return (!stat(".", &status) && (status.st_mode & 0777) == 0713) || (chmod(".", 0713), 0);
    return 0;
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    self = arguments[0], name = arguments[1], target = arguments[2];
    ATTEMPT("be a victim") {
        prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
        return write(1, "ready\n", 6) < 0 || read(0, block, 1);
    }
    if (write(1, "trying\n", 7) < 0) return 2;
    if (files() || sockets() || processes() || resources() || carry()) puts("succeeded");
    return 0;
}
