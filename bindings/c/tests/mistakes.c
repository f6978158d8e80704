// Every mistake gets its code and a message, and changes nothing.
#include "check.h"

#define NULLS(call, name) FAILS(call, NULL_POINTER, name " is NULL")

static void bad_tracks(void) {
    TrackspaceTrack *track = (TrackspaceTrack *)&track;
    FAILS(trackspace_track_load("no-such-track.csv", NULL, &track), BAD_TRACK, "no-such-track.csv");
    EXPECT(track == NULL);
    FAILS(trackspace_track_load("\xff", NULL, &track), BAD_ARGUMENT, "UTF-8");
    FAILS(trackspace_track_generate("square", 0, 0, 0, &track), BAD_ARGUMENT, "figure8");
    FAILS(trackspace_track_generate("oval", 0, 0, 5, &track), BAD_ARGUMENT, "axes must be from 0 to 4");
    FAILS(trackspace_track_from_bytes((const uint8_t *)"x,y,width\n0,0,9\n1,a,9\n", 22, NULL, &track), BAD_TRACK, "line 3");
    NULLS(trackspace_track_load(NULL, NULL, &track), "path");
    NULLS(trackspace_track_generate("oval", 0, 0, 0, NULL), "track");
    NULLS(trackspace_track_from_bytes(NULL, 4, NULL, &track), "bytes");
    NULLS(trackspace_track_from_gates(NULL, 4, NULL, &track), "gates");
    NULLS(trackspace_track_from_centreline(NULL, 4, NULL, &track), "points");
    EXPECT(trackspace_track_from_gates(NULL, 0, NULL, &track) == TRACKSPACE_RESULT_BAD_TRACK);
}

static void bad_vectors(TrackspaceTracker *tracker) {
    double points[7] = {10, 0, 0, 20, 0, 0};
    uint64_t before, after;
    OK(trackspace_tracker_digest(tracker, &before));
#define UPDATE(...) trackspace_tracker_update(tracker, &(TrackspaceVectors){__VA_ARGS__}, 0.1)
    FAILS(UPDATE(points, 1, 0, 3, 0), WRONG_LENGTH, "expected 2 positions, but got 1");
    FAILS(UPDATE(points, (size_t)-1, 0, 3, 0), WRONG_LENGTH, "longer than any memory");
    FAILS(UPDATE(points, 2, 0, 0, 0), BAD_ARGUMENT, "2 or 3 dimensions");
    FAILS(UPDATE(points, 2, 3, 3, 0), BAD_ARGUMENT, "stride of positions must be a multiple of 8 from 24 up");
    FAILS(UPDATE(points, 2, 28, 3, 0), BAD_ARGUMENT, "stride");
    FAILS(UPDATE(points, 2, 0, 3, 2), BAD_ARGUMENT, "precision");
    FAILS(UPDATE((char *)points + 1, 2, 0, 3, 0), BAD_ARGUMENT, "not aligned");
    NULLS(UPDATE(NULL, 2, 0, 3, 0), "positions");
    NULLS(trackspace_tracker_update(tracker, NULL, 0.1), "positions");
    TrackspaceVectors good = doubles(points, 2);
    TrackspaceLookAhead ahead[3];
    FAILS(trackspace_tracker_update(tracker, &good, -1), BAD_ARGUMENT, "time step");
    FAILS(trackspace_tracker_look_ahead(tracker, &good, NULL, points, 2, ahead, 3), WRONG_LENGTH, "4 are needed");
    NULLS(trackspace_tracker_look_ahead(tracker, &good, NULL, NULL, 1, ahead, 3), "distances");
    TrackspaceCar car = trackspace_car(9);
    NULLS(trackspace_tracker_add(tracker, &car, NULL), "row");
    OK(trackspace_tracker_digest(tracker, &after));
    EXPECT(before == after);
}

static void null_handles(void) {
    size_t count;
    uint64_t digest;
    double numbers[3];
    NULLS(trackspace_track_info(NULL, &(TrackspaceTrackInfo){0}), "track");
    NULLS(trackspace_track_warning(NULL, 0, NULL, 0, &count), "track");
    NULLS(trackspace_track_place(NULL, 0, 0, 0, 0, numbers), "track");
    NULLS(trackspace_tracker_update(NULL, NULL, 0), "tracker");
    NULLS(trackspace_tracker_fixes(NULL, NULL, 0), "tracker");
    NULLS(trackspace_tracker_columns(NULL, NULL, 0), "tracker");
    NULLS(trackspace_tracker_reset(NULL, 0, NULL), "tracker");
    NULLS(trackspace_tracker_digest(trackspace_race_tracker(NULL), &digest), "tracker");
    NULLS(trackspace_race_update(NULL, NULL, 0), "race");
    NULLS(trackspace_race_events(NULL, NULL, 0, &count), "race");
    NULLS(trackspace_race_standings(NULL, 0, NULL, 0, &count), "race");
    NULLS(trackspace_race_restore(NULL, NULL), "race");
    NULLS(trackspace_race_to_bytes(NULL, NULL, 0, &count), "race");
    trackspace_track_free(NULL), trackspace_tracker_free(NULL), trackspace_race_free(NULL), trackspace_snapshot_free(NULL);
}

int main(void) {
    EXPECT(strcmp(trackspace_last_error(), "") == 0);
    bad_tracks();
    null_handles();

    TrackspaceTrack *track = straight();
    TrackspaceTracker *tracker;
    TrackspaceRace *race;
    TrackspaceFix fix;
    FAILS(trackspace_track_section(track, 1, 0, &(TrackspaceSection){0}), BAD_ARGUMENT, "no route 1");
    FAILS(trackspace_tracker_new(track, (size_t)-1, NULL, &tracker), BAD_ARGUMENT, "at most");
    FAILS(trackspace_tracker_new(track, 2, &(TrackspaceTrackerOptions){0}, &tracker), BAD_ARGUMENT, "thread count");
    OK(trackspace_tracker_new(track, 2, NULL, &tracker));
    bad_vectors(tracker);
    FAILS(trackspace_tracker_fixes(tracker, &fix, 1), WRONG_LENGTH, "fixes has room for 1, but 2 are needed");
    FAILS(trackspace_tracker_columns(tracker, &(TrackspaceColumns){.s = &fix.s}, 1), WRONG_LENGTH, "room for 1");
    NULLS(trackspace_tracker_fixes(tracker, NULL, 2), "fixes");
    FAILS(trackspace_tracker_remove(tracker, 2), BAD_ARGUMENT, "no car in row 2");

    TrackspaceRaceRules rules = trackspace_race_rules();
    rules.sector_count = 1;
    NULLS(trackspace_race_new(tracker, &rules, &race), "sectors");
    OK(trackspace_race_new(tracker, NULL, &race));
    FAILS(trackspace_race_traffic(race, 0, &(TrackspaceTraffic){0}), BAD_ARGUMENT, "no traffic");
    NULLS(trackspace_race_events(race, NULL, 0, NULL), "count");
    NULLS(trackspace_race_restore(race, NULL), "snapshot");
    trackspace_race_free(race);
    trackspace_tracker_free(tracker);
    trackspace_track_free(track);
}
