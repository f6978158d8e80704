// A sprint between two cars at steady speeds, against answers in closed form.
#include "check.h"

static TrackspaceEvent seen[32];
static size_t seen_count;

// Key 10 starts 20 m ahead at 40 m/s on the left; key 11 drives 50 m/s on the right.
static void drive(TrackspaceRace *race, int from_tick, int to_tick) {
    for (int tick = from_tick; tick < to_tick; tick++) {
        double time = 0.3 * tick, points[2][3] = {{20 + 40 * time, 2, 0}, {50 * time, -2, 0}};
        TrackspaceVectors positions = doubles(points[0], 2);
        size_t count;
        OK(trackspace_race_update(race, &positions, tick ? 0.3 : 0));
        OK(trackspace_race_events(race, seen + seen_count, 32 - seen_count, &count));
        seen_count += count;
    }
}

static const TrackspaceEvent *event(TrackspaceEventKind kind, uint64_t key) {
    size_t index = 0;
    while (index < seen_count && (seen[index].kind != kind || seen[index].key != key)) index++;
    EXPECT(index < seen_count);
    return &seen[index];
}

static uint64_t digest_of(const TrackspaceRace *race) {
    uint64_t digest;
    OK(trackspace_race_digest(race, &digest));
    return digest;
}

static void check_result(const TrackspaceRace *race) {
    NEAR(event(TRACKSPACE_EVENT_KIND_OVERTAKE, 11)->time, 2);
    EXPECT(event(TRACKSPACE_EVENT_KIND_OVERTAKE, 11)->number == 10);
    NEAR(event(TRACKSPACE_EVENT_KIND_SECTOR, 11)->value, 8);
    EXPECT(event(TRACKSPACE_EVENT_KIND_GATE_MISSED, 10)->number == 1);
    NEAR(event(TRACKSPACE_EVENT_KIND_FINISH, 10)->time, 24.5);

    TrackspaceStanding standings[2];
    TrackspaceLap lap;
    size_t count;
    double time;
    FAILS(trackspace_race_standings(race, 0, standings, 1, &count), WRONG_LENGTH, "room for 1, but 2");
    EXPECT(count == 2);
    OK(trackspace_race_standings(race, 0, standings, 2, &count));
    EXPECT(standings[0].key == 11 && standings[0].timing.state == TRACKSPACE_CAR_STATE_FINISHED);
    EXPECT(isnan(standings[0].to_leader.seconds));
    NEAR(standings[1].to_leader.seconds, 4.5); NEAR(standings[0].timing.precision, 100 * (1 - 1 / 29.0));
    OK(trackspace_race_laps(race, 1, &lap, 1, &count));
    OK(trackspace_race_time(race, &time));
    NEAR(lap.seconds, 20); NEAR(time, 0.3 * 89);
    EXPECT(count == 1 && lap.number == 1 && lap.clean);
}

static void check_stewarding(TrackspaceRace *race) {
    TrackspaceSection section;
    TrackspaceTiming timing;
    OK(trackspace_race_respawn(race, 0, &section));
    NEAR(section.centre[0], 20 + 40 * 0.3 - 6);
    OK(trackspace_race_reset(race, 1, NULL));
    OK(trackspace_race_retire(race, 0));
    OK(trackspace_race_timing(race, 0, &timing));
    EXPECT(timing.state == TRACKSPACE_CAR_STATE_RETIRED && isnan(timing.finish_time));
    OK(trackspace_race_disqualify(race, 1));
    OK(trackspace_race_timing(race, 1, &timing));
    EXPECT(timing.state == TRACKSPACE_CAR_STATE_DISQUALIFIED);
    OK(trackspace_race_leave(race, 1));
    FAILS(trackspace_race_timing(race, 1, &timing), BAD_ARGUMENT, "no car in row 1");
}

int main(void) {
    TrackspaceTrack *track = straight();
    TrackspaceTracker *tracker;
    TrackspaceRace *race, *copy;
    TrackspaceRaceRules rules = trackspace_race_rules();
    rules.traffic = true, rules.scoring = TRACKSPACE_SCORING_FAIR;
    rules.sectors = (double[]){400}, rules.sector_count = 1;
    rules.checkpoints = &(TrackspaceCheckpoint){600, 0, 1, -1}, rules.checkpoint_count = 1;
    OK(trackspace_tracker_new(track, 0, NULL, &tracker));
    OK(trackspace_race_new(tracker, &rules, &race));
    OK(trackspace_race_new(tracker, &rules, &copy));
    for (size_t row, key = 10; key < 12; key++) {
        TrackspaceCar car = trackspace_car(key);
        OK(trackspace_race_join(race, &car, &row));
        EXPECT(row == key - 10);
    }
    TrackspaceSnapshot *snapshot;
    TrackspaceTraffic traffic;
    OK(trackspace_snapshot_new(race, &snapshot));
    drive(race, 0, 2);
    OK(trackspace_race_traffic(race, 1, &traffic));
    EXPECT(traffic.ahead.present && traffic.ahead.row == 0 && !traffic.behind.present && traffic.side == 1);
    NEAR(traffic.ahead.distance, 17); NEAR(traffic.ahead.across, -4); NEAR(traffic.free_right, 7);

    size_t size;
    uint64_t early = digest_of(race);
    OK(trackspace_race_snapshot(race, snapshot));
    OK(trackspace_race_to_bytes(race, NULL, 0, &size));
    uint8_t *bytes = malloc(size);
    OK(trackspace_race_to_bytes(race, bytes, size, &size));
    drive(race, 2, 90);
    check_result(race);

    FAILS(trackspace_race_restore_bytes(copy, bytes, size - 1), BAD_SNAPSHOT, "damaged");
    OK(trackspace_race_restore_bytes(copy, bytes, size));
    drive(copy, 2, 90);
    EXPECT(digest_of(copy) == digest_of(race) && digest_of(race) != early);
    OK(trackspace_race_restore(race, snapshot));
    EXPECT(digest_of(race) == early);
    check_stewarding(race);

    free(bytes);
    trackspace_snapshot_free(snapshot);
    trackspace_race_free(copy);
    trackspace_race_free(race);
    trackspace_tracker_free(tracker);
    trackspace_track_free(track);
}
