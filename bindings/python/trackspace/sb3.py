"""The learning environment for Stable-Baselines3. It needs the package's `sb3` extra."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from ._arrays import Singles
from ._learning import TRUNCATES, Options, Races, Tracks, Vehicles, check_render_mode
from ._picture import Picture

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["RacingVecEnv"]


class RacingVecEnv(VecEnv):
    """`num_envs` learning cars, with the arguments of `trackspace.gym.RacingEnv`.

    They have no separate environment objects, so attributes and methods are those of this one.
    """

    def __init__(
        self,
        num_envs: int = 1,
        track: Tracks = None,
        vehicle: Vehicles = None,
        *,
        render_mode: str | None = None,
        **options: "Unpack[Options]",
    ) -> None:
        self._races = races = Races(num_envs, track, vehicle, "SameStep", options)
        self.render_mode, self.layout = check_render_mode(render_mode), races.layout
        self._random, self._actions = np.random.default_rng(), np.zeros((num_envs, 2))
        super().__init__(num_envs, races.observation_space, races.action_space)
        self.metadata["render_fps"] = races.steps_per_second

    def reset(self) -> Singles:
        """Uses the seeds and options that were set since the last reset."""
        if self._seeds[0] is not None:
            self._random = np.random.default_rng(self._seeds[0])
        names = {name for options in self._options for name in options}
        if any(options.keys() != names for options in self._options):
            raise ValueError("every environment must be given the same options, each with its own value")
        options = {name: np.squeeze([own[name] for own in self._options]) for name in names}
        observations = self._races.reset(self._random, self._seeds[0], options)
        self.reset_infos = [self._races.native.info(agent) for agent in range(self.num_envs)]
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: np.ndarray[Any, Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        native = self._races.native
        observations, rewards, ends = self._races.step(self._actions, (self.num_envs, 2))
        infos = [native.info(agent) for agent in range(self.num_envs)]
        for info, is_truncated in zip(infos, TRUNCATES[ends].tolist(), strict=True):
            info["TimeLimit.truncated"] = is_truncated
        for agent, last in zip(np.flatnonzero(ends).tolist(), native.final_observations(), strict=True):
            infos[agent]["terminal_observation"], self.reset_infos[agent] = last, native.info(agent, True)
        return observations, rewards.astype(np.float32), ends > 0, infos

    def get_images(self) -> Sequence[Picture]:
        return [self._races.picture(agent) for agent in range(self.num_envs)]

    def close(self) -> None:
        """There is nothing to close."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *arguments: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> list[Any]:
        result = getattr(self, method_name)(*arguments, **keywords)
        return [result for _ in self._get_indices(indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
