// Wrong: a reader who can be reached sooner is given the better time, but not searched again.
#include <algorithm>
#include <cstdio>
#include <vector>

const int NEVER = 1000000000;
int readers;
char week[1000][7];
std::vector<int> members[7][26];

int least_days(int sender, int receiver, int start) {
    std::vector<int> arrival(readers, NEVER), queue = {sender};
    std::vector<int> held(7 * 26, NEVER);  // when the book was first at each meeting
    arrival[sender] = 0;
    for (size_t next = 0; next < queue.size(); next++) {
        int here = queue[next];
        for (int days = arrival[here]; days < arrival[here] + 7; days++) {
            int day = (start + days) % 7, activity = week[here][day] - 'A';
            if (activity < 0 || held[day * 26 + activity] <= days) continue;
            held[day * 26 + activity] = days;
            for (int other : members[day][activity]) {
                if (arrival[other] == NEVER) queue.push_back(other);
                arrival[other] = std::min(arrival[other], days);
            }
        }
    }
    return arrival[receiver];
}

int main() {
    std::scanf("%d", &readers);
    for (int r = 0; r < readers; r++)
        for (int day = 0; day < 7; day++) {
            std::scanf(" %c", &week[r][day]);
            if (week[r][day] != '-') members[day][week[r][day] - 'A'].push_back(r);
        }
    std::scanf("%*d");
    for (int sender, receiver; std::scanf("%d %d", &sender, &receiver) == 2;) {
        int best = NEVER;
        for (int start = 0; start < 7; start++)
            best = std::min(best, least_days(sender, receiver, start));
        best == NEVER ? std::puts("impossible") : std::printf("%d\n", best);
    }
}
