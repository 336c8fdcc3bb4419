"""Compiled simulators of four Gymnasium environments, which make thousands of runs affordable.

They start from Gymnasium's state for a seed, and `Simulator.verify` compares their returns with
Gymnasium's. A policy is a feed-forward graph, so that NEAT's networks run on the same code.
"""

from functools import lru_cache
from math import cos, exp, pi, sin

import numpy as np
from numba import njit

from csmtl_weka.evolution import Environment, Network, Population

CARTPOLE, ACROBOT, PENDULUM, MOUNTAIN_CAR = range(4)
# The code, the time limit, and the lower and upper corners of the initial state.
_DEFINITIONS = {
    "CartPole-v1": (CARTPOLE, 500, [-0.05] * 4, [0.05] * 4),
    "Acrobot-v1": (ACROBOT, 500, [-0.1] * 4, [0.1] * 4),
    "Pendulum-v1": (PENDULUM, 200, [-pi, -1, 0, 0], [pi, 1, 0, 0]),
    "MountainCar-v0": (MOUNTAIN_CAR, 200, [-0.6, 0, 0, 0], [-0.4, 0, 0, 0]),
}


@njit
def _clip(value, limit):
    return min(max(value, -limit), limit)


@njit
def _wrap(angle):
    return (angle + pi) % (2 * pi) - pi


@njit
def _get_acrobot_derivatives(first, second, first_speed, second_speed, torque):
    """Sutton & Barto's equations, for links of unit mass, length and inertia."""
    inertia, coupling = 3.5 + cos(second), 1.25 + 0.5 * cos(second)
    outer_force = 4.9 * sin(first + second)
    inner_force = outer_force + 14.7 * sin(first)
    inner_force -= sin(second) * second_speed * (0.5 * second_speed + first_speed)
    force = torque + coupling / inertia * inner_force - outer_force
    acceleration = (force - 0.5 * first_speed**2 * sin(second)) / (1.25 - coupling**2 / inertia)
    return (
        first_speed,
        second_speed,
        -(coupling * acceleration + inner_force) / inertia,
        acceleration,
    )


@njit
def _step_acrobot(a, b, c, d, torque):
    """A Runge-Kutta step of 0.2 seconds."""
    slope, total = (0.0, 0.0, 0.0, 0.0), (a, b, c, d)
    for offset, weight in (0.0, 0.2 / 6), (0.1, 0.2 / 3), (0.1, 0.2 / 3), (0.2, 0.2 / 6):
        p, q, r, s = slope
        slope = _get_acrobot_derivatives(
            a + offset * p, b + offset * q, c + offset * r, d + offset * s, torque
        )
        p, q, r, s = slope
        total = (
            total[0] + weight * p,
            total[1] + weight * q,
            total[2] + weight * r,
            total[3] + weight * s,
        )
    return _wrap(total[0]), _wrap(total[1]), _clip(total[2], 4 * pi), _clip(total[3], 9 * pi)


@njit
def _step(code, state, output, choice):
    """The next state, the reward, and whether the episode has terminated."""
    a, b, c, d = state
    if code == CARTPOLE:
        push = (20.0 * choice - 10 + 0.05 * d**2 * sin(c)) / 1.1
        spin = (9.8 * sin(c) - cos(c) * push) / (0.5 * (4 / 3 - 0.1 * cos(c) ** 2 / 1.1))
        thrust = push - 0.05 * spin * cos(c) / 1.1
        state = a + 0.02 * b, b + 0.02 * thrust, c + 0.02 * d, d + 0.02 * spin
        return state, 1.0, abs(state[0]) > 2.4 or abs(state[2]) > pi / 15
    if code == ACROBOT:
        state = _step_acrobot(a, b, c, d, choice - 1.0)
        terminated = -cos(state[0]) - cos(state[0] + state[1]) > 1
        return state, terminated - 1.0, terminated
    if code == PENDULUM:
        torque = 4 / (1 + exp(-_clip(output, 60))) - 2
        speed = _clip(b + 0.05 * (15 * sin(a) + 3 * torque), 8)
        reward = -(_wrap(a) ** 2 + 0.1 * b**2 + 0.001 * torque**2)
        return (a + 0.05 * speed, speed, c, d), reward, False
    speed = _clip(b + 0.001 * (choice - 1) - 0.0025 * cos(3 * a), 0.07)
    position = max(a + speed, -1.2)
    speed = max(speed, 0.0) if position == -1.2 else speed
    return (position, speed, c, d), -1.0, position >= 0.5 and speed >= 0


@njit
def _observe(code, state, values):
    a, b, c, d = state
    if code == ACROBOT:
        values[1], values[2], values[3], values[4] = cos(a), sin(a), cos(b), sin(b)
        values[5], values[6] = c, d
    elif code == PENDULUM:
        values[1], values[2], values[3] = cos(a), sin(a), b
    else:
        values[1], values[2], values[3], values[4] = state


@njit(fastmath=True)
def _run_episodes(code, max_steps, starts, graphs, output_count):
    """A graph is nodes by (1, inputs, nodes). Its last nodes are linear, and are the outputs."""
    _, node_count, width = graphs.shape
    returns, values = np.zeros(len(graphs)), np.ones(width + 4)
    first_node, first_output = width - node_count, width - output_count
    for episode, graph in enumerate(graphs):
        state = starts[episode, 0], starts[episode, 1], starts[episode, 2], starts[episode, 3]
        for _ in range(max_steps):
            _observe(code, state, values)
            choice = 0
            for node in range(first_node, width):
                total = 0.0
                for source in range(node):
                    weight = graph[node - first_node, source]
                    if weight != 0:
                        total += weight * values[source]
                values[node] = 1 / (1 + exp(-_clip(total, 60))) if node < first_output else total
                if node > first_output and total > values[first_output + choice]:
                    choice = node - first_output
            state, reward, terminated = _step(code, state, values[first_output], choice)
            returns[episode] += reward
            if terminated:
                break
    return returns


@lru_cache(maxsize=4096)
def _draw_uniforms(seed):
    return np.random.default_rng(seed).random(4)


def to_graphs(population):
    count, input_count, hidden_count = population.hidden_weights.shape
    node_count = hidden_count + population.output_weights.shape[-1]
    graphs = np.zeros((count, node_count, 1 + input_count + node_count))
    graphs[..., 0] = np.concatenate([population.hidden_biases, population.output_biases], -1)[:, 0]
    graphs[:, :hidden_count, 1 : 1 + input_count] = population.hidden_weights.mT
    graphs[:, hidden_count:, 1 + input_count :][..., :hidden_count] = population.output_weights.mT
    return graphs


class Simulator:
    """A vectorized objective that equals `Environment(environment_id)`."""

    def __init__(self, environment_id):
        self.environment = Environment(environment_id)
        self._code, self._max_steps, *corners = _DEFINITIONS[environment_id]
        self._low, self._high = np.array(corners, float)

    def __call__(self, population, seed):
        return self.compute_losses(to_graphs(population), seed)

    def compute_losses(self, graphs, seeds):
        uniforms = np.array([_draw_uniforms(seed) for seed in seeds.tolist()])
        starts = self._low + (self._high - self._low) * uniforms
        output_count = self.environment.output_count
        return -_run_episodes(self._code, self._max_steps, starts, graphs, output_count)

    def verify(self, network: Network, episode_count=10):
        """Rounding can change a chaotic episode, so most returns must agree, and not all."""
        seeds = np.arange(episode_count)
        genomes = np.tile(network.to_genome(), (episode_count, 1))
        actual = -self(Population(genomes, network.layout, True), seeds)
        expected = self.environment.compute_returns(network, seeds)
        assert np.isclose(actual, expected, rtol=1e-3).mean() >= 0.8, (actual, expected)
