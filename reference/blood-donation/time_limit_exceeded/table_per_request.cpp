// Too slow: works out the whole table of answers again for every request, O(N^3) each time.
#include <cstdio>
#include <vector>

using Table = std::vector<std::vector<int>>;

Table with_one_stop(const Table &chart) {
    Table best = chart;
    for (size_t u = 0; u < chart.size(); u++)
        for (size_t v = 0; v < chart.size(); v++)
            for (size_t stop = 0; stop < chart.size(); stop++)
                if (chart[u][stop] + chart[stop][v] < best[u][v])
                    best[u][v] = chart[u][stop] + chart[stop][v];
    return best;
}

int main() {
    int n, q, u, v;
    std::scanf("%d", &n);
    Table chart(n, std::vector<int>(n));
    for (auto &row : chart)
        for (int &time : row) std::scanf("%d", &time);
    std::scanf("%d", &q);
    while (std::scanf("%d %d", &u, &v) == 2) std::printf("%d\n", with_one_stop(chart)[u][v]);
}
