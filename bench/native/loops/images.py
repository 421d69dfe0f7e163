"""Compiles the image pipelines and stencils with Halide, each with a schedule that was tuned by timing.

Usage: images.py FOLDER. It writes an object for each pipeline, of which the first has Halide's runtime.
"""
import sys

import halide as hl

x, y, strip, row = hl.Var('x'), hl.Var('y'), hl.Var('strip'), hl.Var('row')
TARGET = hl.get_host_target().with_feature(hl.TargetFeature.NoAsserts).with_feature(hl.TargetFeature.NoBoundsQuery)
LANES = TARGET.natural_vector_size(hl.Float(32))
SWEEPS_A_CALL = 4  # columns/halide.c has this number too.


def func(value):
    made = hl.Func()
    made[x, y] = value
    return made


def array(*sizes):
    param = hl.ImageParam(hl.Float(32), len(sizes))
    stride = 1
    for axis, size in enumerate(sizes):
        param.dim(axis).set_bounds(0, size).set_stride(stride)
        stride *= size
    return param


def held(value, last):
    return hl.clamp(hl.likely(value), 0, last)


def in_strips(result, width, height, stages=(), rows=32, vectors=1, slides=False):
    """Gives each thread strips of rows, for which the stages are computed whole, or else in sliding windows."""
    result.bound(x, 0, width).bound(y, 0, height)
    result.output_buffer().dim(0).set_bounds(0, width).dim(1).set_bounds(0, height).set_stride(width)
    result.split(y, strip, row, rows).parallel(strip).vectorize(x, vectors * LANES)
    for stage in stages:
        stage.store_at(result, strip).compute_at(result, row if slides else strip).vectorize(x, vectors * LANES)
    return result


def convolution():
    image, weights = array(2048, 2048), array(7, 7)
    padded = func(image[held(x, 2047), held(y, 2047)])
    total = func(sum(padded[x + i - 3, y + j - 3] * weights[i, j] for j in range(7) for i in range(7)))
    return in_strips(total, 2048, 2048, [padded], vectors=4), [image, weights]


def life():
    cells = array(2048, 2048)
    column = func(sum(cells[x, (y + j) % 2048] for j in (-1, 0, 1)))
    wrapped = func(hl.select(x < 0, column[2047, y], x > 2047, column[0, y], hl.likely(column[held(x, 2047), y])))
    around = wrapped[x - 1, y] + wrapped[x, y] + wrapped[x + 1, y] - cells[x, y]
    lives = (around == 3) | ((around == 2) & (cells[x, y] == 1))
    return in_strips(func(hl.select(lives, hl.f32(1), hl.f32(0))), 2048, 2048, [column], vectors=2), [cells]


def sweeps(side):
    start = array(side, side)
    stages, last = [start], side - 1
    up, down = hl.max(y - 1, 0), hl.min(y + 1, last)
    for _ in range(SWEEPS_A_CALL):
        plate = stages[-1]
        total = plate[x, y] + plate[held(x - 1, last), y] + plate[held(x + 1, last), y] + plate[x, up] + plate[x, down]
        in_column = hl.select((y < 1) | (y >= last), plate[x, y], hl.likely(hl.f32(0.2) * total))
        stages.append(func(hl.select((x < 1) | (x >= last), plate[x, y], hl.likely(in_column))).bound(x, 0, side))
    return in_strips(stages[-1], side, side, stages[1:-1], rows=64), [start]


def image_filter():
    planes, last = array(1024, 1024, 3), 1023
    grey = func(sum(hl.f32(weight) * planes[x, y, plane] for plane, weight in enumerate((0.299, 0.587, 0.114))))
    across = func(hl.f32(0.25) * (grey[held(x - 1, last), y] + 2 * grey[x, y] + grey[held(x + 1, last), y]))
    left, right, up, down = held(x - 1, last), held(x + 1, last), hl.max(y - 1, 0), hl.min(y + 1, last)
    soft = func(hl.f32(0.25) * (across[x, up] + 2 * across[x, y] + across[x, down]))
    falling, rising = soft[right, down] - soft[left, up], soft[right, up] - soft[left, down]
    dx = falling + rising + 2 * (soft[right, y] - soft[left, y])
    dy = falling - rising + 2 * (soft[x, down] - soft[x, up])
    level = hl.min(2 * hl.sqrt(dx * dx + dy * dy), 1)
    grey.compute_at(across, y).vectorize(x, LANES)
    return in_strips(func(level * level * (3 - 2 * level)), 1024, 1024, [across, soft]), [planes]


def blur():
    image, weights = array(1920, 1080), array(17)
    padded = func(image[held(x, 1919), held(y, 1079)])
    across = func(sum(padded[x + i - 8, y] * weights[i] for i in range(17)))
    down = func(sum(across[x, y + i - 8] * weights[i] for i in range(17)))
    return in_strips(down, 1920, 1080, [padded, across], rows=270, vectors=4, slides=True), [image, weights]


PIPELINES = {
    'convolution': convolution,
    'life': life,
    'sweeps': lambda: sweeps(512),
    'large_sweeps': lambda: sweeps(4096),
    'filter': image_filter,
    'blur': blur,
}

for index, (name, make) in enumerate(PIPELINES.items()):
    pipeline, inputs = make()
    target = TARGET.with_feature(hl.TargetFeature.NoRuntime) if index else TARGET
    pipeline.compile_to_object(f'{sys.argv[1]}/halide_{name}.o', inputs, f'bench_halide_{name}', target)
