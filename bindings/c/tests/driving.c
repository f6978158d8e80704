// Lines, bots, simulations and batches of races.
#include "check.h"

static TrackspaceTrack *track;
static TrackspaceCourse *course;

static void run(TrackspaceSimulation *simulation, int ticks) {
    while (ticks--) OK(trackspace_simulation_step(simulation));
}

static uint64_t digest_of(const TrackspaceSimulation *simulation) {
    uint64_t digest;
    OK(trackspace_simulation_digest(simulation, &digest));
    return digest;
}

static void a_line_on_a_straight_is_a_steady_acceleration(void) {
    TrackspaceVehicleSpec spec;
    TrackspaceVehicle *vehicle;
    const double engine[2][2] = {{0, 2}, {100, 2}};
    OK(trackspace_vehicle_spec(NULL, &spec, sizeof spec));
    spec.accel_by_speed = engine[0], spec.accel_count = 2;
    OK(trackspace_vehicle_new(&spec, &vehicle));
    OK(trackspace_vehicle_spec(vehicle, &spec, sizeof spec));
    EXPECT(spec.accel_count == 2 && spec.accel_by_speed[2] == 100 && spec.top_speed == 70 && isnan(spec.wheelbase));

    DEFAULTS(TrackspaceLineOptions, trackspace_line_options, options);
    TrackspaceLine *line, *centre;
    TrackspaceLineInfo info;
    TrackspaceLinePoint point;
    size_t count;
    options.vehicle = vehicle, options.method = TRACKSPACE_METHOD_CURVATURE;
    OK(trackspace_line_plan(track, &options, &line));
    OK(trackspace_line_profile(track, NULL, &options, &centre));
    OK(trackspace_line_info(centre, &info));
    EXPECT(fabs(info.lap_time - sqrt(1000)) < 0.01);
    OK(trackspace_line_targets(line, (double[]){390}, 1, 10, &point, 1));
    EXPECT(fabs(point.speed - 40) < 0.1);
    OK(trackspace_line_at_time(line, 20, &point));
    EXPECT(fabs(point.s - 400) < 1);
    FAILS(trackspace_line_points(line, &point, 1, &count), WRONG_LENGTH, "points");
    OK(trackspace_line_braking_zones(line, NULL, 0, &count));
    EXPECT(count == 0);
    OK(trackspace_line_trouble_spots(line, NULL, 0, &count));
    EXPECT(count == 0);
    trackspace_line_free(line);
    trackspace_line_free(centre);
    options.route = 3;
    FAILS(trackspace_line_plan(track, &options, &line), BAD_ARGUMENT, "route");
    trackspace_vehicle_free(vehicle);
}

static void a_hinge_chain_comes_to_rest_on_the_hinge_line(void) {
    DEFAULTS(TrackspaceLineOptions, trackspace_line_options, options);
    TrackspaceTrack *oval;
    TrackspaceHingeChain *chain;
    TrackspaceLine *line;
    size_t hinges, points;
    options.method = TRACKSPACE_METHOD_HINGE;
    OK(trackspace_track_generate("oval", 300, 0, 0, &oval));
    OK(trackspace_hinge_chain_new(oval, NULL, &chain));
    OK(trackspace_line_plan(oval, &options, &line));
    for (bool moving = true; moving;) OK(trackspace_hinge_chain_step(chain, &moving));
    static double positions[999][3];
    static TrackspaceLinePoint planned[999];
    OK(trackspace_hinge_chain_positions(chain, positions[0], 999, &hinges));
    OK(trackspace_line_points(line, planned, 999, &points));
    EXPECT(hinges == points && hypot(positions[9][0] - planned[9].position[0], positions[9][1] - planned[9].position[1]) < 0.01);
    trackspace_hinge_chain_free(chain);
    trackspace_line_free(line);
    trackspace_track_free(oval);
}

static void a_bot_obeys_its_orders_in_the_callers_physics(void) {
    TrackspaceTracker *tracker;
    TrackspaceBots *bots;
    TrackspaceControl control;
    TrackspaceIntent intent;
    double position[3] = {10, 0, 0.3}, velocity[3] = {0}, heading[3] = {1, 0, 0}, grip;
    TrackspaceVectors positions = doubles(position, 1), velocities = doubles(velocity, 1), headings = doubles(heading, 1);
    DEFAULTS(TrackspaceOrders, trackspace_orders, orders);
    orders.speed_limit = trackspace_speed_limit(10);
    OK(trackspace_tracker_new(track, 1, NULL, &tracker));
    OK(trackspace_bots_new(course, NULL, NULL, &bots));
    OK(trackspace_bots_set_orders(bots, tracker, 0, &orders));
    for (int tick = 0; tick < 200; tick++) {
        OK(trackspace_tracker_update(tracker, &positions, 0.05));
        OK(trackspace_bots_drive(bots, tracker, &positions, &velocities, &headings, 0.05, &control, 1));
        position[0] += 0.05 * (velocity[0] += 0.05 * 5 * control.throttle);
    }
    OK(trackspace_bots_intent(bots, tracker, 0, &intent));
    OK(trackspace_bots_grip(bots, 0, &grip));
    EXPECT(velocity[0] > 9 && velocity[0] <= 10.01 && intent.pace == 1 && intent.target[0] > position[0] && grip > 0.5);

    uint8_t bytes[4096];
    size_t count, number;
    TrackspaceObstacle cone = {.s = 300, .length = 1, .width = 1};
    OK(trackspace_bots_add_obstacle(bots, &cone, &number));
    OK(trackspace_bots_to_bytes(bots, bytes, sizeof bytes, &count));
    OK(trackspace_bots_remove_obstacle(bots, number));
    FAILS(trackspace_bots_move_obstacle(bots, number, &cone), BAD_ARGUMENT, "");
    OK(trackspace_bots_restore_bytes(bots, bytes, count));
    OK(trackspace_bots_move_obstacle(bots, number, &cone));
    FAILS(trackspace_bots_set_class(bots, tracker, 0, 1), BAD_ARGUMENT, "class");
    FAILS(trackspace_bots_reset(bots, 1), BAD_ARGUMENT, "");
    trackspace_bots_free(bots);
    trackspace_tracker_free(tracker);
}

static void a_driven_car_hits_a_wall_and_a_bot_stops(void) {
    DEFAULTS(TrackspaceSimulationOptions, trackspace_simulation_options, options);
    DEFAULTS(TrackspaceRaceOptions, trackspace_race_options, rules);
    DEFAULTS(TrackspaceOrders, trackspace_orders, orders);
    rules.events = 1 << TRACKSPACE_EVENT_KIND_WALL;
    options.walls = true, options.race = &rules;
    orders.stop_s = 60, orders.stop_seconds = 100;
    TrackspaceSimulation *simulation;
    OK(trackspace_simulation_new(course, 2, &options, &simulation));
    OK(trackspace_simulation_set_orders(simulation, 0, &orders));
    OK(trackspace_simulation_restart(simulation, 1, 300, 0, 20));
    OK(trackspace_simulation_set_control(simulation, 1, &(TrackspaceControl){.steer = -0.3f}));
    FAILS(trackspace_simulation_set_wheel_control(simulation, 1, &(TrackspaceWheelControl){0, 1, false}), BAD_ARGUMENT, "single-track");
    TrackspaceEvent event;
    size_t count = 0;
    for (int tick = 0; tick < 300 && count == 0; tick++) {
        run(simulation, 1);
        OK(trackspace_race_events(trackspace_simulation_race(simulation), &event, 1, &count));
    }
    bool hit_wall[2];
    double positions[2][3];
    TrackspaceBodyColumns columns = {.positions = positions[0], .hit_wall = hit_wall};
    OK(trackspace_simulation_bodies(simulation, &columns, 2));
    EXPECT(count == 1 && event.kind == TRACKSPACE_EVENT_KIND_WALL && event.number == 1 && event.value > 1);
    EXPECT(hit_wall[1] && !hit_wall[0] && positions[1][1] < -4);
    FAILS(trackspace_simulation_bodies(simulation, &columns, 1), WRONG_LENGTH, "column");

    size_t row;
    OK(trackspace_simulation_respawn(simulation, 1));
    run(simulation, 1);
    OK(trackspace_simulation_respawned(simulation, &row, 1, &count));
    EXPECT(count == 1 && row == 1);
    OK(trackspace_simulation_leave(simulation, 1));
    run(simulation, 800);
    TrackspaceBody body;
    TrackspaceIntent intent;
    OK(trackspace_simulation_body(simulation, 0, &body));
    OK(trackspace_simulation_intent(simulation, 0, &intent));
    EXPECT(fabs(body.position[0] - 60) < 1 && fabs(body.velocity[0]) < 0.1 && intent.has_stop);
    FAILS(trackspace_simulation_body(simulation, 1, &body), BAD_ARGUMENT, "row 1");
    trackspace_simulation_free(simulation);
}

static void a_batch_runs_each_simulation_as_it_runs_alone(void) {
    DEFAULTS(TrackspaceSimulationOptions, trackspace_simulation_options, options);
    DEFAULTS(TrackspaceBotOptions, trackspace_bot_options, bots);
    bots.seed = 5, options.bots = &bots;
    TrackspaceSimulation *alone, *start, *copy;
    TrackspaceBatch *batch;
    size_t first, second, rows[4], count;
    OK(trackspace_simulation_new(course, 3, &options, &alone));
    OK(trackspace_simulation_copy(alone, &start));
    OK(trackspace_batch_new(TRACKSPACE_BATCH_KIND_SIMULATIONS, NULL, &batch));
    OK(trackspace_batch_open_simulation(batch, alone, &first));
    OK(trackspace_batch_open_simulation(batch, alone, &second));
    OK(trackspace_batch_set_paused(batch, first, true));
    OK(trackspace_batch_rows_of(batch, second, rows, 4, &count));
    EXPECT(count == 3 && rows[0] == 3);
    OK(trackspace_batch_set_control(batch, rows[2], &(TrackspaceControl){.throttle = 0.1f}));
    OK(trackspace_simulation_set_control(alone, 2, &(TrackspaceControl){.throttle = 0.1f}));
    OK(trackspace_batch_join(batch, second, 200, 0, 10, &rows[3]));
    OK(trackspace_simulation_join(alone, 0, 200, 0, 10, &count));
    run(alone, 60);
    for (int tick = 0; tick < 60; tick++) OK(trackspace_batch_step(batch));
    OK(trackspace_batch_copy_simulation(batch, second, &copy));
    EXPECT(digest_of(copy) == digest_of(alone) && digest_of(copy) != digest_of(start));

    TrackspaceStanding standings[4];
    TrackspaceSimulationInfo info;
    uint32_t places[7];
    OK(trackspace_batch_standings(batch, second, standings, 4, &count));
    OK(trackspace_batch_places(batch, places, NULL, 7));
    OK(trackspace_batch_info(batch, first, &info));
    EXPECT(count == 4 && standings[0].row == 6 && places[6] == 1 && info.ticks == 0 && info.running == 3);
    double time;
    OK(trackspace_batch_replace_simulation(batch, first, alone));
    OK(trackspace_batch_time(batch, first, &time));
    NEAR(time, 1);
    OK(trackspace_batch_close(batch, second));
    FAILS(trackspace_batch_time(batch, second, &time), BAD_ARGUMENT, "race");

    static uint8_t bytes[1 << 16];
    OK(trackspace_simulation_to_bytes(alone, bytes, sizeof bytes, &count));
    FAILS(trackspace_simulation_restore_bytes(start, bytes, count - 1), BAD_SNAPSHOT, "");
    OK(trackspace_simulation_restore_bytes(start, bytes, count));
    EXPECT(digest_of(start) == digest_of(alone));
    trackspace_simulation_free(alone);
    trackspace_simulation_free(start);
    trackspace_simulation_free(copy);
    trackspace_batch_free(batch);
}

static void a_batch_of_races_applies_all_rules(void) {
    DEFAULTS(TrackspaceRaceOptions, trackspace_race_options, options);
    TrackspaceSpeedLimit limit = trackspace_speed_limit(15);
    limit.from_s = 20, limit.to_s = 90, limit.penalty = 5;
    options.speed_limits = &limit, options.speed_limit_count = 1;
    options.rules.scoring = TRACKSPACE_SCORING_FAIR, options.rules.traffic = true;
    options.fair.full_within = 0, options.fair.none_from = 4;
    TrackspaceTracker *tracker;
    TrackspaceRace *race;
    TrackspaceBatch *batch;
    size_t number, count, speeding = 0;
    OK(trackspace_tracker_new(track, 2, NULL, &tracker));
    OK(trackspace_race_with_options(tracker, &options, &race));
    OK(trackspace_batch_new(TRACKSPACE_BATCH_KIND_RACES, NULL, &batch));
    FAILS(trackspace_batch_open_tracker(batch, tracker, &number), BAD_ARGUMENT, "batch of races");
    OK(trackspace_batch_open_race(batch, race, &number));
    for (int tick = 0; tick <= 50; tick++) {
        double at[2][3] = {{5 + 2.0 * tick, 1, 0}, {1 + 1.0 * tick, 0, 0}};
        TrackspaceVectors positions = doubles(at[0], 2);
        TrackspaceBatchEvent events[8];
        OK(trackspace_batch_update(batch, &positions, 0.1));
        OK(trackspace_race_update(race, &positions, 0.1));
        OK(trackspace_batch_events(batch, events, 8, &count));
        while (count--) speeding += events[count].event.kind == TRACKSPACE_EVENT_KIND_SPEEDING && events[count].event.row == 0;
    }
    TrackspaceTiming timing;
    TrackspaceScore scores[2];
    TrackspaceGap gaps[2];
    TrackspaceTraffic traffic[2][2];
    OK(trackspace_batch_timing(batch, 0, &timing));
    OK(trackspace_batch_score(batch, 0, &scores[0]));
    OK(trackspace_race_score(race, 0, &scores[1]));
    OK(trackspace_batch_gap(batch, 1, 0, &gaps[0]));
    OK(trackspace_race_gap(race, 1, 0, &gaps[1]));
    OK(trackspace_batch_traffic_of_all(batch, traffic[0], 2));
    OK(trackspace_race_traffic_of_all(race, traffic[1], 2));
    EXPECT(speeding == 1 && timing.penalty == 5);
    for (int index = 0; index < 2; index++) {
        NEAR(scores[index].mean_offset, 1);
        NEAR(scores[index].precision, 75);
        NEAR(gaps[index].metres, 54);
        NEAR(traffic[index][1].ahead.distance, 54);
    }
    OK(trackspace_race_add_penalty(race, 0, -2));
    OK(trackspace_race_timing(race, 0, &timing));
    EXPECT(timing.penalty == 3);
    trackspace_tracker_free(tracker);
    trackspace_race_free(race);
    trackspace_batch_free(batch);
}

int main(void) {
    TrackspaceTrack *two_gates = straight();
    OK(trackspace_track_resampled(two_gates, 10, &track));
    trackspace_track_free(two_gates);
    OK(trackspace_course_new(track, NULL, &course));
    a_line_on_a_straight_is_a_steady_acceleration();
    a_hinge_chain_comes_to_rest_on_the_hinge_line();
    a_bot_obeys_its_orders_in_the_callers_physics();
    a_driven_car_hits_a_wall_and_a_bot_stops();
    a_batch_runs_each_simulation_as_it_runs_alone();
    a_batch_of_races_applies_all_rules();
    trackspace_course_free(course);
    trackspace_track_free(track);
    return 0;
}
