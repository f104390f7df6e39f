// Wrong: Floyd-Warshall allows any number of stop-overs.
#include <cstdio>

int main() {
    static int d[100][100];
    int n, q, u, v;
    std::scanf("%d", &n);
    for (int i = 0; i < n * n; i++) std::scanf("%d", &d[i / n][i % n]);
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                if (d[i][k] + d[k][j] < d[i][j]) d[i][j] = d[i][k] + d[k][j];
    std::scanf("%d", &q);
    while (q-- && std::scanf("%d %d", &u, &v) == 2) std::printf("%d\n", d[u][v]);
}
