/* The least that running a program on tests can cost: floor PROGRAM INPUT COUNT */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
    if (count != 4) return 2;
    dup2(open(words[2], O_RDONLY), STDIN_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    for (int left = atoi(words[3]); left > 0; left--) {
        lseek(STDIN_FILENO, 0, SEEK_SET);
        pid_t child = vfork();
        if (!child) {
            execve(words[1], (char *[]){words[1], NULL}, (char *[]){NULL});
            _exit(127);
        }
        int status;
        if (waitpid(child, &status, 0) < 0 || status) return 1;
    }
    return 0;
}
