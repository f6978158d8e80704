// Assertions for the C tests.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "trackspace.h"

#define EXPECT(condition)                                                                                     \
    do {                                                                                                      \
        if (!(condition)) {                                                                                   \
            fprintf(stderr, "%s:%d: %s\nlast error: %s\n", __FILE__, __LINE__, #condition, trackspace_last_error()); \
            exit(EXIT_FAILURE);                                                                               \
        }                                                                                                     \
    } while (0)
#define OK(call) EXPECT((call) == TRACKSPACE_RESULT_OK)
#define NEAR(value, expected) EXPECT(fabs((value) - (expected)) < 1e-4)
#define FAILS(call, result, words) EXPECT((call) == TRACKSPACE_RESULT_##result && strstr(trackspace_last_error(), words))

// 1,000 m along x, from 4 m on the left (+y) to 6 m on the right.
static inline TrackspaceTrack *straight(void) {
    TrackspaceCentrePoint points[] = {{{0, 0, 0}, 4, 6, 0, {0}}, {{1000, 0, 0}, 4, 6, 0, {0}}};
    TrackspaceTrackOptions options = {.closure = TRACKSPACE_CLOSURE_OPEN};
    TrackspaceTrack *track;
    OK(trackspace_track_from_centreline(points, 2, &options, &track));
    return track;
}

static inline TrackspaceVectors doubles(const double *first, size_t count) {
    return (TrackspaceVectors){first, count, 0, 3, TRACKSPACE_PRECISION_DOUBLE};
}

// Declares a structure of options with its defaults.
#define DEFAULTS(type, function, name) \
    type name;                         \
    OK(function(&name, sizeof name))

// To the right, ahead and to the left, for 30 m.
static inline TrackspaceScanner *three_beams(void) {
    DEFAULTS(TrackspaceScannerOptions, trackspace_scanner_options, options);
    options.beams = 3;
    options.field_of_view = 2 * acos(0);
    TrackspaceScanner *scanner;
    OK(trackspace_scanner_new(&options, &scanner));
    return scanner;
}
