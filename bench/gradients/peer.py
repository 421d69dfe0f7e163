"""Times JAX's compiled value and gradient of one of the programs of programs.js, for main.js.

It reads the arguments as one line of JSON, and answers with the gradients. For each further line it calls for that many
milliseconds, and answers with the time of the fastest call.
"""
import json
import sys
import time

import jax
import jax.numpy as jnp


def n_body(position, mass):
    dx, dy, dz = (along[None, :] - along[:, None] for along in position)
    squared = dx * dx + dy * dy + dz * dz + 0.01
    pull = mass / (squared * jnp.sqrt(squared))
    return jnp.stack([(pull * d).sum(axis=1) for d in (dx, dy, dz)], axis=1).ravel()


def blobs(blob, picture):
    places = jnp.arange(128) / 64 - 1
    dx, dy = places[None, :, None] - blob[0], places[:, None, None] - blob[1]
    weight = jnp.exp(-(dx * dx + dy * dy) * (20 + 10 * blob[2]))
    return ((jnp.einsum('yxi,ci->cyx', weight, blob[3:]) - picture) ** 2).sum()


def stencil(start, goal):
    def step(u, _):
        p = jnp.pad(u, 1)
        around = p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:]
        return u + 0.2 * (around - 4 * u) + 0.01 * u * (1 - u * u), None

    return ((jax.lax.scan(step, start, length=256)[0] - goal) ** 2).sum()


def main():
    job = json.loads(sys.stdin.readline())
    forward = globals()[job['name']]
    values = [jnp.array(value, jnp.float32) for value in job['values']]
    seed, count = jnp.array(job['seed'], jnp.float32), job['count']

    @jax.jit
    def both(values, seed):
        value, back = jax.vjp(lambda *varied: forward(*varied, *values[count:]), *values[:count])
        return value, back(seed)

    print(json.dumps([gradient.tolist() for gradient in both(values, seed)[1]]), flush=True)
    for line in sys.stdin:
        times, end = [], time.perf_counter() + float(line) / 1000
        while not times or time.perf_counter() < end:
            start = time.perf_counter()
            jax.block_until_ready(both(values, seed))
            times.append(time.perf_counter() - start)
        print(1000 * min(times), flush=True)


main()
