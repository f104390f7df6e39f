// Wrong: never goes directly when there is a third city to stop in.
#include <cstdio>

int n, chart[100][100];

int least_time(int u, int v) {
    int best = -1;
    for (int k = 0; k < n; k++) {
        if (k == u || k == v) continue;
        if (best < 0 || chart[u][k] + chart[k][v] < best) best = chart[u][k] + chart[k][v];
    }
    return best < 0 ? chart[u][v] : best;
}

int main() {
    std::scanf("%d", &n);
    for (int i = 0; i < n * n; i++) std::scanf("%d", &chart[i / n][i % n]);
    std::scanf("%*d");
    for (int u, v; std::scanf("%d %d", &u, &v) == 2;) std::printf("%d\n", least_time(u, v));
}
