// A learning environment on a straight, where the answers are known.
#include "check.h"

enum { LENGTH = 7 + 3 };

int main(void) {
    TrackspaceTrack *track = straight();
    TrackspaceVehicle *vehicle;
    TrackspaceEnvironment *environment;
    TrackspaceEnvironmentOptions options;
    FAILS(trackspace_vehicle_load("missing.json", &vehicle), BAD_ARGUMENT, "missing.json");
    OK(trackspace_vehicle_new(NULL, &vehicle));
    FAILS(trackspace_environment_options(&options, 8), BAD_ARGUMENT, "size");
    OK(trackspace_environment_options(&options, sizeof options));
    options.races = 2;
    options.distance_count = 0;
    TrackspaceScanner *lidar = three_beams();
    options.lidar = lidar;
    options.crash = TRACKSPACE_CRASH_TERMINATE;
    options.autoreset = TRACKSPACE_AUTORESET_SAME_STEP;
    const TrackspaceTrack *tracks[] = {track, NULL};
    const TrackspaceVehicle *vehicles[] = {vehicle};
    FAILS(trackspace_environment_new(tracks, 2, vehicles, 1, &options, &environment), NULL_POINTER, "tracks");
    OK(trackspace_environment_new(tracks, 1, vehicles, 1, &options, &environment));
    trackspace_vehicle_free(vehicle);
    trackspace_scanner_free(lidar);
    trackspace_track_free(track);

    size_t count;
    OK(trackspace_environment_observation_length(environment, &count));
    EXPECT(count == LENGTH);
    // The first car drives along the road, and the second at the left wall.
    double poses[2][4] = {{100, 0, 0, 15}, {100, 0, 1, 15}};
    TrackspaceReset resets[] = {{.race = 0, .poses = poses[0], .pose_count = 1}, {.race = 1, .poses = poses[1], .pose_count = 1}};
    float observations[2 * LENGTH], last[LENGTH], actions[4] = {0};
    FAILS(trackspace_environment_reset(environment, resets, 2, observations, LENGTH), WRONG_LENGTH, "observations");
    OK(trackspace_environment_reset(environment, resets, 2, observations, 2 * LENGTH));
    EXPECT(fabs(observations[2] - 15) < 1e-4 && observations[8] == 30);
    const TrackspaceSimulation *simulation;
    TrackspaceBody body;
    FAILS(trackspace_environment_simulation(environment, 2, &simulation, &count), BAD_ARGUMENT, "no agent 2");
    OK(trackspace_environment_simulation(environment, 1, &simulation, &count));
    OK(trackspace_simulation_body(simulation, count, &body));
    NEAR(body.heading[1], sin(1));

    TrackspaceEpisode episodes[2];
    FAILS(trackspace_environment_step(environment, actions, 1, observations, 2 * LENGTH, episodes), WRONG_LENGTH, "actions");
    do {
        OK(trackspace_environment_step(environment, actions, 2, observations, 2 * LENGTH, episodes));
        EXPECT(fabs(episodes[0].reward - 1) < 1e-3 && !episodes[0].terminated && episodes[0].steps < 20);
    } while (episodes[1].end == TRACKSPACE_END_NONE);
    EXPECT(episodes[1].end == TRACKSPACE_END_WALL && episodes[1].terminated && isnan(episodes[1].lap_time));
    OK(trackspace_environment_final_observations(environment, last, LENGTH, &count));
    EXPECT(count == LENGTH && last[8] < 5 && fabs(observations[LENGTH + 1]) < 1e-4);
    trackspace_environment_free(environment);
    return 0;
}
