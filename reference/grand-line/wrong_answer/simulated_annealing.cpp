// Wrong, though nearly always right on random times: anneals the order of the islands.
#include <algorithm>
#include <cmath>
#include <cstdio>

int n, sail[16][16];

unsigned random_below(unsigned bound) {
    static unsigned long long state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (state >> 33) % bound;
}

int length(const int *order) {
    int total = 0;
    for (int i = 1; i < n; i++) total += sail[order[i - 1]][order[i]];
    return total;
}

int main() {
    int order[16], trial[16];
    std::scanf("%d", &n);
    for (int i = 0; i < n * n; i++) std::scanf("%d", &sail[i / n][i % n]);
    for (int i = 0; i < n; i++) order[i] = i;
    int current = length(order), best = current;
    for (int restart = 0; restart < n; restart++)
        for (double heat = 5000; heat > 0.5; heat *= 0.999) {
            // Swap two neighbouring stretches of the route.
            int cut[3];
            for (int &place : cut) place = 1 + random_below(n - 1);
            std::sort(cut, cut + 3);
            std::copy_n(order, n, trial);
            std::rotate(trial + cut[0], trial + cut[1], trial + cut[2]);
            int time = length(trial);
            if (random_below(1000000) < 1e6 * std::exp((current - time) / heat)) {
                std::copy_n(trial, n, order);
                current = time;
                best = std::min(best, time);
            }
        }
    std::printf("%d\n", best);
}
