// Builds a player's track with a shortcut in memory, and races two bots: one is sent down the shortcut, and one kept off it.
#include <cmath>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>

#include <trackspace.h>

static void check(TrackspaceResult result) {
    if (result != TRACKSPACE_RESULT_OK) throw std::runtime_error(trackspace_last_error());
}

// Calls a constructor of the library, and frees the object when the pointer goes.
template <typename T, typename Make, typename... Arguments>
static auto own(void (*free)(T *), Make make, Arguments... arguments) {
    T *made;
    check(make(arguments..., &made));
    return std::unique_ptr<T, void (*)(T *)>(made, free);
}

// A stage along x, which swings out round a hill between 200 and 600 m.
static std::vector<TrackspaceCentrePoint> centreline(double from, double to, double swing) {
    std::vector<TrackspaceCentrePoint> points;
    for (double x = from; x <= to; x += 5) {
        double y = x > 200 && x < 600 ? swing * (1 - std::cos((x - 200) / 400 * 2 * std::acos(-1))) / 2 : 0;
        points.push_back({{x, y, 0}, 5, 5, 0, {0, 0, 0}});
    }
    return points;
}

int main() try {
    auto main_road = centreline(0, 800, 120), straight_on = centreline(200, 600, 0);
    TrackspaceRoad road{main_road.data(), main_road.size(), nullptr, 0};
    TrackspaceBranch shortcut{{straight_on.data(), straight_on.size(), nullptr, 0}, {}, {}};
    TrackspaceBuildOptions layout;
    check(trackspace_build_options(&layout, sizeof layout));
    layout.track.closure = TRACKSPACE_CLOSURE_OPEN;
    layout.branches = &shortcut;
    layout.branch_count = 1;
    auto track = own(trackspace_track_free, trackspace_track_build, &road, &layout);
    auto course = own(trackspace_course_free, trackspace_course_new, track.get(), nullptr);
    auto simulation = own(trackspace_simulation_free, trackspace_simulation_new, course.get(), 2, nullptr);

    const size_t branch = 1;
    TrackspaceOrders orders;
    check(trackspace_orders(&orders, sizeof orders));
    TrackspaceOrders keep_off = orders, take_it = orders;
    keep_off.avoid_routes = take_it.take_routes = &branch;
    keep_off.avoid_count = take_it.take_count = 1;
    check(trackspace_simulation_set_orders(simulation.get(), 0, &keep_off));
    check(trackspace_simulation_set_orders(simulation.get(), 1, &take_it));

    TrackspaceSimulationInfo info;
    do {
        check(trackspace_simulation_step(simulation.get()));
        check(trackspace_simulation_info(simulation.get(), &info));
    } while (info.running > 0);

    TrackspaceStanding standings[2];
    size_t count;
    check(trackspace_race_standings(trackspace_simulation_race(simulation.get()), 0, standings, 2, &count));
    for (const TrackspaceStanding &line : standings) {
        std::printf("%s: %.1f s\n", line.row == 1 ? "by the shortcut" : "round the hill", line.timing.finish_time);
    }
} catch (const std::exception &error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
