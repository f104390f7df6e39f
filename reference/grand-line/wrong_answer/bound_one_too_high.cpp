// Wrong: the lower bound counts one crossing too many, and so cuts off a route that wins by 1.
#include <algorithm>
#include <cstdio>

int n, sail[16][16], quickest[1 << 15][16], best = 1000000000;

void search(int here, int seen, int visited, int elapsed) {
    if (visited == n - 1) {
        best = std::min(best, elapsed + sail[here][n - 1]);
        return;
    }
    int crossings_left = n - visited + 1;
    if (elapsed + crossings_left >= best) return;
    if (quickest[seen][here] && quickest[seen][here] <= elapsed) return;
    quickest[seen][here] = elapsed;
    for (int next = 1; next < n - 1; next++)
        if (!(seen >> next & 1))
            search(next, seen | 1 << next, visited + 1, elapsed + sail[here][next]);
}

int main() {
    std::scanf("%d", &n);
    for (int i = 0; i < n * n; i++) std::scanf("%d", &sail[i / n][i % n]);
    search(0, 1, 1, 0);
    std::printf("%d\n", best);
}
