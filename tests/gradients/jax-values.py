"""Writes jax-values.json: the arguments, the value and the gradients that JAX gives for each of programs.js.

Usage: python tests/gradients/jax-values.py > tests/gradients/jax-values.json
"""
import json

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update('jax_enable_x64', True)
generator = np.random.default_rng(1)


def some(*shape):
    """Returns numbers that float32 holds exactly."""
    return generator.integers(-1023, 1024, shape) / 1024


def network(w1, w2, x):
    scores = jnp.maximum(x @ w1, 0) @ w2
    return (jax.nn.logsumexp(scores, axis=1) - scores[:, 0]).sum()


def n_body(position, mass):
    d = position[None] - position[:, None]
    return (d * (mass / ((d * d).sum(axis=2) + 0.1) ** 1.5)[:, :, None]).sum(axis=1)


def wave(start, speed):
    before = now = start
    for _ in range(50):
        before, now = now, 2 * now - before + speed * (jnp.roll(now, 1) + jnp.roll(now, -1) - 2 * now)
    return (now * now).sum()


def pendulum(angle, gravity):
    def step(state, _):
        speed = state[1] - 0.01 * gravity * jnp.sin(state[0])
        return (state[0] + 0.01 * speed, speed), None

    return jax.lax.scan(step, (angle, 0 * angle), length=500)[0][0]


def functions(a):
    inside = jnp.arcsin(a) + 2 * jnp.arccos(a) + jnp.arctanh(a) + jnp.arccosh(2 + a) + jnp.log1p(a)
    angles = jnp.sin(a) * jnp.cos(a) + jnp.tan(a) + jnp.arctan(a) + jnp.arctan2(a, 1 + a) + jnp.hypot(a, 2 * a + 1)
    growth = jnp.sinh(a) * jnp.cosh(a) + jnp.tanh(a) + jnp.arcsinh(a) + jnp.exp(a) * jnp.expm1(a) + (2 + a) ** a
    return inside + angles + growth + jnp.log(2 + a) * jnp.log2(3 + a) + jnp.log10(2 + a) + jnp.cbrt(2 + a) / jnp.sqrt(3 + a)


def kinks(a, b):
    return jnp.stack([jnp.abs(a), jnp.minimum(a, b), jnp.maximum(a, b), jnp.floor(a) + jnp.sign(b), jnp.hypot(a, b),
                      jnp.fmod(a, b + 3), a ** 2], axis=1)


def sample(table, place):
    at = 3 * place + 3
    low = jnp.floor(at).astype(int)
    return table[low] + (at - low) * (table[low + 1] - table[low])


def histogram(place, weight):
    return jnp.zeros(4).at[jnp.floor(2 * place + 2).astype(int)].add(weight * place)


def softmax(a):
    e = jnp.exp(a - a.max())
    return e / e.sum()


PROGRAMS = {
    'line': (lambda w, x, y: ((w[0] * x + w[1] - y) ** 2).sum(), [some(2), some(9), some(9)]),
    'product': (lambda a, b: a @ b, [some(3, 20), some(20, 4)]),
    'convolution': (lambda a, w: jax.scipy.signal.correlate2d(a, w, 'same'), [some(5, 6), some(3, 3)]),
    'pooling': (lambda a: a.reshape(2, 2, 3, 2).max(axis=(1, 3)), [some(4, 6)]),
    'network': (network, [some(3, 5), some(5, 2), some(6, 3)]),
    'n-body': (n_body, [some(7, 3), 1 + some(7) / 2]),
    'wave': (wave, [some(12), 0.25]),
    'pendulum': (pendulum, [some(5), 9.75]),
    'functions': (functions, [some(6) / 2]),
    'kinks': (kinks, [np.array([0., 1, -7, 2]), np.array([0., 1, -1, 3])]),
    'ties': (lambda a: a.max(axis=1), [np.array([[1., 3, 3, 3], [2, 2, 0, 1], [5, 4, 4, 4]])]),
    'sample': (sample, [some(8), some(10)]),
    'histogram': (histogram, [some(11), some(11)]),
    'scan and sort': (lambda a: jnp.sort(jnp.cumsum(a * a - a)), [some(9)]),
    'softmax': (softmax, [some(7)]),
}

lines = []
for name, (forward, values) in PROGRAMS.items():
    value, back = jax.vjp(forward, *map(jnp.array, values))
    seed = some(*value.shape)
    entry = {'values': values, 'seed': seed, 'value': value, 'gradients': back(jnp.array(seed))}
    lines.append(f'{json.dumps(name)}: {json.dumps(entry, default=lambda array: array.tolist())}')
print('{\n' + ',\n'.join(lines) + '\n}')
