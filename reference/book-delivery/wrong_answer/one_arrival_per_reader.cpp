// Wrong: searches from all starting days at once but keeps one arrival for each reader,
// though a later one on another weekday may make a better connection.
#include <cstdio>

const int NEVER = 1000000000;
int readers;
char week[1000][7];

int least_days(int sender, int receiver) {
    int arrival[1000], weekday[1000];
    int held_at[7][26] = {};  // 1 + the earliest time that the book was at a meeting
    bool settled[1000] = {};
    for (int r = 0; r < readers; r++) arrival[r] = r == sender ? 0 : NEVER;
    for (int here = sender; here != receiver && arrival[here] != NEVER;) {
        settled[here] = true;
        for (int day = 0; day < 7; day++) {
            if (week[here][day] == '-') continue;
            int days = here == sender ? 0 : arrival[here] + (day - weekday[here] + 7) % 7;
            int &held = held_at[day][week[here][day] - 'A'];
            if (held && held <= days + 1) continue;
            held = days + 1;
            for (int r = 0; r < readers; r++)
                if (days < arrival[r] && week[r][day] == week[here][day])
                    arrival[r] = days, weekday[r] = day;
        }
        here = receiver;
        for (int r = 0; r < readers; r++)
            if (!settled[r] && arrival[r] < arrival[here]) here = r;
    }
    return arrival[receiver];
}

int main() {
    std::scanf("%d", &readers);
    for (int i = 0; i < readers * 7; i++) std::scanf(" %c", &week[i / 7][i % 7]);
    std::scanf("%*d");
    for (int sender, receiver; std::scanf("%d %d", &sender, &receiver) == 2;) {
        int days = least_days(sender, receiver);
        days == NEVER ? std::puts("impossible") : std::printf("%d\n", days);
    }
}
