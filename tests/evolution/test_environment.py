import sys
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from csmtl_weka.cli import main
from csmtl_weka.errors import CsmtlError, InputError
from csmtl_weka.evolution import Environment, Network, evolve_environment, load


class EndlessEnvironment(gymnasium.Env):
    """Never terminates, gives a reward of 1, and checks that each action is in its space."""

    def __init__(self, observation_space, action_space):
        self.observation_space, self.action_space = observation_space, action_space

    def reset(self, *, seed=None, options=None):
        self.observation_space.seed(seed)
        return self.observation_space.sample(), {}

    def step(self, action):
        assert self.action_space.contains(action), action
        return self.observation_space.sample(), 1, False, False, {}


@pytest.fixture
def create_environment():
    gymnasium.register("Endless-v0", EndlessEnvironment)
    yield lambda observations, actions, **options: Environment(
        "Endless-v0", observation_space=observations, action_space=actions, **options
    )
    del gymnasium.registry["Endless-v0"]


def draw_policy(environment):
    shapes = (
        (environment.input_count, 3),
        3,
        (3, environment.output_count),
        environment.output_count,
    )
    rng = np.random.default_rng(0)
    return Network(*(rng.normal(0, 2, shape) for shape in shapes), linear=True)


@pytest.mark.parametrize("name", ["CartPole-v1", "Pendulum-v1", "FrozenLake-v1", "Blackjack-v1"])
def test_returns_equal_those_of_a_plain_gymnasium_loop(name):
    environment = Environment(name, max_episode_steps=30)
    policy, instance, expected = draw_policy(environment), gymnasium.make(name, 30), []
    for seed in range(40):
        (observation, _), total, is_done = instance.reset(seed=seed), 0, False
        while not is_done:
            action = environment.choose_action(policy, observation)
            observation, reward, terminated, truncated, _ = instance.step(action)
            total, is_done = total + reward, terminated or truncated
        expected.append(total)
    np.testing.assert_allclose(environment.compute_returns(policy, range(40)), expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("action_space", "outputs", "expected"),
    [
        (spaces.Discrete(3, start=-1), [0, 1, 2], 1),
        (spaces.Box(1, 5, (1, 2)), [0, np.log(3)], [[3, 4]]),
        (spaces.Box(np.float32([0, -np.inf]), np.float32([np.inf] * 2)), [-7, -7], [0, -7]),
        (spaces.Box(0, 10, (1,), int), [np.log(2)], [7]),
    ],
)
def test_outputs_map_to_the_action_space(action_space, outputs, expected, create_environment):
    observation_space = spaces.Dict(a=spaces.Discrete(3), b=spaces.Box(0, 1, (2, 2)))
    environment = create_environment(observation_space, action_space, max_episode_steps=5)
    policy = draw_policy(environment)
    policy = replace(policy, output_weights=0 * policy.output_weights, output_biases=outputs)
    action = environment.choose_action(policy, observation_space.sample())
    assert environment.input_count == 7 and np.array_equal(action, expected)
    assert environment.compute_returns(policy, [0]) == 5


def test_an_environment_with_no_time_limit_ends(create_environment):
    environment = create_environment(spaces.Discrete(2), spaces.Discrete(2))
    assert environment.compute_returns(draw_policy(environment), [0]) == 1000


def test_unusable_environments_name_their_cause(create_environment, monkeypatch):
    with pytest.raises(InputError, match="only Discrete and Box"):
        create_environment(spaces.Discrete(2), spaces.MultiBinary(2))
    with pytest.raises(InputError, match="no fixed number of inputs"):
        create_environment(spaces.Sequence(spaces.Discrete(2)), spaces.Discrete(2))
    with pytest.raises(InputError, match="4 inputs and 2 outputs, not 3 and 1"):
        Environment("CartPole-v1").compute_returns(draw_policy(Environment("Pendulum-v1")), [0])
    with pytest.raises(InputError, match="Cannot create the environment 'CartPol-v1'"):
        evolve_environment("CartPol-v1")
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(CsmtlError, match=r"csmtl-weka\[gymnasium\]"):
        evolve_environment("CartPole-v1")


def test_the_command_solves_cartpole_and_continues_from_its_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = "evolve --environment CartPole-v1 --hidden 2 3 --test-episodes 8 --jobs 1".split()
    assert main([*command, "-o", "policy.json", "--plot", "curves.png"]) == 0
    assert "modules are removed" in capsys.readouterr().out
    result = load("policy.json")
    assert result.solved.all() and result.safe_mode()["return"].min() > 400
    assert Environment("CartPole-v1").compute_returns(result.best_network(), range(5)).mean() > 400
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert main([*command, "--initial", "policy.json", "-o", "next.json"]) == 0
    assert load("next.json").solved.all() and load("next.json").evaluations.max() < 80


def test_different_environments_give_one_result_on_any_workers(scheduler):
    environments = [
        Environment(name, max_episode_steps=10) for name in ("Pendulum-v1", "Acrobot-v1")
    ]
    local, remote = (
        evolve_environment(environments, 2, runs=2, evaluations=45, test_evaluations=3, **options)
        for options in ({}, {"scheduler": scheduler})
    )
    assert local.solved is None and local.network(0, 1).output_weights.shape == (2, 3)
    np.testing.assert_array_equal(remote.curves, local.curves)
