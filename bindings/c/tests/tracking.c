// Tracks and trackers, against answers in closed form.
#include "check.h"

static void tracks_come_from_gates_and_bytes(void) {
    TrackspaceGate gates[] = {{{-5, 0, 0}, {5, 0, 0}, {0}}, {{-5, 0, 40}, {5, 0, 40}, {0}}};
    TrackspaceTrackOptions options = {.axes = TRACKSPACE_AXES_Y_UP_LEFT, .closure = TRACKSPACE_CLOSURE_OPEN};
    TrackspaceTrack *track;
    TrackspaceSection section;
    double position[3];
    OK(trackspace_track_from_gates(gates, 2, &options, &track));
    OK(trackspace_track_place(track, 0, 10, 1, 2, position));
    OK(trackspace_track_section(track, 0, 10, &section));
    NEAR(position[0], 5); NEAR(position[1], 2); NEAR(position[2], 10);
    NEAR(section.forward[2], 1); NEAR(section.left_edge[0], -5);
    trackspace_track_free(track);

    const char *csv = "x,y\n0,0\n10,0\n10,0\n20,0\n30,0\n";
    TrackspaceTrackInfo info;
    char text[200];
    size_t needed, count;
    options = (TrackspaceTrackOptions){.width = 8, .scale = 2};
    OK(trackspace_track_from_bytes((const uint8_t *)csv, strlen(csv), &options, &track));
    OK(trackspace_track_info(track, &info));
    EXPECT(info.length == 60 && info.segments == 3 && info.routes == 1 && info.warnings == 1 && !info.closed);
    OK(trackspace_track_warning(track, 0, NULL, 0, &needed));
    OK(trackspace_track_warning(track, 0, text, sizeof text, &count));
    EXPECT(count == needed && count == strlen(text) + 1 && strstr(text, "dropped"));
    trackspace_track_free(track);
    options.strict = true;
    EXPECT(trackspace_track_from_bytes((const uint8_t *)csv, strlen(csv), &options, &track) == TRACKSPACE_RESULT_BAD_TRACK);
}

static void fixes_and_look_ahead(void) {
    // On the heap, and ending with the last vector, so that valgrind sees a read past it.
    struct Body { float mass, position[3]; } *bodies = malloc(3 * sizeof *bodies);
    memcpy(bodies[0].position, (float[]){100, -3, 0.5f}, 12);
    memcpy(bodies[1].position, (float[]){200, 9, 0}, 12);
    memcpy(bodies[2].position, (float[]){NAN, 0, 0}, 12);
    TrackspaceVectors positions = {bodies->position, 3, sizeof *bodies, 3, TRACKSPACE_PRECISION_FLOAT};
    TrackspaceTrack *track = straight();
    TrackspaceTracker *tracker;
    TrackspaceFix fixes[3];
    OK(trackspace_tracker_new(track, 3, NULL, &tracker));
    trackspace_track_free(track);
    OK(trackspace_tracker_update(tracker, &positions, 0.1));
    OK(trackspace_tracker_fixes(tracker, fixes, 3));
    NEAR(fixes[0].s, 100); NEAR(fixes[0].u, 0.1); NEAR(fixes[0].remaining, 900); NEAR(fixes[0].v, 0.4);
    NEAR(fixes[0].offset, 3); NEAR(fixes[0].height, 0.5); NEAR(fixes[0].left, 7); NEAR(fixes[0].right, 3);
    EXPECT(fixes[0].status == TRACKSPACE_STATUS_ON && fixes[1].status == TRACKSPACE_STATUS_OFF);
    EXPECT(fixes[2].status == TRACKSPACE_STATUS_INVALID);

    double headings[3][3] = {{0, 1, 0}, {1, 0, 0}, {1, 0, 0}}, distances[] = {10, 30};
    TrackspaceVectors facing = doubles(headings[0], 3);
    TrackspaceLookAhead ahead[6];
    OK(trackspace_tracker_look_ahead(tracker, &facing, NULL, distances, 2, ahead, 6));
    NEAR(ahead[1].centre[0], 3); NEAR(ahead[1].centre[1], -30); NEAR(ahead[1].centre[2], -0.5);
    NEAR(ahead[2].left_edge[0], 10); NEAR(ahead[2].left_edge[1], -5); NEAR(ahead[2].right_edge[1], -15);

    double progress[3];
    float step[3], height[3];
    uint8_t status[3];
    bool relocated[3];
    TrackspaceColumns columns = {.progress = progress, .step = step, .height = height, .status = status, .relocated = relocated};
    bodies[0].position[0] = 102, bodies[1].position[0] = 800;
    positions.dimensions = 2;
    OK(trackspace_tracker_update(tracker, &positions, 0.1));
    OK(trackspace_tracker_columns(tracker, &columns, 3));
    NEAR(progress[0], 102); NEAR(step[0], 2); NEAR(height[0], 0);
    EXPECT(!relocated[0] && relocated[1] && status[1] == TRACKSPACE_STATUS_OFF);

    bodies[0].position[0] = 700;
    OK(trackspace_tracker_reset(tracker, 0, NULL));
    OK(trackspace_tracker_update(tracker, &positions, 0.1));
    OK(trackspace_tracker_columns(tracker, &columns, 3));
    EXPECT(!relocated[0] && step[0] == 0);
    trackspace_tracker_free(tracker);
    free(bodies);
}

static void cars_come_and_go_on_their_laps(void) {
    TrackspaceTrack *track;
    TrackspaceTracker *tracker;
    TrackspaceTrackInfo info;
    TrackspaceFix fix;
    TrackspaceCar car = trackspace_car(77);
    double position[3];
    TrackspaceVectors positions = doubles(position, 1);
    size_t row, rows;
    OK(trackspace_track_generate("oval", 1000, 0, TRACKSPACE_AXES_DEFAULT, &track));
    OK(trackspace_track_info(track, &info));
    OK(trackspace_track_place(track, 0, 100, 0, 0, position));
    OK(trackspace_tracker_new(track, 1, NULL, &tracker));
    OK(trackspace_tracker_remove(tracker, 0));
    car.start = 2100;
    OK(trackspace_tracker_add(tracker, &car, &row));
    OK(trackspace_tracker_rows(tracker, &rows));
    EXPECT(row == 0 && rows == 1);
    OK(trackspace_tracker_update(tracker, &positions, 0));
    OK(trackspace_tracker_fixes(tracker, &fix, 1));
    NEAR(fix.progress, 2 * info.length + 100);
    OK(trackspace_tracker_restart(tracker, 0, 0, NULL));
    OK(trackspace_tracker_update(tracker, &positions, 0));
    OK(trackspace_tracker_fixes(tracker, &fix, 1));
    NEAR(fix.progress, 100);
    trackspace_tracker_free(tracker);
    trackspace_track_free(track);
}

int main(void) {
    tracks_come_from_gates_and_bytes();
    fixes_and_look_ahead();
    cars_come_and_go_on_their_laps();
}
