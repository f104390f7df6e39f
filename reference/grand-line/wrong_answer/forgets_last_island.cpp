// Wrong: keeps one best route for each set of islands, though where it ends matters too.
#include <cstdio>

int sail[16][16], best[1 << 15], ends_at[1 << 15];

int main() {
    int n;
    std::scanf("%d", &n);
    for (int i = 0; i < n * n; i++) std::scanf("%d", &sail[i / n][i % n]);
    int all = (1 << (n - 1)) - 1;
    for (int seen = 1; seen < all; seen += 2)
        for (int next = 1; next < n - 1; next++) {
            int more = seen | 1 << next, time = best[seen] + sail[ends_at[seen]][next];
            if (more != seen && (best[more] == 0 || time < best[more])) {
                best[more] = time;
                ends_at[more] = next;
            }
        }
    std::printf("%d\n", best[all] + sail[ends_at[all]][n - 1]);
}
