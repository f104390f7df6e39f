// Wrong: starts from 999 as "infinity", and a journey can take 1000.
#include <cstdio>

int n, chart[100][100];

int least_time(int u, int v) {
    int best = 999;
    for (int k = 0; k < n; k++)
        if (chart[u][k] + chart[k][v] < best) best = chart[u][k] + chart[k][v];
    return best;
}

int main() {
    std::scanf("%d", &n);
    for (int i = 0; i < n * n; i++) std::scanf("%d", &chart[i / n][i % n]);
    std::scanf("%*d");
    for (int u, v; std::scanf("%d %d", &u, &v) == 2;) std::printf("%d\n", least_time(u, v));
}
