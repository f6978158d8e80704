// The calls that languages.py describes, from C.
#include <inttypes.h>
#include <time.h>

#include "../c/tests/check.h"

enum { MOST_TICKS = 1000, FEW = 32, BEAMS = 1080 };
static long long samples[MOST_TICKS];
static size_t ticks;

static long long now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

#define TIME(calls)                               \
    for (size_t tick = 0; tick < ticks; tick++) { \
        long long start = now();                  \
        calls;                                    \
        samples[tick] = now() - start;            \
    }

static void report(const char *name, uint64_t digest) {
    printf("%s %016" PRIx64 " [", name, digest);
    for (size_t tick = 0; tick < ticks; tick++) printf("%lld%s", samples[tick], tick + 1 < ticks ? "," : "]\n");
}

int main(int count, char **arguments) {
    EXPECT(count == 4);
    size_t cars = strtoul(arguments[3], NULL, 10);
    double *all = malloc(MOST_TICKS * cars * 3 * sizeof *all), *s = malloc(cars * sizeof *s), *bodies = malloc(cars * 3 * sizeof *bodies);
    float *v = malloc(cars * sizeof *v);
    uint32_t *places = malloc(cars * sizeof *places);
    FILE *file = fopen(arguments[2], "rb");
    EXPECT(file && (ticks = fread(all, cars * 3 * sizeof *all, MOST_TICKS, file)) > 0);
    TrackspaceTrack *track;
    TrackspaceTracker *tracker;
    TrackspaceRace *race;
    TrackspaceVectors positions;
    uint64_t digest;
    OK(trackspace_track_load(arguments[1], NULL, &track));
    OK(trackspace_tracker_new(track, cars, NULL, &tracker));
    OK(trackspace_race_new(tracker, NULL, &race));

    TrackspaceColumns columns = {.s = s, .v = v};
    TIME(positions = doubles(all + 3 * cars * tick, cars); OK(trackspace_tracker_update(tracker, &positions, 0.0625));
         OK(trackspace_tracker_columns(tracker, &columns, cars)));
    OK(trackspace_tracker_digest(tracker, &digest));
    report("track", digest);
    TIME(positions = doubles(all + 3 * cars * tick, cars); OK(trackspace_race_update(race, &positions, 0.0625));
         OK(trackspace_race_places(race, places, NULL, cars)));
    OK(trackspace_race_digest(race, &digest));
    report("race", digest);

    TrackspaceCourse *course;
    TrackspaceSimulation *simulation, *few;
    TrackspaceBodyColumns state = {.positions = bodies};
    OK(trackspace_course_new(track, NULL, &course));
    OK(trackspace_simulation_new(course, cars / 2, NULL, &simulation));
    TIME(OK(trackspace_simulation_step(simulation)); OK(trackspace_simulation_bodies(simulation, &state, cars)));
    OK(trackspace_simulation_digest(simulation, &digest));
    report("bots", digest);

    static float noses[FEW * 3], ranges[FEW * BEAMS];
    TrackspaceScanner *scanner;
    state.headings = noses;
    OK(trackspace_simulation_new(course, FEW, NULL, &few));
    OK(trackspace_simulation_bodies(few, &state, FEW));
    OK(trackspace_scanner_new(NULL, &scanner));
    TrackspaceCars scanning = {trackspace_race_tracker(trackspace_simulation_race(few)), NULL};
    TrackspaceVectors headings = {noses, FEW, 0, 3, TRACKSPACE_PRECISION_FLOAT};
    positions = doubles(bodies, FEW);
    TIME(OK(trackspace_scanner_scan(scanner, &scanning, &positions, &headings, NULL, ranges, FEW * BEAMS)));
    digest = 0;
    for (size_t beam = 0; beam < FEW * BEAMS; beam++) digest += (union { float number; uint32_t bits; }){ranges[beam]}.bits;
    report("scan", digest);
    return 0;
}
