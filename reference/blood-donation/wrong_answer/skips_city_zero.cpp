// Wrong: counts stop-overs from 1, though cities are numbered from 0.
#include <cstdio>

int n, chart[100][100];

int least_time(int u, int v) {
    int best = chart[u][v];
    for (int k = 1; k < n; k++) {
        int time = chart[u][k] + chart[k][v];
        if (time < best) best = time;
    }
    return best;
}

int main() {
    std::scanf("%d", &n);
    for (int i = 0; i < n * n; i++) std::scanf("%d", &chart[i / n][i % n]);
    std::scanf("%*d");
    for (int u, v; std::scanf("%d %d", &u, &v) == 2;) std::printf("%d\n", least_time(u, v));
}
