/* Decides whether fusing two kernels saves time, and inlines the producer into the consumer; kernel_fusion.h
 * has the contract. */
#include "passes/optimize/kernel_fusion.h"

#include <stdlib.h>
#include <string.h>

#include "ir/rewrite.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/stride_speculation.h"
#include "passes/analysis/uniformity.h"
#include "passes/passes.h"

/* Costs are in the units of passes/analysis/cost.h. */
enum {
    TRAFFIC_COST = 40,   /* the cost of storing a component beyond the nearer caches, and fetching it again */
    MAX_CELL_COST = 400, /* A costlier function gains little, and is better off with a tile of its own. */
    MAX_SIZE = 600,      /* the most instructions in the fused function */
    MAX_SITES = 8
};

/* A place where the producer is inlined, which serves the LOADs of all of one cell's components. */
typedef struct site {
    const weft_inst *load;
    weft_inst *components[WEFT_MAX_VECTOR];
} site;

typedef struct fuser {
    weft_rewriter r;
    const weft_func *producer;
    uint32_t array;
    uint32_t first_param, first_array, first_local; /* where the producer's start in the fused function */
    site sites[MAX_SITES];
    uint32_t site_count;
} fuser;

typedef struct inliner {
    weft_rewriter r;
    const fuser *s;
    site *at;
} inliner;

static bool reads_array(const fuser *s, const weft_inst *inst) {
    return inst->op == WEFT_OP_LOAD && inst->detail.index == s->array;
}

static site *find_site(fuser *s, const weft_inst *load) {
    for (site *at = s->sites; at < s->sites + s->site_count; at++)
        if (at->load->region == load->region &&
            memcmp((const void *)at->load->operands, (const void *)load->operands,
                   load->operand_count * sizeof(weft_inst *)) == 0)
            return at;
    return NULL;
}

/* The producer may have no report, which would be lost with a cell that nothing reads, and no random numbers,
 * since a task gives a launch just one random key. */
static bool can_be_inlined(const weft_func *producer) {
    uint32_t output_count = 0;
    for (uint32_t id = 0; id < producer->insts.count; id++) {
        const weft_inst *inst = producer->insts.items[id];
        bool is_key = inst->op == WEFT_OP_PARAM && inst->detail.index - WEFT_PARAM_RANDOM_KEY < 2;
        bool is_local = inst->op == WEFT_OP_GET && !inst->detail.local->table;
        if (is_key || is_local || (weft_is(inst, WEFT_EFFECT) && inst->op != WEFT_OP_OUTPUT))
            return false;
        output_count += inst->op == WEFT_OP_OUTPUT;
    }
    const weft_interface *interface = producer->interface;
    return output_count == interface->result_components[0] && output_count <= WEFT_MAX_VECTOR &&
           !weft_element_is_integer(interface->result_element) && !interface->collective.kind;
}

static double cell_count(const weft_func *fn) {
    const weft_param *grid = weft_grid_of(fn->interface);
    return grid[0].value * grid[1].value * grid[2].value;
}

/* Returns how many of the user's cells each cell computes, which is one unless it is a reduction's. */
static double step_count(const weft_interface *interface) {
    return interface->collective.kind
               ? interface->params[interface->collective_param + WEFT_COLLECTIVE_PARAM_STEPS].value
               : 1;
}

/* Finds the sites, and returns whether fusion pays. Where a site's lanes are out of order, all the producer's
 * loads would be gathers. */
static bool saves_time(weft_job *job, fuser *s, const weft_func *consumer) {
    const weft_ranges *ranges = weft_find_ranges(job, consumer);
    const weft_lanes *lanes = weft_classify_lanes(job, consumer, ranges, false);
    int components = consumer->interface->arrays[s->array].components;
    double reads = 0;
    for (uint32_t id = 0; id < consumer->insts.count; id++) {
        const weft_inst *load = consumer->insts.items[id];
        if (!reads_array(s, load) || find_site(s, load))
            continue;
        weft_stride_guess stride_guess = weft_guess_load_stride(consumer, lanes, load);
        if (s->site_count == MAX_SITES || !stride_guess.is_steady ||
            abs(stride_guess.stride) > 2 * components)
            return false;
        s->sites[s->site_count++].load = load;
        reads += weft_most_runs(ranges, load);
    }
    double cost = weft_cell_cost(s->producer, weft_find_ranges(job, s->producer));
    double repeats = reads * cell_count(consumer) / cell_count(s->producer) - 1;
    return cost <= MAX_CELL_COST &&
           weft_cell_cost(consumer, ranges) <= MAX_CELL_COST * step_count(consumer->interface) &&
           repeats * cost <= TRAFFIC_COST * components &&
           consumer->insts.count + s->site_count * s->producer->insts.count <= MAX_SIZE;
}

static weft_type stored_type(const fuser *s) {
    return s->producer->interface->result_element == WEFT_FLOAT32 ? WEFT_F32 : WEFT_F64;
}

static weft_inst *rewrite_producer(weft_rewriter *r, const weft_inst *old) {
    const fuser *s = ((inliner *)r)->s;
    site *at = ((inliner *)r)->at;
    weft_detail detail = old->detail;
    switch (old->op) {
    case WEFT_OP_THREAD: return weft_new_operand(&s->r, at->load, 1 + detail.index);
    case WEFT_OP_OUTPUT:
        at->components[detail.component] =
            weft_build_convert(&r->build, stored_type(s), weft_new_operand(r, old, 0));
        return NULL;
    case WEFT_OP_PARAM: detail.index += s->first_param; break;
    case WEFT_OP_LOAD: detail.index += s->first_array; break;
    case WEFT_OP_GET: detail.local = r->build.fn->locals.items[s->first_local + detail.local->index]; break;
    default: return weft_rewrite_copy(r, old);
    }
    return weft_rewrite_as(r, old, detail);
}

static void inline_at(fuser *s, site *at) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite_producer};
    weft_builder *b = &s->r.build;
    uint32_t count = s->producer->interface->result_components[0];
    weft_inst *zero = weft_build_constant(b, stored_type(s), 0);
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &s->r.map[at->load->operands[0]->id], 1);
    inliner inner = {.s = s, .at = at};
    weft_rewrite_into(b, s->producer, &inner.r, &hooks);
    weft_build_exit(b, branch, at->components, count);
    weft_build_else(b, branch);
    weft_build_exit(b, branch, (weft_inst *[]){zero, zero, zero, zero}, count);
    weft_build_close(b, branch);
    memcpy((void *)at->components, (void *)branch->detail.construct->results.items,
           count * sizeof(weft_inst *));
}

static weft_inst *rewrite_consumer(weft_rewriter *r, const weft_inst *old) {
    fuser *s = (fuser *)r;
    if (old->op != WEFT_OP_LOAD)
        return weft_rewrite_copy(r, old);
    weft_detail detail = old->detail;
    if (!reads_array(s, old)) {
        detail.index -= detail.index > s->array;
        return weft_rewrite_as(r, old, detail);
    }
    site *at = find_site(s, old);
    if (at->load == old)
        inline_at(s, at);
    return weft_build_convert(&r->build, old->type, at->components[detail.component]);
}

static weft_interface *join_interfaces(weft_job *job, const fuser *s, const weft_interface *own) {
    const weft_interface *other = s->producer->interface;
    weft_interface *joined = weft_job_copy(job, own, 1, sizeof *own);
    joined->param_count += other->param_count;
    joined->params = WEFT_NEW_ARRAY(job, weft_param, joined->param_count);
    memcpy(joined->params, own->params, own->param_count * sizeof(weft_param));
    memcpy(joined->params + s->first_param, other->params, other->param_count * sizeof(weft_param));
    joined->array_count = s->first_array + other->array_count;
    joined->arrays = WEFT_NEW_ARRAY(job, weft_array_info, joined->array_count);
    for (uint32_t i = 0; i < s->first_array; i++)
        joined->arrays[i] = own->arrays[i + (i >= s->array)];
    for (uint32_t i = 0; i < other->array_count; i++) {
        joined->arrays[s->first_array + i] = other->arrays[i];
        joined->arrays[s->first_array + i].first_param += s->first_param;
    }
    return joined;
}

/* Returns the consumer, extended with all that the producer's instructions will refer to. */
static weft_func join(weft_job *job, const fuser *s, const weft_func *consumer) {
    weft_func joined = *consumer;
    joined.interface = join_interfaces(job, s, consumer->interface);
    joined.reads = NULL;
    joined.locals.capacity = joined.locals.count; /* This makes a push leave the consumer's list alone. */
    for (uint32_t i = 0; i < s->producer->locals.count; i++) {
        weft_local *table = WEFT_COPY(job, s->producer->locals.items[i], 1);
        table->index += s->first_local;
        WEFT_PUSH(job, joined.locals, table);
    }
    return joined;
}

const weft_func *weft_fuse_kernels(weft_job *job, const weft_func *producer, const weft_func *consumer,
                                   uint32_t array) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite_consumer};
    const weft_interface *own = consumer->interface;
    fuser s = {.producer = producer,
               .array = array,
               .first_param = own->param_count,
               .first_array = own->array_count - 1,
               .first_local = consumer->locals.count};
    if (producer->is_single != consumer->is_single || own->arrays[array].form ||
        own->arrays[array].is_read_flat || !can_be_inlined(producer) || !saves_time(job, &s, consumer))
        return NULL;
    weft_func joined = join(job, &s, consumer);
    return weft_reoptimize(job, weft_rewrite(job, &joined, &s.r, &hooks));
}
