"""What all fronts of the learning environment share: its arguments, its resets and its native step."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final, Literal, TypeAlias, TypedDict

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Doubles, Flags, Indices, Singles, table
from ._lines import Vehicle
from ._native import Engine, Environment, Replay, Scanner, Simulation, Track, load_vehicle
from ._picture import Picture, draw

Path: TypeAlias = str | os.PathLike[str]
Tracks: TypeAlias = Track | Path | Sequence[Track | Path] | None
Vehicles: TypeAlias = Vehicle | Path | Sequence[Vehicle | Path] | None
Range: TypeAlias = float | tuple[float, float] | list[float]

END_NAMES = np.array([None, *(name for name, _ in Environment.ends())])
"""By the number of an end, which is 0 while an episode goes on. So are the next two."""
TERMINATES = np.array([False, *(not cut_off for _, cut_off in Environment.ends())])
TRUNCATES = np.array([False, *(cut_off for _, cut_off in Environment.ends())])
RESET_OPTIONS = ("reset_mask", "poses", "track")

_GENERATED: Final = ("oval", "figure8", "coaster", "endurance", "circuit")
_NO_LIMIT = 2**63


class Options(TypedDict, total=False):
    """The keywords of every front. `RacingEnv` describes them."""

    agents: int
    opponents: int
    model: Literal["point", "single-track"] | None
    crash: Literal["bump", "terminate", "solid", "ignore"]
    tick: float | None
    ticks_per_step: int
    laps: int | None
    max_episode_steps: int | None
    start_speed: Range
    friction: Range | None
    mass: Range | None
    distances: Sequence[float]
    turning: bool
    neighbours: int
    lidar: int | Mapping[str, Any] | None
    engine: Engine | None


_DEFAULTS: Final[Options] = {
    "agents": 1,
    "opponents": 0,
    "model": None,
    "crash": "bump",
    "tick": None,
    "ticks_per_step": 4,
    "laps": None,
    "max_episode_steps": 1000,
    "start_speed": (0.3, 0.7),
    "friction": None,
    "mass": None,
    "distances": (5, 10, 20, 40, 80, 160),
    "turning": False,
    "neighbours": 0,
    "lidar": None,
    "engine": None,
}


@dataclass(frozen=True)
class Settings:
    """The options as the native environment reads them."""

    races: int
    autoreset: str
    agents: int
    opponents: int
    crash: str
    tick: float | None
    ticks_per_step: int
    laps: int | None
    max_steps: int
    start_speed: list[float]
    friction: list[float] | None
    mass: list[float] | None
    distances: list[float]
    turning: bool
    neighbours: int
    lidar: Scanner | None
    engine: Engine | None


def _settings(slots: int | None, autoreset: str, options: Options) -> Settings:
    if unknown := [name for name in options if name not in _DEFAULTS]:
        raise TypeError(f"there is no argument {unknown[0]!r}; there are {', '.join(_DEFAULTS)}")
    given: dict[str, Any] = {**_DEFAULTS, **options, "num_envs": slots}
    counts = {"num_envs": 1, "agents": 1, "ticks_per_step": 1, "max_episode_steps": 1, "laps": 1}
    for name, least in {**counts, "opponents": 0, "neighbours": 0}.items():
        if given[name] is not None and given[name] < least:
            raise ValueError(f"{name} must be at least {least}, but is {given[name]}")
    races, left_over = divmod(given.pop("num_envs") or given["agents"], given["agents"])
    if left_over:
        raise ValueError(
            f"num_envs counts agents, so it must be a multiple of {given['agents']}, but is {slots}"
        )
    for name in ("start_speed", "friction", "mass"):
        if given[name] is not None:
            given[name] = table(given[name], name, float, None, 2).tolist()
    if (lidar := given["lidar"]) is not None:
        given["lidar"] = Scanner(None, **lidar) if isinstance(lidar, Mapping) else Scanner(None, lidar)
    given["distances"] = table(given["distances"], "distances", float, None, None).tolist()
    given["max_steps"] = int(min(given.pop("max_episode_steps") or _NO_LIMIT, _NO_LIMIT))
    del given["model"]
    return Settings(races, autoreset, **given)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Sequence | np.ndarray) and not isinstance(value, str) else [value]


def _track(track: Track | Path | None) -> Track:
    if track is None or isinstance(track, Track):
        return track or Track.generate("figure8")
    for kind in _GENERATED:
        if track == kind and not os.path.isfile(kind):
            return Track.generate(kind)
    return Track.load(track)


def _vehicle(vehicle: Vehicle | Path | None, model: Literal["point", "single-track"] | None) -> Vehicle:
    if vehicle is None:
        vehicle = Vehicle()
    elif not isinstance(vehicle, Vehicle):
        vehicle = load_vehicle(vehicle)
    return dataclasses.replace(vehicle, model=model) if model else vehicle


def check_render_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"render_mode must be None or 'rgb_array', but is {render_mode!r}")
    return render_mode


class Races:
    """A native environment with `slots` agents in all, or with one race if that is None."""

    def __init__(
        self, slots: int | None, track: Tracks, vehicle: Vehicles, autoreset: str, options: Options
    ) -> None:
        self.settings = _settings(slots, autoreset, options)
        self.tracks = [_track(each) for each in _listed(track)]
        self.vehicles = [_vehicle(each, options.get("model")) for each in _listed(vehicle)]
        self.native = Environment(self.tracks, self.vehicles, self.settings)
        self.slots = self.settings.races * self.settings.agents
        self.layout = {name: slice(start, end) for name, start, end in self.native.layout()}
        self.action_space = gymnasium.spaces.Box(*np.array(self.native.action_range(), np.float32))
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (self.layout["lidar"].stop,))
        self.steps_per_second = 1 / (self.native.tick() * self.settings.ticks_per_step)
        lidar = options.get("lidar")
        self._mount = lidar.get("mount", (0, 0)) if isinstance(lidar, Mapping) else (0, 0)
        self._has_begun = False
        self._replay: Replay | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "native": self.native.save_bytes(), "_replay": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.native = Environment(self.tracks, self.vehicles, self.settings)
        self.native.restore_bytes(state["native"])

    def reset(
        self,
        random: np.random.Generator,
        seed: int | Sequence[int | None] | None,
        options: Mapping[str, Any] | None,
        film: bool = False,
    ) -> Singles:
        """A race takes the seed, and the track, of its first agent. One number seeds the agents in turn."""
        options, agents = options or {}, self.settings.agents
        if unknown := [name for name in options if name not in RESET_OPTIONS]:
            raise ValueError(f"reset has no option {unknown[0]!r}; it has {', '.join(RESET_OPTIONS)}")
        mask = table(options.get("reset_mask", True), "reset_mask", bool, None, self.slots)
        if not mask.all():
            self._check_begun()
        seeds = self._seeds(random, seed, bool(mask.all()))
        tracks = [None] * self.slots
        if options.get("track") is not None:
            tracks = table(options["track"], "track", np.uint32, None, self.slots).tolist()
        poses = self._poses(options.get("poses"))
        firsts = (agents * np.flatnonzero(mask.reshape(-1, agents).any(axis=1))).tolist()
        observations = self.native.reset(
            [(at // agents, seeds[at], tracks[at], poses[at : at + agents]) for at in firsts]
        )
        self._has_begun = True
        self._replay = Replay(self.simulation()) if film else None
        self._film(observations)
        return observations

    def _seeds(
        self, random: np.random.Generator, seed: int | Sequence[int | None] | None, is_whole: bool
    ) -> Sequence[int | None]:
        if seed is None:
            if not is_whole:
                return [None] * self.slots
            seed = int(random.integers(2**63))
        seeds = range(seed, seed + self.slots) if isinstance(seed, int | np.integer) else seed
        if len(seeds) != self.slots:
            raise ValueError(f"there must be one seed or {self.slots}, but there are {len(seeds)}")
        return [None if each is None else int(each) % 2**64 for each in seeds]

    def _poses(self, given: ArrayLike | None) -> list[list[float]]:
        if given is None:
            return []
        width = 4 if np.shape(given)[-1:] == (4,) else 3
        poses: list[list[float]] = np.pad(
            table(given, "poses", float, width, self.slots), [(0, 0), (0, 4 - width)]
        ).tolist()
        return poses

    def step(self, actions: ArrayLike, shape: tuple[int, ...]) -> tuple[Singles, Doubles, Indices]:
        """Gives the observations, the rewards and the numbers of the ends."""
        self._check_begun()
        controls = np.asarray(actions, np.float32, order="C")
        if controls.shape != shape:
            raise ValueError(f"actions must have the shape {shape}, but have {controls.shape}")
        stepped = self.native.step(controls)
        self._film(stepped[0])
        return stepped

    def infos(self, ends: Indices, begun: bool = False) -> dict[str, Any]:
        """As a vector environment gives them: arrays, each with a mask of the agents that it holds for."""
        infos = self.native.infos(begun)
        everyone: Flags = np.ones(self.slots, bool)
        masks = dict.fromkeys(infos, everyone) | dict.fromkeys(
            ("lap_time", "best_lap_time"), infos["laps"] > 0
        )
        infos["end"], masks["end"] = np.empty(self.slots, object), ends > 0
        infos["end"][masks["end"]] = END_NAMES[ends[masks["end"]]]
        return infos | {f"_{name}": mask for name, mask in masks.items()}

    def simulation(self, agent: int = 0) -> Simulation:
        self._check_begun()
        return self.native.simulation(self.native.place_of(agent)[0])

    def picture(self, agent: int) -> Picture:
        cars = self.settings.agents + self.settings.opponents
        simulation, row = self.simulation(agent), self.native.place_of(agent)[1]
        vehicle = self.vehicles[self.native.info(agent, True)["vehicle"]]
        return draw(simulation, row, range(row - row % cars, row - row % cars + cars), vehicle)

    def save_replay(self, path: Path) -> None:
        self._check_begun()
        if self._replay is None:
            raise ValueError("the episode was not filmed; make the environment with replay=True")
        self._replay.save(self.simulation(), path)

    def _film(self, observations: Singles) -> None:
        if self._replay is None:
            return
        simulation, lidar = self.simulation(), self.settings.lidar
        self._replay.record(simulation)
        if lidar is not None:
            for agent, ranges in enumerate(observations[:, self.layout["lidar"]]):
                self._replay.record_scan(
                    simulation, self.native.place_of(agent)[1], lidar.angles, ranges, mount=self._mount
                )

    def _check_begun(self) -> None:
        if not self._has_begun:
            raise gymnasium.error.ResetNeeded("call reset first")
