// A log is checked against its track.
#include "check.h"

// The number of warnings about a car that drives from `start` at `speed`, with the first one's kind and text.
static size_t drive(double start, double speed, TrackspaceLogWarning *kind, char text[200]) {
    TrackspaceTrack *track = straight();
    TrackspaceTracker *tracker;
    TrackspaceLogCheck *check;
    size_t count, length;
    OK(trackspace_tracker_new(track, 1, NULL, &tracker));
    OK(trackspace_log_check_new(track, &check));
    for (int second = 0; second < 30; second++) {
        double point[3] = {start + speed * second, 0, 0};
        TrackspaceVectors positions = doubles(point, 1), none = doubles(point, 0);
        OK(trackspace_tracker_update(tracker, &positions, 1));
        OK(trackspace_log_check_add(check, tracker, &positions, second));
        FAILS(trackspace_log_check_add(check, tracker, &none, second), WRONG_LENGTH, "positions");
    }
    OK(trackspace_log_check_warnings(check, kind, 1, &count));
    if (count) OK(trackspace_log_check_warning(check, 0, text, 200, &length));
    FAILS(trackspace_log_check_warning(check, count, text, 200, &length), BAD_ARGUMENT, "no warning");
    trackspace_log_check_free(check);
    trackspace_tracker_free(tracker);
    trackspace_track_free(track);
    return count;
}

int main(void) {
    TrackspaceLogWarning kind;
    char text[200];
    EXPECT(drive(10, 30, &kind, text) == 0);
    EXPECT(drive(990, -30, &kind, text) == 1 && kind == TRACKSPACE_LOG_WARNING_BACKWARDS);
    EXPECT(strstr(text, "against the track's direction"));
    EXPECT(drive(51000, 30, &kind, text) == 1 && kind == TRACKSPACE_LOG_WARNING_FAR_AWAY);
    EXPECT(strstr(text, "50 km from the track"));
}
