// For each request, try every city as the stop-over: O(N) a request.
#include <algorithm>
#include <cstdio>

int chart[100][100];

int main() {
    int n, q;
    std::scanf("%d", &n);
    for (int u = 0; u < n; u++)
        for (int v = 0; v < n; v++) std::scanf("%d", &chart[u][v]);
    std::scanf("%d", &q);
    for (int request = 0; request < q; request++) {
        int u, v;
        std::scanf("%d %d", &u, &v);
        int best = chart[u][v];
        for (int stop = 0; stop < n; stop++)
            best = std::min(best, chart[u][stop] + chart[stop][v]);
        std::printf("%d\n", best);
    }
}
