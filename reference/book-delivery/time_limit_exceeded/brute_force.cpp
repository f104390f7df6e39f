// Too slow: for each starting day, plays the days one by one and looks at every pair of readers.
#include <cstdio>
#include <vector>

int readers;
char week[1000][7];

// Days from `start` until the receiver can have the book, or -1.
int play(int sender, int receiver, int start) {
    std::vector<bool> has(readers);
    has[sender] = true;
    // After a whole week with no hand-over there will never be another.
    for (int days = 0, quiet = 0; quiet < 7; days++) {
        int day = (start + days) % 7;
        quiet++;
        for (int a = 0; a < readers; a++)
            for (int b = 0; b < readers; b++)
                if (has[a] && !has[b] && week[a][day] != '-' && week[a][day] == week[b][day]) {
                    has[b] = true;
                    quiet = 0;
                }
        if (has[receiver]) return days;
    }
    return -1;
}

int main() {
    std::scanf("%d", &readers);
    for (int i = 0; i < readers * 7; i++) std::scanf(" %c", &week[i / 7][i % 7]);
    std::scanf("%*d");
    for (int sender, receiver; std::scanf("%d %d", &sender, &receiver) == 2;) {
        int best = -1;
        for (int start = 0; start < 7; start++) {
            int days = play(sender, receiver, start);
            if (best < 0 || days < best) best = days;
        }
        best < 0 ? std::puts("impossible") : std::printf("%d\n", best);
    }
}
