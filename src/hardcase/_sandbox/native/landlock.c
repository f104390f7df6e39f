/* The `landlock` back end: the host's own paths, with access to the view alone.
 *
 * The kernel's definitions are repeated here, so that old headers still build a supervisor
 * that uses all that the running kernel has. */
#include "supervisor.h"

#include <linux/capability.h>
#include <sys/resource.h>

enum right {
    EXECUTE = 1 << 0, WRITE_FILE = 1 << 1, READ_FILE = 1 << 2, READ_DIR = 1 << 3,
    REMOVE_DIR = 1 << 4, REMOVE_FILE = 1 << 5, MAKE_DIR = 1 << 7, MAKE_REG = 1 << 8,
    REFER = 1 << 13, TRUNCATE = 1 << 14, IOCTL_DEV = 1 << 15,
};
enum { ASK_VERSION = 1, PATH_BENEATH = 1, SCOPE_SOCKETS_AND_SIGNALS = 3, RUNS_OF_A_RULESET = 8 };

struct rule {
    uint64_t rights;
    int32_t file;
} __attribute__((packed));

static struct { uint64_t files, network, scopes; } handled;
static struct rule *rules;
static size_t rule_count;

static void allow(const char *path, uint64_t rights) {
    int file = must(open(path, O_PATH | O_CLOEXEC), path);
    struct stat status;
    must(fstat(file, &status), path);
    if (!S_ISDIR(status.st_mode)) rights &= EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
    if (!(rules = realloc(rules, (rule_count + 1) * sizeof *rules))) fail(path);
    rules[rule_count++] = (struct rule){rights & handled.files, file};
}

bool is_landlock_rule(const char *kind) { return !strcmp(kind, "read") || !strcmp(kind, "list"); }

void prepare_landlock(void) {
    long version = must(syscall(SYS_landlock_create_ruleset, NULL, 0, ASK_VERSION), "use Landlock");
    handled.files = (REFER - 1) | (version >= 2 ? REFER : 0) | (version >= 3 ? TRUNCATE : 0) |
                    (version >= 5 ? IOCTL_DEV : 0);
    handled.scopes = version >= 6 ? SCOPE_SOCKETS_AND_SIGNALS : 0;

    struct rlimit files; /* each rule keeps a file open */
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);

    const uint64_t readable = EXECUTE | READ_FILE | READ_DIR;
    for (char **rule = setup.view; *rule && is_landlock_rule(*rule); rule += 3)
        allow(rule[1], strcmp(rule[0], "list") ? readable : READ_DIR);
    allow("program", readable);
    allow("/dev/null", READ_FILE | WRITE_FILE | TRUNCATE);
    allow("/dev/zero", READ_FILE);
    allow("/dev/random", READ_FILE);
    allow("/dev/urandom", READ_FILE);
    /* A process that runs an unreadable file of its own making could no longer be measured. */
    allow("scratch", READ_FILE | READ_DIR | (setup.building ? EXECUTE : 0));
    /* Last, so that a read-only run can leave it out. */
    allow("scratch", WRITE_FILE | TRUNCATE | MAKE_REG | MAKE_DIR | REFER | REMOVE_FILE | REMOVE_DIR);
}

/* Each run adds the rule for its own entry in /proc, which means nothing once the run has ended. So
 * a ruleset serves a few runs, and no more, since entering it copies every rule. */
int landlock_ruleset(bool read_only, bool for_warm_process) {
    static int ruleset = -1, uses_left;
    static bool was_read_only;
    if (for_warm_process || read_only != was_read_only || uses_left-- <= 0) {
        close(ruleset);
        ruleset = must(PRIVILEGED(landlock_create_ruleset, (long)&handled, sizeof handled), "use Landlock");
        for (size_t i = 0; i < rule_count - read_only; i++)
            must(PRIVILEGED(landlock_add_rule, ruleset, PATH_BENEATH, (long)&rules[i]), "use Landlock");
        /* A warm process is shown all of /proc, which no run may be. */
        was_read_only = read_only, uses_left = for_warm_process ? 0 : RUNS_OF_A_RULESET - 1;
    }
    return ruleset;
}

int show_proc_entry(int ruleset, const char *entry) {
    struct rule rule = {READ_FILE | READ_DIR, PRIVILEGED(openat, setup.proc, (long)entry, O_PATH | O_CLOEXEC)};
    int result = PRIVILEGED(landlock_add_rule, ruleset, PATH_BENEATH, (long)&rule);
    close(rule.file);
    return result;
}

int enter_landlock(int ruleset, const char *proc_entry) {
    if (show_proc_entry(ruleset, proc_entry) || PRIVILEGED(landlock_restrict_self, ruleset)) return -1;
    /* With no_new_privs set, not even user 0 gets these back from an exec. */
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct nothing[2] = {{0}};
    return PRIVILEGED(capset, (long)&header, (long)nothing);
}
