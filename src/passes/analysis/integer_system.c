/* Removes the unknowns one by one: those of equations by Euclid's algorithm, and the rest by Fourier-Motzkin
 * elimination. Each constraint is divided by the greatest common divisor of its factors on the way, which is
 * where the integers differ from the reals. */
#include "passes/analysis/integer_system.h"

#include <math.h>
#include <string.h>

/* A sum of two numbers below this is exact. */
static const double LARGEST = 0x1p52;

weft_linear weft_linear_sum(const weft_linear *a, double scale, const weft_linear *b) {
    weft_linear sum = {.constant = a->constant + scale * b->constant};
    bool is_exact = fabs(scale * b->constant) < LARGEST && fabs(sum.constant) < LARGEST;
    for (uint32_t i = 0; i < WEFT_MAX_UNKNOWNS; i++) {
        sum.factors[i] = a->factors[i] + scale * b->factors[i];
        is_exact &= fabs(scale * b->factors[i]) < LARGEST && fabs(sum.factors[i]) < LARGEST;
    }
    return is_exact ? sum : (weft_linear){.constant = NAN};
}

void weft_constrain(weft_integer_system *system, weft_linear sum, bool is_equation) {
    if (system->count < WEFT_MAX_CONSTRAINTS && !isnan(sum.constant))
        system->constraints[system->count++] = (weft_constraint){sum, is_equation};
}

static void drop(weft_integer_system *s, uint32_t index) {
    s->constraints[index] = s->constraints[--s->count];
}

/* Returns the greatest common divisor of the factors, or 0 if there are none. */
static double common_divisor(const weft_integer_system *s, const weft_linear *sum) {
    int64_t divisor = 0;
    for (uint32_t i = 0; i < s->unknown_count && divisor != 1; i++) {
        for (int64_t other = (int64_t)fabs(sum->factors[i]); other;) {
            int64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    return (double)divisor;
}

/* Divides each constraint by its common divisor, and drops those that say nothing. Returns false if one
 * cannot hold. */
static bool normalize(weft_integer_system *s) {
    for (uint32_t index = s->count; index-- > 0;) {
        weft_constraint *c = &s->constraints[index];
        double divisor = common_divisor(s, &c->sum), constant = c->sum.constant;
        if (isnan(constant) || divisor == 0) {
            if (constant < 0 || (c->is_equation && constant > 0))
                return false;
            drop(s, index);
            continue;
        }
        if (divisor == 1)
            continue;
        double rest = fmod(constant, divisor);
        if (c->is_equation && rest != 0)
            return false;
        c->sum.constant = (constant - rest) / divisor - (rest < 0);
        for (uint32_t i = 0; i < s->unknown_count; i++)
            c->sum.factors[i] /= divisor;
    }
    return true;
}

static bool have_factors(const weft_integer_system *s, const weft_linear *a, double sign,
                         const weft_linear *b) {
    for (uint32_t i = 0; i < s->unknown_count; i++)
        if (a->factors[i] != sign * b->factors[i])
            return false;
    return true;
}

/* Keeps the tighter of two bounds on the same sum, and makes an equation of two that meet. */
static void merge_bounds(weft_integer_system *s) {
    for (uint32_t i = 0; i < s->count; i++) {
        weft_constraint *a = &s->constraints[i];
        for (uint32_t k = s->count; k-- > i + 1 && !a->is_equation;) {
            const weft_constraint *b = &s->constraints[k];
            if (have_factors(s, &a->sum, 1, &b->sum)) {
                a->sum.constant = fmin(a->sum.constant, b->sum.constant);
                drop(s, k);
            } else if (a->sum.constant == -b->sum.constant && have_factors(s, &a->sum, -1, &b->sum)) {
                a->is_equation = true;
                drop(s, k);
            }
        }
    }
}

/* Takes one step towards removing an equation. If its least factor is 1, that unknown is substituted away.
 * Otherwise the unknown is shifted by multiples of the others, which leaves them smaller factors. */
static void reduce_equation(weft_integer_system *s, uint32_t index) {
    weft_linear equation = s->constraints[index].sum;
    uint32_t least = 0;
    for (uint32_t i = 0; i < s->unknown_count; i++)
        if (equation.factors[i] != 0 &&
            (equation.factors[least] == 0 || fabs(equation.factors[i]) < fabs(equation.factors[least])))
            least = i;
    double pivot = equation.factors[least];
    weft_linear shift = {.constant = fabs(pivot) == 1 ? equation.constant * pivot : 0};
    for (uint32_t i = 0; i < s->unknown_count; i++)
        shift.factors[i] = (equation.factors[i] - fmod(equation.factors[i], pivot)) / pivot;
    shift.factors[least] = fabs(pivot) == 1;
    for (uint32_t i = 0; i < s->count; i++) {
        weft_linear *sum = &s->constraints[i].sum;
        if (sum->factors[least] != 0)
            *sum = weft_linear_sum(sum, -sum->factors[least], &shift);
    }
}

/* Returns the unknown whose elimination makes the fewest constraints. One whose lower or upper bounds all
 * have the factor 1 goes first, since no knowledge of the integers is lost with it. */
static uint32_t choose_unknown(const weft_integer_system *s) {
    uint32_t best = 0;
    double least = INFINITY;
    for (uint32_t unknown = 0; unknown < s->unknown_count; unknown++) {
        double counts[2] = {0}, largest[2] = {0};
        for (uint32_t i = 0; i < s->count; i++) {
            double factor = s->constraints[i].sum.factors[unknown];
            counts[factor < 0] += factor != 0;
            largest[factor < 0] = fmax(largest[factor < 0], fabs(factor));
        }
        double cost = counts[0] * counts[1] + (fmin(largest[0], largest[1]) > 1 ? WEFT_MAX_CONSTRAINTS : 0);
        if (counts[0] + counts[1] > 0 && cost < least) {
            least = cost;
            best = unknown;
        }
    }
    return best;
}

/* Replaces the bounds on an unknown with the condition that each lower one is below each upper one. */
static void eliminate(weft_integer_system *s, uint32_t unknown) {
    uint32_t count = s->count;
    for (uint32_t i = 0; i < count; i++) {
        const weft_linear *lower = &s->constraints[i].sum;
        for (uint32_t k = 0; lower->factors[unknown] > 0 && k < count; k++) {
            const weft_linear *upper = &s->constraints[k].sum;
            if (upper->factors[unknown] >= 0)
                continue;
            weft_linear scaled = weft_linear_sum(&(weft_linear){0}, -upper->factors[unknown], lower);
            weft_constrain(s, weft_linear_sum(&scaled, lower->factors[unknown], upper), false);
        }
    }
    for (uint32_t i = count; i-- > 0;)
        if (s->constraints[i].sum.factors[unknown] != 0)
            drop(s, i);
}

static uint32_t find_equation(const weft_integer_system *s) {
    uint32_t index = 0;
    while (index < s->count && !s->constraints[index].is_equation)
        index++;
    return index;
}

bool weft_may_be_solved(const weft_integer_system *system, weft_integer_system *scratch) {
    enum { MAX_STEPS = 1000 };
    weft_integer_system *s = scratch;
    s->unknown_count = system->unknown_count;
    s->count = system->count;
    memcpy(s->constraints, system->constraints, s->count * sizeof *s->constraints);
    for (int step = 0; step < MAX_STEPS; step++) {
        if (!normalize(s))
            return false;
        if (s->count == 0)
            break;
        if (find_equation(s) == s->count)
            merge_bounds(s);
        uint32_t equation = find_equation(s);
        if (equation < s->count)
            reduce_equation(s, equation);
        else
            eliminate(s, choose_unknown(s));
    }
    return true;
}
