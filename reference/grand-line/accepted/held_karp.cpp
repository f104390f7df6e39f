// Dynamic programming over subsets (Held-Karp): O(2^n * n^2).
#include <algorithm>
#include <cstdio>

const int UNREACHED = 1000000000;

int sail[16][16];
// best[seen][last]: the least time to visit exactly the islands in `seen`, ending at `last`.
int best[1 << 16][16];

int main() {
    int n;
    std::scanf("%d", &n);
    for (int from = 0; from < n; from++)
        for (int to = 0; to < n; to++) std::scanf("%d", &sail[from][to]);

    int all = (1 << n) - 1;
    for (int seen = 1; seen <= all; seen += 2) std::fill_n(best[seen], n, UNREACHED);
    best[1][0] = 0;
    // Only odd sets hold the first island.
    for (int seen = 1; seen < all; seen += 2)
        for (int last = 0; last < n; last++) {
            if (best[seen][last] == UNREACHED) continue;
            for (int next = 0; next < n; next++) {
                if (seen >> next & 1) continue;
                int &entry = best[seen | 1 << next][next];
                entry = std::min(entry, best[seen][last] + sail[last][next]);
            }
        }
    std::printf("%d\n", best[all][n - 1]);
}
