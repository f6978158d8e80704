"""The single-track model against CommonRoad's own code, integrated finely."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from vehiclemodels.parameters_vehicle2 import parameters_vehicle2
from vehiclemodels.vehicle_dynamics_st import vehicle_dynamics_st

import trackspace as ts


def small_car():
    """F1TENTH's, but with one stiffness for both axles, since the reference has no more."""
    car = parameters_vehicle2()
    car.a, car.b, car.h_s, car.m, car.I_z, car.l, car.w = 0.15875, 0.17145, 0.074, 3.74, 0.04712, 0.58, 0.31
    car.tire.p_dy1, car.tire.p_ky1 = 1.0489, -4.718 * 1.0489
    car.steering.min, car.steering.max, car.steering.v_min, car.steering.v_max = -0.4189, 0.4189, -3.2, 3.2
    car.longitudinal.v_max, car.longitudinal.v_switch, car.longitudinal.a_max = 20, 7.319, 9.51
    return car


def vehicle_of(car):
    stiffness, limits = -car.tire.p_ky1 / car.tire.p_dy1, car.longitudinal
    chassis = ts.Chassis(
        wheelbase=car.a + car.b,
        front_axle=car.a,
        mass_height=car.h_s,
        yaw_inertia=car.I_z,
        front_stiffness=stiffness,
        rear_stiffness=stiffness,
        max_steer_angle=car.steering.max,
        max_steer_rate=car.steering.v_max,
    )
    return ts.Vehicle(
        model="single-track",
        chassis=chassis,
        grip=9.81 * car.tire.p_dy1,
        accel=limits.a_max,
        brake=limits.a_max,
        full_accel_speed=limits.v_switch,
        top_speed=limits.v_max,
        mass=car.m,
        length=car.l,
        width=car.w,
    )


@pytest.mark.parametrize(("car", "steering"), [(small_car, 0.5), (parameters_vehicle2, 0.15)])
@pytest.mark.parametrize(("speed", "tick"), [(0, 0.01), (3, 0.01), (6, 0.002), (2, 0.05), (4, 1 / 60)])
def test_it_agrees_to_a_centimetre_after_ten_seconds(car, steering, speed, tick):
    car, random = car(), np.random.default_rng(speed)
    plane = ts.Track(ts.Centreline([[-500, 0], [500, 0]], 1000), closed=False)
    simulation = ts.Simulation(ts.Course(plane, vehicle_of(car), method="hinge"), 1, tick=tick)
    simulation.restart(0, 500, 0, speed)
    state = np.array([0, 0, 0, speed, 0, 0, 0], float)
    for _ in range(40):
        # The wheels are drawn back to the middle. Hard braking would spin the car.
        given = np.float32([random.uniform(-steering, steering) - 2 * state[2], random.uniform(-1.5, 3)])
        given[1] = max(given[1], (0.5 - state[3]) / 0.3)
        simulation.set_wheel_rates(0, *given)
        ticks = round(0.25 / tick)
        simulation.step(ticks)
        change = lambda _, state, given=given: vehicle_dynamics_st(state, given.tolist(), car)  # noqa: E731
        state = solve_ivp(change, (0, ticks * tick), state, "LSODA", rtol=1e-9, atol=1e-10).y[:, -1]
    body = simulation.bodies()
    assert np.hypot(*state[:2]) > 5
    assert np.hypot(*(body.position[0, :2] - state[:2])) < 0.01
    assert [body.steer_angle[0], body.yaw_rate[0]] == pytest.approx(state[[2, 5]], abs=2e-3)


def test_the_preset_reverses_to_a_target(straight):
    vehicle = ts.load_vehicle("f1tenth")
    assert (vehicle.model, vehicle.mass, vehicle.chassis.rear_stiffness) == ("single-track", 3.74, 5.4562)
    simulation = ts.Simulation(ts.Course(straight, vehicle), 1)
    simulation.restart(0, 100, 0, 0)
    simulation.set_wheel_targets(0, 0, -2)
    simulation.step(100)
    assert simulation.tick == 0.01 and simulation.velocities[0] == pytest.approx([-2, 0, 0], abs=1e-4)
