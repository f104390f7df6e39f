// A meeting is a day and an activity, so there are only 182. A reader who attends two of them
// carries the book from one to the other; Dijkstra's algorithm finds the quickest series.
#include <algorithm>
#include <cstdio>

const int DAYS = 7, ACTIVITIES = 26, MEETINGS = DAYS * ACTIVITIES;
const int NEVER = 1000000000;

bool attends[1000][MEETINGS], linked[MEETINGS][MEETINGS];

int least_days(int sender, int receiver) {
    int arrival[MEETINGS];
    bool settled[MEETINGS] = {};
    for (int m = 0; m < MEETINGS; m++) arrival[m] = attends[sender][m] ? 0 : NEVER;
    while (true) {
        int here = 0, earliest = NEVER;
        for (int m = 0; m < MEETINGS; m++)
            if (!settled[m] && arrival[m] < earliest) here = m, earliest = arrival[m];
        if (earliest == NEVER || attends[receiver][here]) return earliest;
        settled[here] = true;
        for (int m = 0; m < MEETINGS; m++) {
            int wait = (m / ACTIVITIES - here / ACTIVITIES + DAYS) % DAYS;
            if (linked[here][m]) arrival[m] = std::min(arrival[m], earliest + wait);
        }
    }
}

int main() {
    int readers, questions;
    std::scanf("%d", &readers);
    for (int reader = 0; reader < readers; reader++) {
        int own[DAYS], count = 0;
        for (int day = 0; day < DAYS; day++) {
            char activity;
            std::scanf(" %c", &activity);
            if (activity != '-') own[count++] = day * ACTIVITIES + (activity - 'A');
        }
        for (int i = 0; i < count; i++) {
            attends[reader][own[i]] = true;
            for (int j = 0; j < count; j++) linked[own[i]][own[j]] = true;
        }
    }
    std::scanf("%d", &questions);
    for (int question = 0; question < questions; question++) {
        int sender, receiver;
        std::scanf("%d %d", &sender, &receiver);
        int days = least_days(sender, receiver);
        if (days == NEVER)
            std::puts("impossible");
        else
            std::printf("%d\n", days);
    }
}
