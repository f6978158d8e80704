"""A Gymnasium vector environment over the bot simulation. It needs the package's `gym` extra.

Importing this registers it as "trackspace/Racing-v0", for `gymnasium.make_vec`.
"""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import Coordinates, Course, Engine, Fixes, Placer, RaceRules, Simulation, Track, Vehicle
from ._arrays import Doubles, Flags, Singles

__all__ = ["RacingEnv"]

_TURN_RATE = 2.0
"""Radians per second at full steering."""
_GRID_SPACING = 4.0
"""Car lengths between the cars of a race as it starts."""
_SIGHT = 200.0
"""Metres within which another car is seen."""


class RacingEnv(VectorEnv[Singles, ArrayLike, NDArray[Any]]):
    """`num_envs` separate races in one simulation, each with one agent behind `opponents` bots.

    An action is the throttle and the steering, from -1 to 1 and positive to the left. It holds for
    `ticks_per_step` ticks of 1/60 s. The reward is the metres of progress.

    An observation holds `v`, the heading error, and the speeds along and across the road; the distance,
    sideways distance and closing speed of the car ahead, or (200, 0, 0) if none is within 200 m; and for each
    of `distances`, the metres forward and left to the left edge and then to the right edge.

    An episode starts at a random place and speed. It terminates when the car's centre leaves the road, it is
    respawned, or an open track ends, and is truncated after `max_episode_steps`. The next step resets it.
    It does not render; film its `simulation` with a `Replay`.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        track: Track | None = None,
        vehicle: Vehicle | None = None,
        *,
        opponents: int = 0,
        distances: Sequence[float] = (5, 10, 20, 40, 80, 160),
        ticks_per_step: int = 4,
        max_episode_steps: int = 1000,
        engine: Engine | None = None,
        render_mode: None = None,
    ) -> None:
        if min(num_envs, ticks_per_step, max_episode_steps) < 1 or opponents < 0:
            raise ValueError(
                "num_envs, ticks_per_step and max_episode_steps must be at least 1, and opponents at least 0"
            )
        if render_mode is not None:
            raise ValueError(f"render_mode must be None, but is {render_mode!r}")
        self.num_envs = num_envs
        self.single_action_space = gymnasium.spaces.Box(-1, 1, (2,))
        self.single_observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (7 + 4 * len(distances),))
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.course = Course(track or Track.generate("figure8"), vehicle)
        self._line, self._placer = self.course.line(), Placer(self.course.track, engine)
        self._engine, self._distances = engine, np.array(distances, float)
        self._ticks_per_step, self._max_steps = ticks_per_step, max_episode_steps
        # The rows of each race, with the agent last.
        self._rows = np.arange(num_envs * (opponents + 1)).reshape(num_envs, -1)
        self._agents = self._rows[:, -1]
        self._simulation: Simulation | None = None
        self._steps, self._progress = np.zeros(num_envs, int), np.zeros(num_envs)
        self._ended = np.zeros(num_envs, bool)

    @property
    def simulation(self) -> Simulation:
        """The simulation since the last `reset`, for a `Replay` or your own observations."""
        if self._simulation is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        return self._simulation

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        """Starts every race afresh. The same seed and actions give the same episodes."""
        if options:
            raise ValueError(f"reset takes no options, but got {', '.join(options)}")
        super().reset(seed=seed)
        cars = self._rows.shape[1]
        self._simulation = Simulation(
            self.course,
            cars,
            seed=int(self.np_random.integers(2**63)),
            ghost=cars == 1,
            groups=self.num_envs,
            rules=RaceRules(standings=False, events=()),
            engine=self._engine,
        )
        self._restart(np.ones(self.num_envs, bool))
        fix = self._simulation.fixes()
        self._progress, self._ended = fix.progress[self._agents], np.zeros(self.num_envs, bool)
        return self._observe(fix), {}

    def step(self, actions: ArrayLike) -> tuple[Singles, Doubles, Flags, Flags, dict[str, Any]]:
        """Gives the observations, rewards, terminations and truncations."""
        simulation, track, controls = self.simulation, self.course.track, np.clip(actions, -1, 1)
        if controls.shape != (self.num_envs, 2):
            raise ValueError(f"actions must have the shape ({self.num_envs}, 2), but have {controls.shape}")
        simulation.set_control(self._agents, controls[:, 0], _TURN_RATE * controls[:, 1])
        simulation.step(self._ticks_per_step)
        self._steps += 1
        playing, respawned = ~self._ended, np.isin(self._agents, simulation.respawned)
        if self._ended.any():
            self._restart(self._ended)

        fix = simulation.fixes()
        progress = fix.progress[self._agents]
        rewards = np.where(playing & ~respawned, progress - self._progress, 0.0)
        finished = (progress >= track.length) & (not track.closed)
        terminated = playing & (respawned | finished | (np.abs(fix.v[self._agents]) > 1))
        truncated = self._steps >= self._max_steps
        self._progress, self._ended = progress, terminated | truncated
        return self._observe(fix), rewards, terminated, truncated, {}

    def _restart(self, races: Flags) -> None:
        rows, track, random = self._rows[races], self.course.track, self.np_random
        first = random.uniform(0, track.length if track.closed else track.length / 2, (len(rows), 1))
        s = (first + _GRID_SPACING * self.course.vehicle.length * np.arange(rows.shape[1])[::-1]).ravel()
        road = track.sections(s)
        offset = random.uniform(-road.width_left, road.width_right) / 2
        pace = np.repeat(random.uniform(0.3, 0.7, len(rows)), rows.shape[1])
        self.simulation.restart(rows.ravel(), s, offset, pace * self._line.at(s).speed)
        self._steps[races] = 0

    def _observe(self, fix: Fixes) -> Singles:
        rows, velocities = self._agents, self.simulation.velocities
        headings, car_ahead = (
            self.simulation.headings[rows],
            self._car_ahead(fix, np.linalg.norm(velocities, axis=1)),
        )
        at = Coordinates(fix.s[rows], v=fix.v[rows], height=fix.height[rows], route=fix.route[rows])
        motion = self._placer.motion(at, velocities[rows], headings)
        road = self._placer.look_ahead(at, headings, self._distances)
        edges = np.concatenate([road.left_edge[..., :2], road.right_edge[..., :2]], axis=2)
        own = [fix.v[rows], motion.heading_error, motion.along, motion.across]
        return np.column_stack([*own, car_ahead, edges.reshape(self.num_envs, -1)])

    def _car_ahead(self, fix: Fixes, speeds: Singles) -> Singles:
        # The race's own traffic would sort all rows again for each car that restarts.
        rows, own, track = self._rows, self._agents[:, None], self.course.track
        gaps = (fix.s[rows] - fix.s[own]) % track.length if track.closed else fix.s[rows] - fix.s[own]
        gaps[(gaps <= 0) | (gaps >= _SIGHT) | (fix.route[rows] != fix.route[own])] = np.inf
        # With nobody in sight, this is the agent itself.
        ahead = self._agents - gaps[:, ::-1].argmin(axis=1)
        across, closing = fix.offset[ahead] - fix.offset[self._agents], speeds[self._agents] - speeds[ahead]
        return np.column_stack([np.minimum(gaps.min(axis=1), _SIGHT).astype(np.float32), across, closing])


gymnasium.register("trackspace/Racing-v0", vector_entry_point="trackspace.gym:RacingEnv")
