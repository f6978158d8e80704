// Lookups, placing, contacts, scans, rays, poses and heightfields, on a straight where the answers are known.
#include "check.h"

static TrackspaceTrack *track;
static const double AT[3][3] = {{100, 0, 0.5}, {103, -1, 0.5}, {500, 3.5, 0.5}}, ALONG[3][3] = {{1, 0, 0}, {1, 0, 0}, {1, 0, 0}};
static const float UPRIGHT[3][4] = {{0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}}, HALF_SIZE[3] = {2, 1, 0.5};
// A quarter turn about z, 10 m up, moving along x.
static const TrackspacePose TURNED = {{0, 0, 10}, {0, 0, 1, 1}, {7, 0, 0}, {0, 0, 0}};

static void columns_give_what_structures_give(void) {
    const double x[] = {100, 103, 500}, y[] = {0, -1, 3.5}, z[] = {0.5, 0.5, 0.5}, *xyz[] = {x, y, z}, *missing[] = {x, NULL, z};
    TrackspaceVectors packed = doubles(AT[0], 3), columns = {xyz, 3, 0, 3, TRACKSPACE_PRECISION_DOUBLE | TRACKSPACE_IN_COLUMNS};
    TrackspaceLocator *locator;
    TrackspaceFix fixes[3];
    float offsets[3];
    TrackspaceColumns to = {.offset = offsets};
    TrackspaceHint hints[] = {trackspace_hint(), trackspace_hint(), trackspace_hint()};
    OK(trackspace_locator_new(track, NULL, &locator));
    OK(trackspace_locator_locate(locator, &packed, NULL, fixes, NULL, 3));
    OK(trackspace_locator_locate(locator, &columns, hints, NULL, &to, 3));
    for (int row = 0; row < 3; row++) EXPECT(fabs(fixes[row].s - x[row]) < 1e-4 && fixes[row].offset == offsets[row]);
    NEAR(offsets[2], -3.5);
    FAILS(trackspace_locator_locate(locator, &packed, NULL, fixes, NULL, 2), WRONG_LENGTH, "fixes");
    FAILS(trackspace_locator_locate(locator, &packed, NULL, NULL, NULL, 3), NULL_POINTER, "fixes");
    columns.data = missing;
    FAILS(trackspace_locator_locate(locator, &columns, NULL, fixes, NULL, 3), NULL_POINTER, "positions");
    size_t count;
    OK(trackspace_locator_stretches(locator, AT[2], 2, fixes, 3, &count));
    EXPECT(count == 1 && fabs(fixes[0].s - 500) < 1e-4);
    trackspace_locator_free(locator);
}

static void coordinates_go_back_to_the_world(void) {
    const double s[] = {10, 20}, offsets[] = {2, -3}, velocities[2][3] = {{3, 4, 0}, {5, 0, 1}}, distance = 8;
    TrackspaceCoordinates at = {.count = 2, .s = s, .offset = offsets};
    TrackspaceVectors moving = doubles(velocities[0], 2), along = doubles(ALONG[0], 2);
    TrackspacePlacer *placer;
    double positions[2][3];
    TrackspaceFrame frames[2];
    TrackspaceMotion motions[2];
    TrackspaceLookAhead samples[2];
    OK(trackspace_placer_new(track, NULL, &placer));
    OK(trackspace_placer_place(placer, &at, positions[0], 2));
    OK(trackspace_placer_frames(placer, &at, frames, 2));
    OK(trackspace_placer_motion(placer, &at, &moving, &moving, motions, 2));
    OK(trackspace_placer_look_ahead(placer, &at, &along, NULL, &distance, 1, samples, 2));
    EXPECT(fabs(positions[1][0] - 20) < 1e-4 && fabs(positions[1][1] - 3) < 1e-4 && frames[0].width_right == 6);
    NEAR(motions[0].across, -4);
    NEAR(motions[0].heading_error, atan2(4, 3));
    NEAR(samples[0].centre[0] + samples[0].centre[1], 8 + 2);
    FAILS(trackspace_placer_place(placer, &at, positions[0], 1), WRONG_LENGTH, "positions");
    at.v = offsets;
    FAILS(trackspace_placer_place(placer, &at, positions[0], 2), BAD_ARGUMENT, "both");
    trackspace_placer_free(placer);

    TrackspaceFrenet *frenet;
    TrackspaceFrenetState state = {{50, 3, 0}, {1, 4, 0}}, back;
    TrackspacePathState point;
    OK(trackspace_frenet_new(track, &frenet));
    OK(trackspace_frenet_to_world(frenet, &state, 1, &point, 1));
    OK(trackspace_frenet_from_world(frenet, &point, 1, NULL, &back, 1));
    EXPECT(fabs(point.speed - 5) < 1e-4 && fabs(point.position[1] - 1) < 1e-4 && fabs(back.d[1] - 4) < 1e-4);
    trackspace_frenet_free(frenet);
}

// The same three cars, in a tracker or in a batch.
static void cars_touch_and_see(TrackspaceCars cars) {
    TrackspaceVectors positions = doubles(AT[0], 3), headings = doubles(ALONG[0], 3);
    TrackspaceBoxes boxes = {positions, UPRIGHT[0], HALF_SIZE, 1, NULL};
    TrackspaceContacts *contacts;
    TrackspaceContact pair;
    TrackspaceWallContact touch;
    size_t count;
    OK(trackspace_contacts_new(&contacts));
    OK(trackspace_contacts_between_cars(contacts, &cars, &boxes, &pair, 1, &count));
    EXPECT(count == 1 && pair.first == 0 && pair.second == 1 && fabs(pair.depth - 1) < 1e-4);
    OK(trackspace_contacts_with_walls(contacts, &cars, &boxes, &touch, 1, &count));
    EXPECT(count == 1 && touch.row == 2 && touch.is_left && fabs(touch.depth - 0.5) < 1e-4);
    trackspace_contacts_free(contacts);

    TrackspaceScanner *scanner = three_beams();
    DEFAULTS(TrackspaceScanOptions, trackspace_scan_options, options);
    float ranges[9];
    int32_t hits[3];
    OK(trackspace_scanner_scan(scanner, &cars, &positions, &headings, NULL, ranges, 9));
    EXPECT(fabs(ranges[0] - 6) < 1e-4 && ranges[1] == 30 && fabs(ranges[8] - 0.5) < 1e-4);
    FAILS(trackspace_scanner_scan(scanner, &cars, &positions, &headings, NULL, ranges, 8), WRONG_LENGTH, "ranges");
    const size_t first = 0;
    const float wider[3] = {2, 1.5, 0.5};
    boxes.half_sizes = wider;
    options.boxes = &boxes, options.rows = &first, options.row_count = 1, options.hits = hits;
    OK(trackspace_scanner_scan(scanner, &cars, &positions, &headings, &options, ranges, 3));
    EXPECT(fabs(ranges[1] - 1) < 1e-4 && hits[1] == 1 && hits[2] == TRACKSPACE_HIT_WALL);
    trackspace_scanner_free(scanner);

    TrackspaceFrame frames[3];
    TrackspaceMotion motions[3];
    OK(trackspace_cars_frames(&cars, frames, 3));
    OK(trackspace_cars_motion(&cars, &positions, &headings, motions, 3));
    EXPECT(fabs(frames[2].position[0] - 500) < 1e-4 && fabs(motions[1].across - 1) < 1e-4);
}

static void trackers_and_batches_have_the_same_cars(void) {
    TrackspaceVectors positions = doubles(AT[0], 3), left = doubles((double[]){0, 1, 0}, 1);
    TrackspaceEngine *engine;
    TrackspaceTracker *tracker;
    TrackspaceBatch *batch;
    size_t number;
    char name[16];
    FAILS(trackspace_engine_new("mmx", 1, &engine), BAD_ARGUMENT, "scalar");
    OK(trackspace_engine_new("scalar", 1, &engine));
    OK(trackspace_engine_simd(engine, name, sizeof name, &number));
    EXPECT(!strcmp(name, "scalar"));
    OK(trackspace_tracker_new(track, 3, NULL, &tracker));
    OK(trackspace_tracker_set_engine(tracker, engine));
    trackspace_engine_free(engine);
    OK(trackspace_batch_new(TRACKSPACE_BATCH_KIND_TRACKERS, NULL, &batch));
    OK(trackspace_batch_open_tracker(batch, tracker, &number));
    OK(trackspace_tracker_update(tracker, &positions, 0.1));
    OK(trackspace_batch_update(batch, &positions, 0.1));
    cars_touch_and_see((TrackspaceCars){tracker, NULL});
    cars_touch_and_see((TrackspaceCars){NULL, batch});
    FAILS(trackspace_cars_frames(&(TrackspaceCars){tracker, batch}, NULL, 0), BAD_ARGUMENT, "both");
    FAILS(trackspace_batch_step(batch), BAD_ARGUMENT, "batch of trackers");

    DEFAULTS(TrackspaceRayOptions, trackspace_ray_options, options);
    TrackspaceRayHit hits[3];
    OK(trackspace_track_cast(track, &positions, &left, 50, NULL, hits, 3));
    EXPECT(isinf(hits[0].distance));
    options.walls = true;
    OK(trackspace_batch_cast(batch, &positions, &left, 50, &options, hits, 3));
    EXPECT(hits[1].is_wall && fabs(hits[1].distance - 5) < 1e-4);

    const size_t row = 1;
    const double seconds = 0.1;
    TrackspaceVectors moved = doubles((double[]){105, 0, 0}, 1);
    TrackspaceFix fixes[3];
    OK(trackspace_tracker_update_rows(tracker, &row, &moved, &seconds));
    OK(trackspace_tracker_fixes(tracker, fixes, 3));
    EXPECT(fabs(fixes[1].step - 2) < 1e-4 && fabs(fixes[0].s - 100) < 1e-4);
    OK(trackspace_tracker_teleport(tracker, 0, AT[2], NULL, fixes));
    NEAR(fixes[0].s, 500);
    FAILS(trackspace_tracker_row_of(tracker, 3, &number), BAD_ARGUMENT, "key 3");
    trackspace_tracker_free(tracker);
    trackspace_batch_free(batch);
}

static void a_track_can_be_mounted_on_a_pose(void) {
    double world[3][3], back[3][3];
    TrackspaceVectors local = doubles(AT[0], 3), in_world = doubles(world[0], 3), along = doubles(ALONG[0], 3);
    OK(trackspace_pose_points(&TURNED, NULL, false, &local, world[0], 3));
    EXPECT(fabs(world[1][0] - 1) < 1e-9 && fabs(world[1][1] - 103) < 1e-9 && fabs(world[1][2] - 10.5) < 1e-9);
    OK(trackspace_pose_directions(&TURNED, NULL, true, &along, back[0], 3));
    NEAR(back[0][1], -1);
    OK(trackspace_pose_velocities(&TURNED, NULL, false, &local, &along, back[0], 3));
    NEAR(back[2][0] + back[2][1], 7 + 1);
    TrackspacePose same;
    OK(trackspace_pose_from_x_and_z(TURNED.position, (double[]){0, 2, 0}, (double[]){0, 0, 1}, &same));
    NEAR(fabs(same.rotation[2]), sqrt(0.5));

    TrackspaceTracker *tracker;
    TrackspaceFix fixes[3];
    OK(trackspace_tracker_new(track, 3, NULL, &tracker));
    OK(trackspace_tracker_update_mounted(tracker, &same, &in_world, 0.1));
    OK(trackspace_tracker_fixes(tracker, fixes, 3));
    NEAR(fixes[1].s + fixes[1].offset + fixes[1].height, 103 + 1 + 0.5);
    FAILS(trackspace_tracker_update_mounted(tracker, &(TrackspacePose){.position = {0}}, &in_world, 0.1), BAD_ARGUMENT, "rotation");
    trackspace_tracker_free(tracker);

    DEFAULTS(TrackspaceRayOptions, trackspace_ray_options, options);
    TrackspaceVectors down = doubles((double[]){0, 0, -1}, 1);
    TrackspaceRayHit hits[3];
    options.pose = &TURNED;
    OK(trackspace_track_cast(track, &in_world, &down, 2, &options, hits, 3));
    NEAR(hits[2].distance + hits[2].s, 500.5);
}

static void heightfields_give_altitudes(void) {
    const double corners[6][3] = {{9, 0, 0}, {-9, 0, 0}, {0, 9, 0}, {0, -9, 0}, {0, 0, 9}, {0, 0, -9}};
    const uint32_t faces[8][3] = {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}};
    TrackspaceHeightfield *octahedron, *ball;
    TrackspaceGround ground;
    double radius;
    FAILS(trackspace_heightfield_new(corners[0], 6, faces[0], 4, 8, NULL, &octahedron), BAD_ARGUMENT, "");
    OK(trackspace_heightfield_new(corners[0], 6, faces[0], 8, 8, NULL, &octahedron));
    OK(trackspace_heightfield_radius(octahedron, 1, 1, 1, &radius));
    NEAR(radius, 9 / sqrt(3));
    OK(trackspace_heightfield_asteroid(50, 0, 1, 8, NULL, &ball));
    TrackspaceVectors above = doubles((double[]){0, 0, 62}, 1);
    OK(trackspace_heightfield_under_spheres(ball, &TURNED, &above, NULL, 0, &ground, 1));
    EXPECT(fabs(ground.altitude - 2) < 1e-3 && !ground.hit);
    OK(trackspace_heightfield_under_spheres(ball, &TURNED, &above, (float[]){3}, 1, &ground, 1));
    EXPECT(ground.hit);
    OK(trackspace_heightfield_under_boxes(ball, NULL, &(TrackspaceBoxes){above, UPRIGHT[0], HALF_SIZE, 1, NULL}, &ground, 1));
    EXPECT(fabs(ground.altitude - 11.54) < 0.05);
    trackspace_heightfield_free(octahedron);
    trackspace_heightfield_free(ball);
}

int main(void) {
    track = straight();
    columns_give_what_structures_give();
    coordinates_go_back_to_the_world();
    trackers_and_batches_have_the_same_cars();
    a_track_can_be_mounted_on_a_pose();
    heightfields_give_altitudes();
    trackspace_track_free(track);
    return 0;
}
