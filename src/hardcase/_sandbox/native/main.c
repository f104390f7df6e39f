/* Start-up, and the loop over the judge's requests.
 *
 *     supervisor namespaces|landlock|none build|run|warm|parent|script FOLDER [KIND PATH TARGET]...
 *
 * Standard input is a socket to the judge. When it closes, for whatever reason, the supervisor
 * ends the current run, removes FOLDER and exits. */
#include "supervisor.h"

#include <sys/file.h>
#include <sys/prctl.h>

static void serve_run(const struct request *request, int files[2]) {
    static char *strings[1 << 13];
    static bool queue_goes_on;
    if (request->flags & QUEUED && !queue_goes_on) {
        close(files[0]);
        send_reply(&(struct reply){.stopped = CANCELLED}, "", 0, NULL, 0);
        return;
    }
    /* Several supervisors might each keep to the same core, and a warm run has no exec. */
    keep_to_one_core((request->flags & (QUEUED | ONLY_JOB | WARM)) == (QUEUED | ONLY_JOB));
    size_t count = 0;
    char *end = (char *)request + request->size;
    for (char *next = (char *)(request + 1); next < end; next += strlen(next) + 1) {
        if (count + 3 > COUNT(strings)) errno = E2BIG, fail("read the command");
        strings[count++] = next;
        if (count == request->argument_count) strings[count++] = NULL;
    }
    const char *expected = request->flags & EXPECTS_OUTPUT ? strings[--count] : NULL;
    strings[count] = NULL;
    char **environment = strings + request->argument_count + 1;
    if (request->operation == WARM_UP) warm_up(request, strings, environment, files[0]);
    else queue_goes_on = run(request, strings, environment, files[0], files[1], expected);
}

static void serve(void) {
    must(prctl(PR_SET_DUMPABLE, 0, 0, 0, 0), "hide the supervisor's memory");
    setup.program = must(open("program", O_DIRECTORY | O_CLOEXEC), "open the program folder");
    setup.scratch = must(open("scratch", O_DIRECTORY | O_CLOEXEC), "open the scratch folder");
    if (setup.isolation == LANDLOCK) prepare_landlock(), prepare_paths();
    prepare_runs();
    clear_scratch();
    send_reply(&(struct reply){0}, "", 0, (int[]){setup.program, setup.scratch}, 2);
    int files[2];
    for (const struct request *request; (request = receive_request(files));) {
        if (request->operation == RUN || request->operation == WARM_UP) {
            serve_run(request, files);
            continue;
        }
        cap_scratch(UINT32_MAX, false);
        if (request->operation == CLEAR_SCRATCH) clear_scratch();
        send_reply(&(struct reply){0}, "", 0, NULL, 0);
    }
}

/* Whatever the judge's own caller left open or ignored must not reach a run. */
static void drop_inheritance(void) {
    struct listing *files = open_listing(AT_FDCWD, "/proc/self/fd");
    if (!files) fail("read /proc");
    for (struct dirent *entry; (entry = next_entry(files));) {
        int file = atoi(entry->d_name);
        if (file > STDERR_FILENO && file != files->folder) close(file);
    }
    close_listing(files);
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    umask(022);
}

static const char *work_path;
static pid_t work_owner;

static void remove_work_folder(void) {
    if (getpid() != work_owner) return;
    empty_folder(AT_FDCWD);
    PRIVILEGED(unlinkat, AT_FDCWD, (long)work_path, AT_REMOVEDIR);
}

int main(int count, char **arguments) {
    /* Bare, it is the trial run, which fails where the supervisor may not read a run's memory. */
    if (count < 4 || count % 3 != 1) return access("/", F_OK) ? 3 : 2;
    setup.isolation = !strcmp(arguments[1], "namespaces") ? NAMESPACES
                    : !strcmp(arguments[1], "landlock")   ? LANDLOCK : NONE;
    setup.building = !strcmp(arguments[2], "build");
    setup.few_children = !strcmp(arguments[2], "parent");
    setup.may_warm = !strcmp(arguments[2], "warm") && setup.isolation != NONE;
    setup.child_signals = strcmp(arguments[2], "run") && strcmp(arguments[2], "warm");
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

    if (setup.isolation == NAMESPACES) {
        enter_namespaces(); /* returns in process 1 of the new namespaces only */
        work_owner = 0;
    } else {
        setup.proc = must(open("/proc", O_DIRECTORY | O_CLOEXEC), "open /proc");
        must(prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), "adopt orphans");
    }
    serve();
    return 0;
}
