// digest TRACK CARS SECONDS < LOG: the tracker's digest after a log of time,car,x,y,z with every car in each tick.
#include <inttypes.h>

#include "check.h"

int main(int count, char **arguments) {
    EXPECT(count == 4);
    size_t cars = strtoul(arguments[2], NULL, 10), row;
    double (*points)[3] = malloc(cars * sizeof *points), point[3];
    TrackspaceVectors positions = doubles(points[0], cars);
    TrackspaceTrack *track;
    TrackspaceTracker *tracker;
    uint64_t digest;
    OK(trackspace_track_load(arguments[1], NULL, &track));
    OK(trackspace_tracker_new(track, cars, NULL, &tracker));
    EXPECT(scanf("%*s") == 0);
    while (scanf("%*f,%zu,%lf,%lf,%lf", &row, &point[0], &point[1], &point[2]) == 4) {
        EXPECT(row < cars);
        memcpy(points[row], point, sizeof point);
        if (row == cars - 1) OK(trackspace_tracker_update(tracker, &positions, atof(arguments[3])));
    }
    OK(trackspace_tracker_digest(tracker, &digest));
    printf("%016" PRIx64 "\n", digest);
    trackspace_tracker_free(tracker);
    trackspace_track_free(track);
    free(points);
}
