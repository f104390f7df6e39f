// testlib's convention: `checker INPUT OUTPUT ANSWER` says why on stderr, and exits 0 (right),
// 1 (wrong), 2 (unreadable) or 3 (the jury's answer is wrong).
#include <cstdio>
#include <vector>

enum Status { OK, WRONG, UNREADABLE, FAIL };

static Status judge(const char *path, const std::vector<int> &numbers, int sum) {
    FILE *file = fopen(path, "r");
    int count = numbers.size(), i, j;
    char extra;
    if (!file || fscanf(file, "%9d %9d %c", &i, &j, &extra) != 2) {
        fputs("expected two positions\n", stderr);
        return UNREADABLE;
    }
    if (i == j || i < 1 || j < 1 || i > count || j > count) {
        fprintf(stderr, "%d and %d are not two different positions\n", i, j);
        return WRONG;
    }
    if (numbers[i - 1] + numbers[j - 1] != sum) {
        fprintf(stderr, "the sum is %d, not %d\n", numbers[i - 1] + numbers[j - 1], sum);
        return WRONG;
    }
    return OK;
}

int main(int argc, char **argv) {
    FILE *input = argc > 3 ? fopen(argv[1], "r") : nullptr;
    int count, sum;
    if (!input || fscanf(input, "%d %d", &count, &sum) != 2) return FAIL;
    std::vector<int> numbers(count);
    for (int &number : numbers)
        if (fscanf(input, "%d", &number) != 1) return FAIL;
    return judge(argv[3], numbers, sum) != OK ? FAIL : judge(argv[2], numbers, sum);
}
