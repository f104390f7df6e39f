// Wrong: plays 365 days and then calls the delivery impossible.
#include <cstdio>

// together[day][activity][other day]: the activities that someone at that meeting has then.
int together[7][26][7];
char week[1000][7];

int bit(int reader, int day) { return week[reader][day] == '-' ? 0 : 1 << (week[reader][day] - 'A'); }

int play(int sender, int receiver, int start) {
    int reached[7] = {};
    reached[start] = bit(sender, start);
    for (int days = 0; days < 365; days++) {
        int day = (start + days) % 7;
        if (reached[day] & bit(receiver, day)) return days;
        for (int activity = 0; activity < 26; activity++)
            if (reached[day] >> activity & 1)
                for (int other = 0; other < 7; other++)
                    reached[other] |= together[day][activity][other];
    }
    return 365;
}

int main() {
    int readers, sender, receiver;
    std::scanf("%d", &readers);
    for (int r = 0; r < readers; r++) {
        for (char &activity : week[r]) std::scanf(" %c", &activity);
        for (int day = 0; day < 7; day++)
            for (int other = 0; other < 7 && bit(r, day); other++)
                together[day][week[r][day] - 'A'][other] |= bit(r, other);
    }
    std::scanf("%*d");
    while (std::scanf("%d %d", &sender, &receiver) == 2) {
        int best = 365;
        for (int start = 0; start < 7; start++) {
            int days = play(sender, receiver, start);
            if (days < best) best = days;
        }
        best == 365 ? std::puts("impossible") : std::printf("%d\n", best);
    }
}
