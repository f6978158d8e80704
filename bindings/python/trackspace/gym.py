"""Gymnasium environments for learning to race. They need the package's `gym` extra.

Importing this registers "trackspace/Racing-v0", for `gymnasium.make` and `gymnasium.make_vec`.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import Simulation
from ._arrays import Doubles, Flags, Singles
from ._learning import TERMINATES, TRUNCATES, Options, Path, Races, Tracks, Vehicles, check_render_mode
from ._picture import Picture

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["RacingEnv", "SingleRacingEnv"]


class RacingEnv(VectorEnv[Singles, ArrayLike, NDArray[Any]]):
    """`num_envs` learning cars in separate races, which all take their step in one native call.

    An action is the throttle and the steering, from -1 to 1 and positive to the left. With the single-track
    model it is a target speed in m/s and a target steering angle. The reward is the metres of progress.

    Each episode draws what it races:
        track: a Track, a file, a generator's name, or a list of those. By default "figure8".
        vehicle: a Vehicle, a file, "f1tenth", or a list of those. `model` replaces their models.
        friction, mass: ranges, in place of the vehicle's own.
        start_speed: a range of shares of the racing line's speed; (0.3, 0.7) by default.

    A race has:
        agents: learning cars in adjacent slots; 1 by default. The first to end ends its race.
        opponents: bots, which start ahead of them; 0 by default.
        crash: with "bump", the default, cars are solid and an episode ends when the car's centre leaves the
            road. "ignore" lets cars pass through each other. "terminate" ends it when the body touches a wall
            or a car, and "solid" makes both solid.
        tick, ticks_per_step: an action holds for 4 ticks by default, each of 1/60 s for the point model.
        laps, max_episode_steps: after how many an episode ends; by default after 1,000 steps.

    An observation has these parts, and `layout` has the slice of each:
        own: `v`, the heading error, and the speeds along and across the road.
        ahead: the distance, sideways distance and closing speed of the car ahead, or (200, 0, 0) if none is
            within 200 m.
        edges: for each of `distances`, the metres forward and left to the left edge and then to the right.
        turning: with `turning=True`, the yaw rate and the steering angle.
        neighbours: for that many of the nearest cars, the metres forward and left, and the velocity less the
            agent's; or (200, 0, 0, 0).
        lidar: the ranges of that many beams, or of a `Scanner` with a dict's arguments.

    `info` has `progress`, `laps`, `lap_time`, `best_lap_time`, the reason for the `end`, and the `track`,
    `vehicle`, `friction` and `mass` that were drawn.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        track: Tracks = None,
        vehicle: Vehicles = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: "Unpack[Options]",
    ) -> None:
        mode, self.render_mode = AutoresetMode(autoreset_mode), check_render_mode(render_mode)
        self._races = races = Races(num_envs, track, vehicle, mode.value, options)
        self.num_envs, self.layout, self.course = num_envs, races.layout, races.native.course()
        self.metadata = {**self.metadata, "autoreset_mode": mode, "render_fps": races.steps_per_second}
        self.single_action_space, self.single_observation_space = races.action_space, races.observation_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

    @property
    def simulation(self) -> Simulation:
        """The races on the first agent's track, for a `Replay`, your own observations or placing cars."""
        return self._races.simulation()

    def car(self, agent: int) -> tuple[Simulation, int]:
        """The simulation that an agent is in for this episode, and its row there."""
        return self._races.simulation(agent), self._races.native.place_of(agent)[1]

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        """Starts races afresh. The same seeds and actions give the same episodes.

        The options have one value for each agent. `reset_mask` chooses whose races start, `track` is an index
        in the list of tracks, and `poses` are rows of x, y, heading and perhaps speed.
        """
        first = seed if seed is None or isinstance(seed, int | np.integer) else next(iter(seed), None)
        super().reset(seed=None if first is None else int(first))
        observations = self._races.reset(self.np_random, seed, options)
        return observations, self._races.infos(np.zeros(self.num_envs, int))

    def step(self, actions: ArrayLike) -> tuple[Singles, Doubles, Flags, Flags, dict[str, Any]]:
        """Gives the observations, rewards, terminations, truncations and infos."""
        observations, rewards, ends = self._races.step(actions, (self.num_envs, 2))
        info = self._races.infos(ends)
        if self.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP and (ended := info["_end"]).any():
            last = np.full(self.num_envs, None)
            for agent, row in zip(
                np.flatnonzero(ended), self._races.native.final_observations(), strict=True
            ):
                last[agent] = row
            final = {name: value & ended if name[0] == "_" else value for name, value in info.items()}
            info = self._races.infos(np.zeros_like(ends), begun=True)
            info |= {"final_obs": last, "_final_obs": ended, "final_info": final, "_final_info": ended}
        return observations, rewards, TERMINATES[ends], TRUNCATES[ends], info

    def render(self) -> tuple[Picture, ...] | None:
        """With the mode "rgb_array", a picture from above each agent's car."""
        return tuple(map(self._races.picture, range(self.num_envs))) if self.render_mode else None


class SingleRacingEnv(gymnasium.Env[Singles, ArrayLike]):
    """One learning car, with the arguments of `RacingEnv`. It is what `gymnasium.make` gives.

    It has no limit on its steps by default, since `make` adds one. With `replay`, each episode is filmed.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 15}  # noqa: RUF012

    def __init__(
        self,
        track: Tracks = None,
        vehicle: Vehicles = None,
        *,
        render_mode: str | None = None,
        replay: bool = False,
        **options: "Unpack[Options]",
    ) -> None:
        if options.get("agents", 1) != 1:
            raise ValueError(
                "agents must be 1 here; for more, use gymnasium.make_vec or trackspace.pettingzoo"
            )
        self.render_mode, self._is_filmed = check_render_mode(render_mode), replay
        self._races = races = Races(None, track, vehicle, "Disabled", {"max_episode_steps": None, **options})
        self.metadata = {**self.metadata, "render_fps": races.steps_per_second}
        self.layout, self.action_space = races.layout, races.action_space
        self.observation_space = races.observation_space

    @property
    def simulation(self) -> Simulation:
        """The race of this episode, with the agent in its last row."""
        return self._races.simulation()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        """Starts an episode. The options are `track` and `poses`, as for `RacingEnv`."""
        super().reset(seed=seed)
        return self._races.reset(self.np_random, seed, options, self._is_filmed)[0], self._races.native.info(
            0
        )

    def step(self, action: ArrayLike) -> tuple[Singles, float, bool, bool, dict[str, Any]]:
        """Gives the observation, reward, termination, truncation and info."""
        observations, rewards, ends = self._races.step(action, (2,))
        end, info = ends.item(), self._races.native.info(0)
        return observations[0], rewards.item(), TERMINATES.item(end), TRUNCATES.item(end), info

    def render(self) -> Picture | None:
        """With the mode "rgb_array", a picture from above the car."""
        return self._races.picture(0) if self.render_mode else None

    def save_replay(self, path: Path) -> None:
        """Writes the episode so far as a web page."""
        self._races.save_replay(path)


gymnasium.register(
    "trackspace/Racing-v0",
    entry_point="trackspace.gym:SingleRacingEnv",
    vector_entry_point="trackspace.gym:RacingEnv",
    max_episode_steps=1000,
)
