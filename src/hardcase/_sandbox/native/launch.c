/* Making a process that is confined, and starting a program in it. */
#include "supervisor.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

enum { OPEN_FILES = 256, BUILD_OPEN_FILES = 1024 };

static rlim_t greatest_stack;
static cpu_set_t all_cores;
static bool on_one_core;

/* Process 0 is the caller. Any other has the caller's own limits so far. */
static int lower_limit(pid_t process, int resource, rlim_t value, bool binding) {
    struct rlimit own;
    if (getrlimit(resource, &own)) return -1;
    uint64_t lowered = MIN(value, own.rlim_max), limit[2] = {lowered, binding ? lowered : own.rlim_max};
    return PRIVILEGED(prlimit64, process, resource, (long)limit);
}

void prepare_launches(void) {
    lower_limit(0, RLIMIT_CORE, 1, true); /* 1, unlike 0, also stops a dump into a pipe */
    lower_limit(0, RLIMIT_SIGPENDING, 4096, true);
    /* A new thread reserves as much as the stack limit, which fails past the machine's memory. */
    struct sysinfo machine;
    must(sysinfo(&machine), "ask the machine's size");
    greatest_stack = (rlim_t)machine.totalram * machine.mem_unit / 2;
    /* Huge pages would make the memory of a sparse array depend on the machine's settings. */
    if (!setup.building) prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
}

uint64_t stack_bytes(const struct request *request) {
    struct rlimit own = {0, RLIM_INFINITY};
    getrlimit(RLIMIT_STACK, &own);
    return MIN((request->memory_kib + SLACK_KIB) * 1024, MIN(greatest_stack, own.rlim_max));
}

int set_limits(pid_t process, const struct request *request) {
    /* Programs often raise their own stack limit; the memory limit still holds. */
    return lower_limit(process, RLIMIT_STACK, stack_bytes(request), false) ||
           lower_limit(process, RLIMIT_FSIZE, (request->memory_kib + SLACK_KIB) * 1024, true) ||
           lower_limit(process, RLIMIT_NOFILE, setup.building ? BUILD_OPEN_FILES : OPEN_FILES, true);
}

static int use_cores(const cpu_set_t *cores) {
    return PRIVILEGED(sched_setaffinity, 0, sizeof *cores, (long)cores);
}

/* Brief runs and the supervisor only take turns, and waking an idle core for each turn costs a
 * twentieth of such a run. A run has all cores back before its exec, where the kernel picks it one. */
void keep_to_one_core(bool wanted) {
    if (wanted == on_one_core) return;
    if (!wanted) {
        on_one_core = use_cores(&all_cores);
        return;
    }
    cpu_set_t one = {0};
    int core = sched_getcpu();
    if (core < 0 || sched_getaffinity(0, sizeof all_cores, &all_cores)) return;
    CPU_SET(core, &one);
    on_one_core = !use_cores(&one);
}

static const char *confine(struct launch *launch) {
    bool warming = launch->request->operation == WARM_UP;
    for (int stream = 0; stream < 3; stream++)
        if (dup2(launch->streams[stream], stream) < 0) return "connect a program's streams";
    if (PRIVILEGED(setpgid, 0, 0) || PRIVILEGED(prctl, PR_SET_PDEATHSIG, SIGKILL))
        return "make a process group";
    /* A warm process must leave room for the /proc/self of each run, which narrows it again. */
    if (setup.isolation == LANDLOCK && enter_landlock(launch->ruleset, warming ? "." : "self"))
        return "enter the Landlock rules";
    if (setup.isolation == NAMESPACES ? PRIVILEGED(chroot, (long)"root") || PRIVILEGED(chdir, (long)"/scratch")
                                  : fchdir(setup.scratch))
        return "enter the scratch folder";
    /* The stack limit at exec decides how far the stack can ever grow. */
    if (warming ? lower_limit(0, RLIMIT_STACK, greatest_stack, false) : set_limits(0, launch->request))
        return "set a program's limits";
    if (warming && dup2(launch->streams[3], 3) < 0) return "connect a program's streams";
    if (on_one_core && use_cores(&all_cores)) return "give a program its cores";
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    return NULL;
}

/* Runs in the child, on the supervisor's memory, while the supervisor waits. */
static int become_program(void *argument) {
    struct launch *launch = argument;
    const char *failed_step = confine(launch);
    if (!failed_step)
        PRIVILEGED(execve, (long)launch->arguments[0], (long)launch->arguments, (long)launch->environment);
    launch->error = errno;
    launch->failed_step = failed_step ? failed_step : launch->arguments[0];
    _exit(127);
}

pid_t start_program(struct launch *launch) {
    static char stack[1 << 15] __attribute__((aligned(16)));
    const struct request *request = launch->request;
    if (setup.isolation == LANDLOCK)
        launch->ruleset = landlock_ruleset(request->flags & READ_ONLY_SCRATCH, request->operation == WARM_UP);
    return must(clone(become_program, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, launch,
                      (void *)pass),
                "start a process");
}

int open_pipe(int *read_end) {
    int ends[2];
    must(PRIVILEGED(pipe2, (long)ends, O_CLOEXEC), "make a pipe");
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    *read_end = ends[0];
    return ends[1];
}
