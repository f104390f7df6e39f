// Wrong: a meeting has room for the 999 others whom a reader can meet, but must hold all 1000.
#include <algorithm>
#include <cstdio>

const int NEVER = 1000000000, MEETINGS = 7 * 26, ROOM = 999;
int readers, members[MEETINGS][ROOM], size[MEETINGS], days[MEETINGS][MEETINGS];

bool attends(int reader, int meeting) {
    return std::binary_search(members[meeting], members[meeting] + size[meeting], reader);
}

int main() {
    for (auto& from : days) std::fill(from, from + MEETINGS, NEVER);
    std::scanf("%d", &readers);
    for (int reader = 0; reader < readers; reader++) {
        int own[7], count = 0;
        for (int day = 0; day < 7; day++) {
            char activity;
            std::scanf(" %c", &activity);
            if (activity == '-') continue;
            int meeting = own[count++] = day * 26 + activity - 'A';
            if (size[meeting] < ROOM) members[meeting][size[meeting]++] = reader;
        }
        for (int i = 0; i < count; i++)
            for (int j = 0; j < count; j++)
                days[own[i]][own[j]] = (own[j] / 26 - own[i] / 26 + 7) % 7;
    }
    for (int via = 0; via < MEETINGS; via++)
        for (auto& from : days)
            for (int to = 0; to < MEETINGS; to++)
                from[to] = std::min(from[to], from[via] + days[via][to]);
    std::scanf("%*d");
    for (int sender, receiver; std::scanf("%d %d", &sender, &receiver) == 2;) {
        int best = NEVER;
        for (int first = 0; first < MEETINGS; first++)
            if (attends(sender, first))
                for (int last = 0; last < MEETINGS; last++)
                    if (attends(receiver, last)) best = std::min(best, days[first][last]);
        best == NEVER ? std::puts("impossible") : std::printf("%d\n", best);
    }
}
