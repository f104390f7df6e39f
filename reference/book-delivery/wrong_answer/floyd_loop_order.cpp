// Wrong: has the stop-over in the innermost loop of Floyd-Warshall.
#include <cstdio>

const int NEVER = 1000000000;
int readers;
char week[1000][7];
int days_between[189][189];

// Numbers the meetings; 26 stands for '-'.
int meeting(int reader, int day) {
    return day * 27 + (week[reader][day] == '-' ? 26 : week[reader][day] - 'A');
}

void link_meetings() {
    for (auto &row : days_between)
        for (int &days : row) days = NEVER;
    for (int r = 0; r < readers; r++)
        for (int a = 0; a < 7; a++)
            for (int b = 0; b < 7; b++)
                if (week[r][a] != '-' && week[r][b] != '-')
                    days_between[meeting(r, a)][meeting(r, b)] = (b - a + 7) % 7;
    for (int from = 0; from < 189; from++)
        for (int to = 0; to < 189; to++)
            for (int via = 0; via < 189; via++) {
                int days = days_between[from][via] + days_between[via][to];
                if (days < days_between[from][to]) days_between[from][to] = days;
            }
}

int least_days(int sender, int receiver) {
    int best = NEVER;
    for (int a = 0; a < 7; a++)
        for (int b = 0; b < 7; b++) {
            int days = days_between[meeting(sender, a)][meeting(receiver, b)];
            if (days < best) best = days;
        }
    return best;
}

int main() {
    std::scanf("%d", &readers);
    for (int i = 0; i < readers * 7; i++) std::scanf(" %c", &week[i / 7][i % 7]);
    link_meetings();
    std::scanf("%*d");
    for (int sender, receiver; std::scanf("%d %d", &sender, &receiver) == 2;) {
        int days = least_days(sender, receiver);
        days == NEVER ? std::puts("impossible") : std::printf("%d\n", days);
    }
}
