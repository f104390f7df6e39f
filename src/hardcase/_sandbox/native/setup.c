/* What is fixed at start-up, and the way past the filter that every other file uses. */
#include "supervisor.h"

struct setup setup = {.listener = -1};
struct warm warm;
uint64_t pass;

long privileged(long number, const long arguments[5]) {
    const long *a = arguments;
    return syscall(number, a[0], a[1], a[2], a[3], a[4], pass);
}

/* The C library's fstat and fdopendir make a call that the filter may hand to the supervisor. */

int status_of(int folder, const char *name, struct stat *status, int flags) {
    return PRIVILEGED(newfstatat, folder, (long)name, (long)status, flags);
}

struct listing *open_listing(int parent, const char *name) {
    int folder = PRIVILEGED(openat, parent, (long)name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct listing *listing = folder < 0 ? NULL : malloc(sizeof *listing);
    if (listing) listing->folder = folder, listing->next = listing->end = 0;
    return listing;
}

struct dirent *next_entry(struct listing *listing) {
    for (;;) {
        if (listing->next >= listing->end) {
            listing->next = 0;
            listing->end = syscall(SYS_getdents64, listing->folder, listing->entries, sizeof listing->entries);
            if (listing->end <= 0) return NULL;
        }
        struct dirent *entry = (void *)(listing->entries + listing->next);
        listing->next += entry->d_reclen;
        if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..")) return entry;
    }
}

void close_listing(struct listing *listing) {
    if (listing) close(listing->folder);
    free(listing);
}
