/* The scratch folder: its cap, its size, and emptying it between runs. */
#include "supervisor.h"

#include <sys/mount.h>
#include <sys/statfs.h>

enum { MAX_DEPTH = 32 };
static const uint64_t UNMEASURABLE = 1ULL << 40;
static const struct timespec EPOCH[2];

void cap_scratch(uint64_t kib, bool read_only) {
    static uint64_t current_kib, current_flags;
    uint64_t flags = MS_REMOUNT | MS_NOSUID | MS_NODEV | (read_only ? MS_RDONLY : 0);
    if (setup.isolation != NAMESPACES || (kib == current_kib && flags == current_flags)) return;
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
    return setup.building || status_of(setup.scratch, "", &status, AT_EMPTY_PATH) || status.st_mtime != 0;
}

typedef uint64_t file_figure(int folder, const char *name, const struct stat *status);

static uint64_t sum_files(file_figure *figure, int parent, const char *name, int depth,
                          unsigned *files) {
    if (depth > MAX_DEPTH) return UNMEASURABLE;
    struct listing *listing = open_listing(parent, name);
    if (!listing) return errno == EACCES ? UNMEASURABLE : 0;
    uint64_t sum = 0;
    for (struct dirent *entry; sum < UNMEASURABLE && (entry = next_entry(listing));) {
        struct stat status;
        if (++*files > MAX_SCRATCH_FILES) sum += UNMEASURABLE;
        else if (status_of(listing->folder, entry->d_name, &status, AT_SYMLINK_NOFOLLOW))
            sum += errno == EACCES ? UNMEASURABLE : 0;
        else if (S_ISDIR(status.st_mode))
            sum += sum_files(figure, listing->folder, entry->d_name, depth + 1, files);
        else sum += figure(listing->folder, entry->d_name, &status);
    }
    close_listing(listing);
    return sum;
}

static uint64_t sum_scratch(file_figure *figure) {
    return scratch_touched() ? sum_files(figure, setup.scratch, ".", 0, &(unsigned){0}) : 0;
}

#define FILE_FIGURE(function) \
    static uint64_t function(__attribute__((unused)) int folder, \
                             __attribute__((unused)) const char *name, const struct stat *status)

FILE_FIGURE(stored_kib) { return status->st_blocks / 2; }

FILE_FIGURE(size_if_written) {
    return S_ISREG(status->st_mode) && status->st_mtime ? status->st_size : 0;
}

FILE_FIGURE(zero_time) {
    if (S_ISREG(status->st_mode)) PRIVILEGED(utimensat, folder, (long)name, (long)EPOCH);
    return 0;
}

/* Files that the judge put there count as written only once the run has changed them. */
void mark_files_unwritten(void) { sum_scratch(zero_time); }

uint64_t written_bytes(void) { return sum_scratch(size_if_written); }

uint64_t scratch_kib(void) {
    if (setup.isolation != NAMESPACES) return sum_scratch(stored_kib);
    struct statfs status;
    must(fstatfs(setup.scratch, &status), "measure the scratch folder");
    return (status.f_blocks - status.f_bfree) * status.f_bsize / 1024;
}

/* Returns whether it got anywhere. Folders that lie too deep move to the top for a later pass. */
static bool remove_entries(int top, int parent, const char *name, int depth) {
    static unsigned moved_count;
    struct listing *listing = open_listing(parent, name);
    if (!listing) return false;
    bool progress = false;
    int folder = listing->folder;
    for (struct dirent *entry; (entry = next_entry(listing));) {
        const char *child = entry->d_name;
        if (!PRIVILEGED(unlinkat, folder, (long)child, 0)) {
            progress = true;
        } else if (errno == EISDIR) {
            PRIVILEGED(fchmodat, folder, (long)child, 0700);
            if (depth < MAX_DEPTH) {
                progress |= remove_entries(top, folder, child, depth + 1);
                progress |= !PRIVILEGED(unlinkat, folder, (long)child, AT_REMOVEDIR);
            } else {
                char moved[32];
                snprintf(moved, sizeof moved, "%u.deep", moved_count++);
                PRIVILEGED(renameat, folder, (long)child, top, (long)moved);
                progress |= errno != EROFS && errno != ENOSPC && errno != EIO;
            }
        }
    }
    close_listing(listing);
    return progress;
}

void empty_folder(int folder) {
    while (remove_entries(folder, folder, ".", 0)) continue;
}

void clear_scratch(void) {
    must(PRIVILEGED(fchmod, setup.scratch, 0700), "clear the scratch folder");
    empty_folder(setup.scratch);
    struct listing *listing = open_listing(setup.scratch, ".");
    if (!listing || next_entry(listing)) errno = ENOTEMPTY, fail("clear the scratch folder");
    close_listing(listing);
    must(PRIVILEGED(utimensat, setup.scratch, 0, (long)EPOCH), "clear the scratch folder");
}
