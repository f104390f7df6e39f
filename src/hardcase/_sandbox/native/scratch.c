/* The scratch folder: its cap, its size, and emptying it between runs. */
#include "supervisor.h"

#include <sys/mount.h>
#include <sys/statfs.h>

enum { MAX_DEPTH = 32 };
static const uint64_t UNMEASURABLE_KIB = 1ULL << 40;

DIR *open_listing(int parent, const char *name) {
    int folder = openat(parent, name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return folder < 0 ? NULL : fdopendir(folder);
}

struct dirent *next_entry(DIR *listing) {
    struct dirent *entry;
    do entry = readdir(listing);
    while (entry && (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")));
    return entry;
}

void cap_scratch(uint64_t kib, bool read_only) {
    static uint64_t current_kib, current_flags;
    uint64_t flags = MS_REMOUNT | MS_NOSUID | MS_NODEV | (read_only ? MS_RDONLY : 0);
    if (setup.walls != NAMESPACES || (kib == current_kib && flags == current_flags)) return;
    char options[96];
    snprintf(options, sizeof options, "size=%lluk,nr_inodes=%d", (unsigned long long)kib,
             MAX_SCRATCH_FILES);
    must(PRIVILEGED(mount, 0, (long)"scratch", 0, flags, (long)options), "cap the scratch folder");
    current_kib = kib;
    current_flags = flags;
}

/* Clearing sets the folder's time to zero, and a submission cannot set times. */
bool scratch_touched(void) {
    struct stat status;
    return setup.building || fstat(setup.scratch, &status) || status.st_mtime != 0;
}

static uint64_t folder_kib(int parent, const char *name, int depth, unsigned *files) {
    if (depth > MAX_DEPTH) return UNMEASURABLE_KIB;
    DIR *listing = open_listing(parent, name);
    if (!listing) return errno == EACCES ? UNMEASURABLE_KIB : 0;
    uint64_t kib = 0;
    for (struct dirent *entry; kib < UNMEASURABLE_KIB && (entry = next_entry(listing));) {
        struct stat status;
        if (++*files > MAX_SCRATCH_FILES) kib += UNMEASURABLE_KIB;
        else if (fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW))
            kib += errno == EACCES ? UNMEASURABLE_KIB : 0;
        else if (S_ISDIR(status.st_mode))
            kib += folder_kib(dirfd(listing), entry->d_name, depth + 1, files);
        else kib += status.st_blocks / 2;
    }
    closedir(listing);
    return kib;
}

uint64_t scratch_kib(void) {
    if (setup.walls != NAMESPACES)
        return scratch_touched() ? folder_kib(setup.scratch, ".", 0, &(unsigned){0}) : 0;
    struct statfs status;
    must(fstatfs(setup.scratch, &status), "measure the scratch folder");
    return (status.f_blocks - status.f_bfree) * status.f_bsize / 1024;
}

/* Returns whether it got anywhere. Folders that lie too deep move to the top for a later pass. */
static bool remove_entries(int top, int parent, const char *name, int depth) {
    static unsigned moved_count;
    DIR *listing = open_listing(parent, name);
    if (!listing) return false;
    bool progress = false;
    int folder = dirfd(listing);
    for (struct dirent *entry; (entry = next_entry(listing));) {
        const char *child = entry->d_name;
        if (!unlinkat(folder, child, 0)) {
            progress = true;
        } else if (errno == EISDIR) {
            PRIVILEGED(fchmodat, folder, (long)child, 0700);
            if (depth < MAX_DEPTH) {
                progress |= remove_entries(top, folder, child, depth + 1);
                progress |= !unlinkat(folder, child, AT_REMOVEDIR);
            } else {
                char moved[32];
                snprintf(moved, sizeof moved, "%u.deep", moved_count++);
                renameat(folder, child, top, moved);
                progress |= errno != EROFS && errno != ENOSPC && errno != EIO;
            }
        }
    }
    closedir(listing);
    return progress;
}

void empty_folder(int folder) {
    while (remove_entries(folder, folder, ".", 0)) continue;
}

void clear_scratch(void) {
    must(PRIVILEGED(fchmod, setup.scratch, 0700), "clear the scratch folder");
    empty_folder(setup.scratch);
    DIR *listing = open_listing(setup.scratch, ".");
    if (!listing || next_entry(listing)) errno = ENOTEMPTY, fail("clear the scratch folder");
    closedir(listing);
    struct timespec epoch[2] = {{0}};
    must(PRIVILEGED(utimensat, setup.scratch, 0, (long)epoch), "clear the scratch folder");
}
