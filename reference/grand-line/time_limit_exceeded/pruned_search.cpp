// Too slow, though instant on random times: depth-first search, nearest island first, that drops a
// route once it cannot beat the best one even if every island left is entered at its cheapest.
#include <algorithm>
#include <cstdio>

int n, sail[16][16], nearest[16][16], cheapest_entry[16], best = 1000000000;

void search(int here, int seen, int elapsed, int still_to_pay) {
    if (elapsed + still_to_pay >= best) return;
    if (seen == (1 << (n - 1)) - 1) {
        best = std::min(best, elapsed + sail[here][n - 1]);
        return;
    }
    for (int rank = 0; rank < n - 1; rank++) {
        int next = nearest[here][rank];
        if (seen >> next & 1) continue;
        search(next, seen | 1 << next, elapsed + sail[here][next],
               still_to_pay - cheapest_entry[next]);
    }
}

int main() {
    std::scanf("%d", &n);
    for (int i = 0; i < n * n; i++) std::scanf("%d", &sail[i / n][i % n]);
    int still_to_pay = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n - 1; j++) nearest[i][j] = j;
        std::sort(nearest[i], nearest[i] + n - 1,
                  [i](int a, int b) { return sail[i][a] < sail[i][b]; });
        if (i == 0) continue;
        cheapest_entry[i] = best;
        for (int j = 0; j < n - 1; j++)
            if (j != i) cheapest_entry[i] = std::min(cheapest_entry[i], sail[j][i]);
        still_to_pay += cheapest_entry[i];
    }
    search(0, 1, 0, still_to_pay);
    std::printf("%d\n", best);
}
