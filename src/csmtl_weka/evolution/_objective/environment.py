"""A Gymnasium environment as an objective: the negated return of one episode."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from csmtl_weka.errors import CsmtlError, InputError
from csmtl_weka.evolution._activation import sigmoid
from csmtl_weka.evolution._network import Network, Population

# The time limit for an environment that is registered without one.
_DEFAULT_MAX_STEPS = 1_000
# Some environments write an infinite bound as the largest float32 or int64.
_MAX_FINITE_BOUND = 1e6
_MAX_INSTANCE_COUNT = 32


class Environment:
    """The environment that `gymnasium.make(environment_id, **options)` creates.

    A policy is a network with linear outputs, whose inputs are the flattened observation. For a
    Discrete action space the largest output is the action. For a Box, each output goes through a
    sigmoid that spans its bounds, or is clipped if a bound is infinite.
    """

    def __init__(self, environment_id: str, **options: Any) -> None:
        try:
            import gymnasium
        except ImportError as error:
            raise CsmtlError(
                "An environment needs Gymnasium: pip install 'csmtl-weka[gymnasium]'"
            ) from error
        try:
            instance = gymnasium.make(environment_id, **{"disable_env_checker": True, **options})
        except (gymnasium.error.Error, ImportError, TypeError, ValueError) as error:
            raise InputError(
                f"Cannot create the environment {environment_id!r}: {error}"
            ) from error
        with instance:
            self._spec: Any = instance.spec
            self._observation_space: Any = instance.observation_space
            self._action_space: Any = instance.action_space
        self.id: str = self._spec.id
        self.options = options
        self.reward_threshold: float | None = self._spec.reward_threshold
        self._instances: list[Any] = []
        self._is_discrete = isinstance(self._action_space, gymnasium.spaces.Discrete)
        if not self._is_discrete and not isinstance(self._action_space, gymnasium.spaces.Box):
            raise InputError(
                f"{self.id} has the action space {self._action_space}, "
                "but only Discrete and Box are supported."
            )
        if not self._observation_space.is_np_flattenable:
            raise InputError(
                f"{self.id} has the observation space {self._observation_space}, "
                "which has no fixed number of inputs."
            )
        self._is_box_observation = isinstance(self._observation_space, gymnasium.spaces.Box)
        self.input_bounds = _get_bounds(gymnasium.spaces.flatten_space(self._observation_space))
        self.input_count = len(self.input_bounds[0])
        self.output_count: int = gymnasium.spaces.flatdim(self._action_space)
        if not self._is_discrete:
            self._low, self._high = _get_bounds(self._action_space)
            self._is_bounded = np.isfinite(self._low) & np.isfinite(self._high)
            self._offsets = np.where(self._is_bounded, self._low, 0)
            self._ranges = np.where(self._is_bounded, self._high, 0) - self._offsets

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return f"Environment({self.id!r}{options})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_instances": []}

    def close(self) -> None:
        """Release the simulators. They are created again on demand."""
        while self._instances:
            self._instances.pop().close()

    def choose_action(self, network: Network, observation: Any) -> Any:
        """The action that `network` takes, for `step` of your own instance of the environment."""
        self._check_network(network)
        return self._to_actions(network.predict(self._to_inputs(observation)[None]))[0]

    def compute_returns(self, network: Network, seeds: Sequence[int]) -> np.ndarray:
        """The return of `network` in one episode for each of `seeds`."""
        self._check_network(network)
        genomes = np.tile(network.to_genome(), (len(seeds), 1))
        return -self(Population(genomes, network.layout, network.linear), np.array(seeds))

    def __call__(self, population: Population, seed: np.ndarray) -> np.ndarray:
        """Minus the return of each network, in the episode that its `seed` starts."""
        import gymnasium

        while len(self._instances) < min(len(population), _MAX_INSTANCE_COUNT):
            max_steps = self._spec.max_episode_steps or _DEFAULT_MAX_STEPS
            self._instances.append(gymnasium.make(self._spec, max_episode_steps=max_steps))
        losses = np.zeros(len(population))
        inputs = np.zeros((len(population), 1, self.input_count))
        # The episodes run in lockstep, so that one prediction serves them all.
        for start in range(0, len(population), _MAX_INSTANCE_COUNT):
            running = list(zip(range(start, len(population)), self._instances, strict=False))
            for index, instance in running:
                inputs[index, 0] = self._to_inputs(instance.reset(seed=int(seed[index]))[0])
            while running:
                actions, unfinished = self._to_actions(population.predict(inputs)), []
                for index, instance in running:
                    observation, reward, terminated, truncated, _ = instance.step(actions[index])
                    losses[index] -= reward
                    if not (terminated or truncated):
                        inputs[index, 0] = self._to_inputs(observation)
                        unfinished.append((index, instance))
                running = unfinished
        return losses

    def _check_network(self, network: Network) -> None:
        layout = network.layout
        if (layout.input_count, layout.output_count) != (self.input_count, self.output_count):
            raise InputError(
                f"{self.id} needs a network of {self.input_count} inputs and {self.output_count} "
                f"outputs, not {layout.input_count} and {layout.output_count}."
            )

    def _to_inputs(self, observation: Any) -> np.ndarray:
        if self._is_box_observation:
            return np.asarray(observation).ravel()
        from gymnasium.spaces import flatten

        return np.asarray(flatten(self._observation_space, observation))

    def _to_actions(self, outputs: np.ndarray) -> Any:
        space, outputs = self._action_space, outputs.reshape(len(outputs), -1)
        if self._is_discrete:
            return (outputs.argmax(axis=1) + space.start).tolist()
        squashed = self._offsets + self._ranges * sigmoid(outputs)
        actions = np.where(self._is_bounded, squashed, outputs).clip(self._low, self._high)
        actions = actions if space.dtype.kind == "f" else actions.round()
        return actions.astype(space.dtype).reshape(-1, *space.shape)


def _get_bounds(box: Any) -> tuple[np.ndarray, np.ndarray]:
    low, high = (side.astype(float).ravel() for side in (box.low, box.high))
    return (
        np.where(low < -_MAX_FINITE_BOUND, -np.inf, low),
        np.where(high > _MAX_FINITE_BOUND, np.inf, high),
    )
