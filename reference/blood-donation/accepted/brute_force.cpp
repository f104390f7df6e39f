// Walks every route of at most two roads from every city, and notes the best arrival at each.
#include <cstdio>

int n, chart[100][100], best[100][100];
bool reached[100][100];

void walk(int origin, int city, int elapsed, int roads_left) {
    if (!reached[origin][city] || elapsed < best[origin][city]) {
        reached[origin][city] = true;
        best[origin][city] = elapsed;
    }
    if (roads_left == 0) return;
    for (int next = 0; next < n; next++)
        if (next != city) walk(origin, next, elapsed + chart[city][next], roads_left - 1);
}

int main() {
    std::scanf("%d", &n);
    for (int cell = 0; cell < n * n; cell++) std::scanf("%d", &chart[cell / n][cell % n]);
    for (int origin = 0; origin < n; origin++) walk(origin, origin, 0, 2);
    int q, u, v;
    for (std::scanf("%d", &q); q > 0; q--) {
        std::scanf("%d %d", &u, &v);
        std::printf("%d\n", best[u][v]);
    }
}
