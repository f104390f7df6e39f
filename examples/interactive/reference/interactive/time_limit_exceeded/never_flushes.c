#include <stdio.h>

int main(void) {
    char reply[16];
    printf("drop 500\n");
    return scanf("%15s", reply) != 1;
}
