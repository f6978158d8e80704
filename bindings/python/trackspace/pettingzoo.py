"""The learning environment for self-play with PettingZoo. It needs the package's `pettingzoo` extra."""

import copy
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike
from pettingzoo import ParallelEnv

from . import Simulation
from ._arrays import Singles
from ._learning import TERMINATES, TRUNCATES, Options, Path, Races, Tracks, Vehicles, check_render_mode
from ._picture import Picture

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["ParallelRacingEnv", "parallel_env"]

_Infos: TypeAlias = dict[str, dict[str, Any]]


class ParallelRacingEnv(ParallelEnv[str, Singles, ArrayLike]):
    """One race of the agents "car_0", "car_1" and so on, with the arguments of `trackspace.gym.RacingEnv`.

    There are two agents by default. One whose episode ends leaves the race, and the others go on. With
    `replay`, each episode is filmed.
    """

    metadata = {"name": "trackspace_racing_v0", "render_modes": ["rgb_array"], "is_parallelizable": True}  # noqa: RUF012

    def __init__(
        self,
        track: Tracks = None,
        vehicle: Vehicles = None,
        *,
        render_mode: str | None = None,
        replay: bool = False,
        **options: "Unpack[Options]",
    ) -> None:
        self.render_mode, self._is_filmed = check_render_mode(render_mode), replay
        self._races = races = Races(None, track, vehicle, "Disabled", {"agents": 2, **options})
        self.metadata = {**self.metadata, "render_fps": races.steps_per_second}
        self._slots = {f"car_{slot}": slot for slot in range(races.slots)}
        self.layout, self.possible_agents = races.layout, list(self._slots)
        self.agents: list[str] = []
        # Each agent's spaces have their own random numbers.
        self.action_spaces = {agent: copy.deepcopy(races.action_space) for agent in self._slots}
        self.observation_spaces = {agent: copy.deepcopy(races.observation_space) for agent in self._slots}
        self._random = np.random.default_rng()

    @property
    def simulation(self) -> Simulation:
        """The race of this episode, with the agents in its last rows."""
        return self._races.simulation()

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Singles], _Infos]:
        """The options are `track` and `poses`. PettingZoo requires that others are ignored."""
        if seed is not None:
            self._random = np.random.default_rng(seed)
        known = {name: value for name, value in (options or {}).items() if name in ("track", "poses")}
        observations = self._races.reset(self._random, seed, known, self._is_filmed)
        self.agents = list(self._slots)
        return self._by_agent(observations), self._infos()

    def step(
        self, actions: dict[str, ArrayLike]
    ) -> tuple[dict[str, Singles], dict[str, float], dict[str, bool], dict[str, bool], _Infos]:
        """Takes an action for every agent that is still racing."""
        controls = np.zeros((len(self._slots), 2))
        for agent in self.agents:
            if np.shape(actions.get(agent, ())) != (2,):
                raise ValueError(f"{agent} needs an action of two numbers, but got {actions.get(agent)!r}")
            controls[self._slots[agent]] = actions[agent]
        observations, rewards, ends = self._races.step(controls, controls.shape)
        stepped = (
            self._by_agent(observations),
            self._by_agent(rewards.tolist()),
            self._by_agent(TERMINATES[ends].tolist()),
            self._by_agent(TRUNCATES[ends].tolist()),
            self._infos(),
        )
        self.agents = [agent for agent in self.agents if not ends[self._slots[agent]]]
        return stepped

    def render(self) -> Picture | None:
        """With the mode "rgb_array", a picture from above the first agent that is still racing."""
        return (
            self._races.picture(self._slots[self.agents[0]] if self.agents else 0)
            if self.render_mode
            else None
        )

    def save_replay(self, path: Path) -> None:
        """Writes the episode so far as a web page."""
        self._races.save_replay(path)

    def _by_agent(self, values: Any) -> dict[str, Any]:
        return {agent: values[self._slots[agent]] for agent in self.agents}

    def _infos(self) -> _Infos:
        return {agent: self._races.native.info(self._slots[agent]) for agent in self.agents}


parallel_env = ParallelRacingEnv
"""The name that PettingZoo's own environments have."""
