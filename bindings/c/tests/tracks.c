// Building, editing, reading and saving tracks.
#include "check.h"

static TrackspaceTrackInfo info_of(const TrackspaceTrack *track) {
    TrackspaceTrackInfo info;
    OK(trackspace_track_info(track, &info));
    return info;
}

static TrackspaceTrack *with_a_branch_and_a_gap(void) {
    TrackspaceGate gates[] = {{{0, 5, 0}, {0, -5, 0}, {0}}, {{1000, 5, 0}, {1000, -5, 0}, {0}}};
    TrackspaceCentrePoint lane[] = {{{100, 0, 0}, 3, 3, 0, {0}}, {{180, 60, 0}, 3, 3, 0, {0}}, {{260, 0, 0}, 3, 3, 0, {0}}};
    TrackspaceBranch branch = {{lane, 3, NULL, 0}, {100, 0, true}, {260, 0, true}};
    TrackspaceRoadGap gap = {0, 500, 520};
    TrackspaceRoad road = {NULL, 0, gates, 2}, both = {lane, 3, gates, 2};
    DEFAULTS(TrackspaceBuildOptions, trackspace_build_options, options);
    options.track.closure = TRACKSPACE_CLOSURE_OPEN;
    options.branches = &branch, options.branch_count = 1;
    options.gaps = &gap, options.gap_count = 1;
    options.latitude = 45, options.longitude = 9;
    TrackspaceTrack *track, *plain = straight(), *edited;
    FAILS(trackspace_track_build(&both, &options, &track), BAD_ARGUMENT, "both");
    options.size -= 8;
    FAILS(trackspace_track_build(&road, &options, &track), BAD_ARGUMENT, "size");
    options.size += 8;
    OK(trackspace_track_build(&road, &options, &track));
    OK(trackspace_track_with_branch(plain, &branch, &edited));
    EXPECT(info_of(edited).routes == 2 && info_of(plain).routes == 1);
    trackspace_track_free(plain);
    trackspace_track_free(edited);
    return track;
}

static void a_track_says_what_it_was_built_from(const TrackspaceTrack *track) {
    TrackspaceRoute route;
    OK(trackspace_track_route(track, 1, &route));
    EXPECT(route.fork.present && route.fork.s == 100 && route.join.s == 260 && fabs(route.length - 200) < 1e-3);
    FAILS(trackspace_track_route(track, 2, &route), BAD_ARGUMENT, "no route 2");
    TrackspaceRoadGap gap;
    size_t count;
    OK(trackspace_track_gaps(track, &gap, 1, &count));
    NEAR(gap.from_s + gap.to_s, 1020);
    // A degree of latitude is 111.13 km there.
    double place[3] = {45.001, 9, 0}, world[3];
    OK(trackspace_track_project(track, false, place, world));
    EXPECT(fabs(world[0]) < 1e-6 && fabs(world[1] - 111.13) < 0.01);
    OK(trackspace_track_project(track, true, world, world));
    NEAR(1000 * world[0], 45001);
}

static void edits_make_new_tracks(void) {
    TrackspaceTrack *track = straight(), *all[6];
    TrackspaceGate gates[11];
    TrackspaceSection section;
    size_t count;
    OK(trackspace_track_resampled(track, 100, &all[0]));
    OK(trackspace_track_gates(all[0], 0, gates, 11, &count));
    EXPECT(count == 11 && fabs(gates[3].left[0] - 300) < 1e-6 && gates[3].right[1] == -6);
    OK(trackspace_track_reversed(track, &all[1]));
    OK(trackspace_track_section(all[1], 0, 100, &section));
    NEAR(section.centre[0], 900);
    OK(trackspace_track_with_gap(track, 0, 10, 20, &all[2]));
    OK(trackspace_track_section(all[2], 0, 15, &section));
    EXPECT(section.gap);
    OK(trackspace_track_smoothed(all[0], 250, &all[3]));
    NEAR(info_of(all[3]).length, 1000);
    FAILS(trackspace_track_with_start_at(track, 10, &all[4]), BAD_TRACK, "");
    OK(trackspace_track_generate_with_width("oval", 400, 3, 0, 0, &all[4]));
    OK(trackspace_track_with_start_at(all[4], 50, &all[5]));
    double before[3], after[3];
    OK(trackspace_track_place(all[4], 0, 50, 1, 0, before));
    OK(trackspace_track_place(all[5], 0, 0, 0, 0, after));
    EXPECT(fabs(hypot(hypot(before[0] - after[0], before[1] - after[1]), before[2] - after[2]) - 1.5) < 1e-3);

    TrackspaceWallPoint points[64];
    OK(trackspace_track_outline(track, points, 64, &count));
    EXPECT(count >= 4 && points[count - 1].wall == 1);
    for (size_t index = 0; index < count; index++) NEAR(points[index].position[1], points[index].side < 0 ? 4 : -6);
    for (int index = 0; index < 6; index++) trackspace_track_free(all[index]);
    trackspace_track_free(track);
}

static void a_saved_track_comes_back_whole(const TrackspaceTrack *track, const char *path) {
    TrackspaceReader *reader;
    TrackspaceTrack *from_file, *from_bytes;
    size_t count;
    FAILS(trackspace_track_save(track, "no/such/folder.track"), NOT_WRITTEN, "no/such");
    OK(trackspace_track_save(track, path));
    OK(trackspace_track_to_bytes(track, TRACKSPACE_FORMAT_BAKED, NULL, 0, &count));
    uint8_t *bytes = malloc(count);
    OK(trackspace_track_to_bytes(track, TRACKSPACE_FORMAT_BAKED, bytes, count, &count));
    OK(trackspace_reader_new(NULL, &reader));
    OK(trackspace_reader_load(reader, path, &from_file));
    OK(trackspace_reader_read(reader, "asset", bytes, count, &from_bytes));
    a_track_says_what_it_was_built_from(from_file);
    a_track_says_what_it_was_built_from(from_bytes);
    trackspace_track_free(from_bytes);
    FAILS(trackspace_reader_read(reader, "asset", bytes, count / 2, &from_bytes), BAD_TRACK, "asset");
    trackspace_track_free(from_file);
    trackspace_reader_free(reader);
    free(bytes);
}

static void a_reader_takes_options_and_keeps_notes(void) {
    const char *table = "t,east_a,north_b\n0,0,0\n1,50,0\n2,100,0\n", *columns[] = {"time=t", "x=east_a", "y=north_b"};
    const char *left = "x,y\n0,4\n80,4\n", *right = "x,y\n0,-4\n30,-4\n80,-4\n";
    const char *mesh = "o sign\nv 0 9 9\nv 1 9 9\nv 0 9 8\nf 1 2 3\no road\nv 0 0 4\nv 0 0 -4\nv 50 0 4\nv 50 0 -4\n"
                       "v 99 0 4\nv 99 0 -4\nf 4 6 7 5\nf 6 8 9 7\n";
    DEFAULTS(TrackspaceReaderOptions, trackspace_reader_options, options);
    TrackspaceReader *reader;
    TrackspaceTrack *tracks[3];
    char notes[500];
    size_t count;
    OK(trackspace_reader_new(&options, &reader));
    OK(trackspace_reader_read(reader, "scene.obj", (const uint8_t *)mesh, strlen(mesh), &tracks[0]));
    OK(trackspace_reader_notes(reader, notes, sizeof notes, &count));
    EXPECT(strstr(notes, "road") && count == strlen(notes) + 1);
    OK(trackspace_reader_read_edges(reader, (const uint8_t *)left, strlen(left), (const uint8_t *)right, strlen(right), &tracks[1]));
    NEAR(info_of(tracks[1]).length, 80);
    FAILS(trackspace_reader_read_driveline(reader, (const uint8_t *)left, 3, NULL, 0, &tracks[2]), BAD_TRACK, "quads");
    trackspace_reader_free(reader);

    options.columns = columns, options.column_count = 3;
    options.track.width = 8, options.reverse = true;
    OK(trackspace_reader_new(&options, &reader));
    OK(trackspace_reader_read(reader, "run.csv", (const uint8_t *)table, strlen(table), &tracks[2]));
    double start[3];
    OK(trackspace_track_place(tracks[2], 0, 0, 1, 0, start));
    EXPECT(fabs(start[0] - 100) < 1e-3 && fabs(start[1] - 4) < 1e-3);
    trackspace_reader_free(reader);
    for (int index = 0; index < 3; index++) trackspace_track_free(tracks[index]);
}

int main(int count, char **arguments) {
    // The file goes beside the program.
    char path[4096];
    EXPECT(count > 0 && snprintf(path, sizeof path, "%s.track", arguments[0]) > 0);
    TrackspaceTrack *track = with_a_branch_and_a_gap();
    a_track_says_what_it_was_built_from(track);
    a_saved_track_comes_back_whole(track, path);
    trackspace_track_free(track);
    edits_make_new_tracks();
    a_reader_takes_options_and_keeps_notes();
    return 0;
}
