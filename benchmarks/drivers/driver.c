// Runs the C export for runtimes.py.
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int allocations;
#define realloc(memory, bytes) (allocations++, realloc(memory, bytes))
#include "crowd.h"

enum { MOST = 20000 };
static CrowdAgent known[MOST], agents[MOST];
static double v[2 + 16 * MOST];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// The agents are copied at every step anyway.
static void reload(Crowd *crowd) {
    Crowd fresh = {0};
    crowd_set_walls(&fresh, (CrowdWall *)crowd->walls.segments, crowd->walls.count);
    crowd_restore(&fresh, crowd_save(crowd));
    crowd_free(crowd);
    *crowd = fresh;
}

int main(void) {
    Crowd crowd = {0};
    char *line = NULL;
    int ids = 0;
    for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
        int numbers = 0;
        for (char *at = line; *at != '\n';) v[numbers++] = strtod(at, &at);
        if (v[0] == 0) crowd_free(&crowd), ids = 0;
        if (v[0] == 1) crowd_set_walls(&crowd, (CrowdWall *)&v[1], numbers / 4);
        if (v[0] == 3) reload(&crowd);
        if (v[0] == 4) {
            static char tiles[MOST];
            for (int k = 3; k < numbers; k++) tiles[k - 3] = (char)v[k];
            crowd_set_tiles(&crowd, tiles, (int)v[1], (numbers - 3) / (int)v[1], v[2], 0, 0);
        }
        if (v[0] == 5) {
            CrowdPath path = crowd_find_path(&crowd, crowd_vec(v[1], v[2]), crowd_vec(v[3], v[4]), v[5]);
            printf("%.17g %d %d", path.length, path.reaches, path.count);
            for (int k = 0; k < path.count; k++) printf(" %.17g %.17g", path.points[k].x, path.points[k].y);
            printf("\n"), fflush(stdout);
        }
        if (v[0] != 2) continue;
        int count = numbers / 16;
        for (int k = 0; k < count; k++) {
            const double *row = &v[2 + 16 * k];
            while (ids <= row[0]) known[ids++] = crowd_agent(0, 0, 1, 1);
            CrowdAgent *a = &agents[k];
            *a = known[(int)row[0]];
            a->x = row[1], a->y = row[2], a->vx = row[3], a->vy = row[4], a->radius = row[5], a->max_speed = row[6];
            a->wish_x = row[7], a->wish_y = row[8], a->has_goal = false, a->yields = row[12] == 1;
            if (row[9] == 1) crowd_set_goal(a, row[10], row[11]);
            a->priority = row[13], a->heading = row[15], a->has_target = false;
            if (row[14] >= 0) crowd_set_target(a, (int)row[14]);
        }
        double began = now();
        allocations = 0;
        if (!crowd_step(&crowd, agents, count, v[1])) return 1;
        printf("%g %d", now() - began, allocations);
        for (int k = 0; k < count; k++) {
            known[(int)v[2 + 16 * k]] = agents[k];
            printf(" %.17g %.17g %.17g %.17g", agents[k].x, agents[k].y, agents[k].vx, agents[k].vy);
            printf(" %.17g %d", agents[k].heading, (int)agents[k].status);
        }
        printf("\n"), fflush(stdout);
    }
    crowd_free(&crowd), free(line);
    return 0;
}
