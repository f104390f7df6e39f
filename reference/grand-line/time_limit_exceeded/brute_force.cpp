// Too slow: tries all (n - 2)! orders of the islands between the first and the last.
#include <algorithm>
#include <cstdio>

int main() {
    int n, sail[16][16], order[16];
    std::scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        order[i] = i;
        for (int j = 0; j < n; j++) std::scanf("%d", &sail[i][j]);
    }
    int best = -1;
    do {
        int total = 0;
        for (int i = 1; i < n; i++) total += sail[order[i - 1]][order[i]];
        if (best < 0 || total < best) best = total;
    } while (std::next_permutation(order + 1, order + n - 1));
    std::printf("%d\n", best);
}
