"""Prints the largest error of some float64 results, in units in the last place, and the index of the result that has it.

The arguments are the name of a Math function and the number of rows. Standard input has a row of float64s for each operand,
and then one of results.
"""
import array
import math
import sys

import mpmath

mpmath.mp.prec = 130
OTHER_NAMES = {
    'pow': mpmath.power,
    'log2': lambda x: mpmath.log(x, 2),
    'cbrt': lambda x: mpmath.sign(x) * mpmath.cbrt(abs(x)),
}


def error_of(result, exact):
    if math.isinf(result) and float(exact) == result:
        return 0
    if not math.isfinite(result):
        return math.inf
    exponent = max(mpmath.frexp(exact)[1], -1021) if exact else -1021
    return float(abs(mpmath.ldexp(result - exact, 53 - exponent)))


name, row_count = sys.argv[1], int(sys.argv[2])
function = OTHER_NAMES.get(name) or getattr(mpmath, name)
numbers = array.array('d', sys.stdin.buffer.read())
length = len(numbers) // row_count
rows = [numbers[start:start + length] for start in range(0, len(numbers), length)]
errors = [error_of(result, function(*map(mpmath.mpf, operands))) for *operands, result in zip(*rows)]
print(min(max(errors), 1e300), errors.index(max(errors)))
