// Wrong: takes 100000 for "infinity", and a route can take 149985.
#include <cstdio>

int n, sail[16][16];
int memo[1 << 16][16];

// The least time to finish from `here`, having visited the islands in `seen`.
int finish(int seen, int here) {
    if (seen == (1 << (n - 1)) - 1) return sail[here][n - 1];
    if (memo[seen][here]) return memo[seen][here];
    int best = 100000;
    for (int next = 1; next < n - 1; next++) {
        if (seen >> next & 1) continue;
        int time = sail[here][next] + finish(seen | 1 << next, next);
        if (time < best) best = time;
    }
    return memo[seen][here] = best;
}

int main() {
    std::scanf("%d", &n);
    for (int i = 0; i < n * n; i++) std::scanf("%d", &sail[i / n][i % n]);
    std::printf("%d\n", finish(1, 0));
}
