// Two laps for four cars in a y-up, left-handed f32 world, with a look at the road ahead and a rollback.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "trackspace.h"

enum { CARS = 4, MOST_EVENTS = 64 };
static const double TICK = 1.0 / 60.0;

// The game's own structure, from which the library reads in place.
typedef struct {
    int fuel;
    float position[3];
    float heading[3];
} Car;

static void check(TrackspaceResult result) {
    if (result != TRACKSPACE_RESULT_OK) {
        fprintf(stderr, "error: %s\n", trackspace_last_error());
        exit(EXIT_FAILURE);
    }
}

static TrackspaceVectors field_of_cars(const float *first) {
    return (TrackspaceVectors){first, CARS, sizeof(Car), 3, TRACKSPACE_PRECISION_FLOAT};
}

// Stands for the physics. The last on the grid is the fastest.
static void move_cars(const TrackspaceTrack *track, int tick, Car *cars) {
    for (int row = 0; row < CARS; row++) {
        double s = (47.0 + row) * tick * TICK - 8.0 * (row + 1), position[3];
        TrackspaceSection section;
        check(trackspace_track_place(track, 0, s, 0.5 * row - 0.75, 0.3, position));
        check(trackspace_track_section(track, 0, s, &section));
        for (int axis = 0; axis < 3; axis++) {
            cars[row].position[axis] = (float)position[axis];
            cars[row].heading[axis] = (float)section.forward[axis];
        }
    }
}

static void run(const TrackspaceTrack *track, TrackspaceRace *race, Car *cars, int from_tick, int to_tick) {
    TrackspaceVectors positions = field_of_cars(cars[0].position);
    for (int tick = from_tick; tick < to_tick; tick++) {
        move_cars(track, tick + 1, cars);
        check(trackspace_race_update(race, &positions, TICK));

        TrackspaceEvent events[MOST_EVENTS];
        size_t count;
        check(trackspace_race_events(race, events, MOST_EVENTS, &count));
        for (const TrackspaceEvent *event = events; event < events + count; event++) {
            if (event->kind == TRACKSPACE_EVENT_KIND_LAP) {
                printf("car %" PRIu64 ": lap %" PRIu64 " in %.3f s\n", event->key, event->number, event->value);
            }
        }
    }
}

static void report(const TrackspaceRace *race, const Car *cars) {
    const TrackspaceTracker *tracker = trackspace_race_tracker(race);
    TrackspaceVectors headings = field_of_cars(cars[0].heading);
    TrackspaceFix fixes[CARS];
    TrackspaceLookAhead ahead[CARS];
    TrackspaceStanding standings[CARS];
    double metres_ahead = 50.0;
    size_t count;
    uint64_t digest;
    check(trackspace_tracker_fixes(tracker, fixes, CARS));
    check(trackspace_tracker_look_ahead(tracker, &headings, NULL, &metres_ahead, 1, ahead, CARS));
    check(trackspace_race_standings(race, 0, standings, CARS, &count));
    check(trackspace_race_digest(race, &digest));
    for (size_t place = 0; place < count; place++) {
        size_t row = standings[place].row;
        printf("%zu. car %" PRIu64 " at s = %.1f m, where the road goes %.1f m left\n", place + 1,
               standings[place].key, fixes[row].s, ahead[row].centre[1]);
    }
    printf("digest %016" PRIx64 "\n", digest);
}

int main(void) {
    if (trackspace_abi_version() != TRACKSPACE_ABI_VERSION) {
        fputs("error: the library does not match the header\n", stderr);
        return EXIT_FAILURE;
    }
    TrackspaceTrack *track;
    TrackspaceTracker *tracker;
    TrackspaceRace *race;
    TrackspaceSnapshot *snapshot;
    TrackspaceRaceRules rules = trackspace_race_rules();
    rules.laps = 2;
    check(trackspace_track_generate("figure8", 0.0, 0, TRACKSPACE_AXES_Y_UP_LEFT, &track));
    check(trackspace_tracker_new(track, CARS, NULL, &tracker));
    check(trackspace_race_new(tracker, &rules, &race));
    trackspace_tracker_free(tracker);

    Car cars[CARS];
    run(track, race, cars, 0, 3000);
    check(trackspace_snapshot_new(race, &snapshot));
    run(track, race, cars, 3000, 4200);
    report(race, cars);

    puts("again, from the snapshot");
    check(trackspace_race_restore(race, snapshot));
    run(track, race, cars, 3000, 4200);
    report(race, cars);

    trackspace_snapshot_free(snapshot);
    trackspace_race_free(race);
    trackspace_track_free(track);
    return EXIT_SUCCESS;
}
