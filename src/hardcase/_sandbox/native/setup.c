/* What is fixed at start-up, and the way past the filter that every other file uses. */
#include "supervisor.h"

struct setup setup = {.listener = -1};
struct warm warm;
uint64_t pass;

long privileged(long number, const long arguments[5]) {
    const long *a = arguments;
    return syscall(number, a[0], a[1], a[2], a[3], a[4], pass);
}
