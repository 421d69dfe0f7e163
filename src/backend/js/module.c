/* Writes the text of an exported kernel: its compiled functions, a description of its inputs, and the code
 * that checks each call and picks a function for it. */
#include "backend/js/module.h"

#include <inttypes.h>

#include "backend/js/literals.h"
#include "base/text.h"

/* Under Jest and `vm`, looking up a global is hundreds of times slower than reading a variable. */
static const char opening[] = "(() => {\n"
                              "  'use strict';\n"
                              "  const { Math } = globalThis;\n";

static const char checks[] =
    "\n"
    "  function refuse(input, problem) {\n"
    "    throw new TypeError(`${input.label} ${problem}`);\n"
    "  }\n"
    "\n"
    "  function setParams(params, input, numbers) {\n"
    "    params.set(numbers, input.param);\n"
    "    input.fixed.forEach((fixed, i) => {\n"
    "      if (fixed === null || [fixed].includes(numbers[i])) return;\n"
    "      const subject = input.kind === 'array' ? `has a size along ${'xyz'[i]} of` : 'is';\n"
    "      refuse(input, `${subject} ${numbers[i]}, but the kernel was exported for ${fixed}, ` +\n"
    "        'which sets the length of a local array; export it again for this one');\n"
    "    });\n"
    "  }\n"
    "\n"
    "  // This and the next say whether the value is whole.\n"
    "  function takeScalar(params, input, value) {\n"
    "    if (typeof value !== input.kind) refuse(input, `must be a ${input.kind}, as when the kernel was "
    "exported`);\n"
    "    setParams(params, input, [Number(value)]);\n"
    "    return Number.isInteger(value) || !Number.isFinite(value);\n"
    "  }\n"
    "\n"
    "  function takeArray(params, arrays, input, value) {\n"
    "    const { data, size } = value ?? {};\n"
    "    const type = ArrayBuffer.isView(data) ? data[Symbol.toStringTag] : '';\n"
    "    if (!(input.isImage ? /^Uint8/ : /^(?:Float|Int|Uint)/).test(type) || size?.length !== input.rank) "
    "{\n"
    "      refuse(input, `must be { data, size }, with ${input.isImage ? 'bytes' : 'a typed array'} ` +\n"
    "        `and a size of rank ${input.rank}`);\n"
    "    }\n"
    "    const [x = 1, y = 1, z = 1] = size;\n"
    "    const row = x * input.components;\n"
    "    if (![x, y, z, data.length].every(n => n === (n & 0x7fffffff)) || data.length !== row * y * z) {\n"
    "      refuse(input, `has ${data.length} elements, which does not fit the size ${x} * ${y} * ${z}`);\n"
    "    }\n"
    "    if (input.isColumn === (x !== 1)) {\n"
    "      refuse(input, `is ${x} wide, but [0][i] reads down an array that is 1 wide and along any other, ` "
    "+\n"
    "        'and the kernel was exported for the other kind; export it again for this one');\n"
    "    }\n"
    "    const isPlain = value.isPlain ?? (type.startsWith('Float') && !input.className);\n"
    "    if (input.className !== null && input.className !== (isPlain ? '' : type)) {\n"
    "      refuse(input, `must be of ${input.className || 'plain arrays'}, as when the kernel was ` "
    "+\n"
    "        'exported, since the kernel makes a copy that keeps its type; export it again for this one');\n"
    "    }\n"
    "    setParams(params, input, [x, y, z, row, row * y]);\n"
    "    arrays[input.array] = data;\n"
    "    return !type.startsWith('Float');\n"
    "  }\n"
    "\n"
    "  function needsFloat64(number) {\n"
    "    const size = Math.abs(number);\n"
    "    return (size >= 2 ** 24 || size < 2 ** -126) && Math.fround(number) !== number;\n"
    "  }\n"
    "\n"
    "  function isWide(values) {\n"
    "    return hasWideConstants || values.some(value => typeof value === 'number' ? needsFloat64(value) :\n"
    "      value.data?.BYTES_PER_ELEMENT === 8 && (!value.isPlain || value.data.some(needsFloat64)));\n"
    "  }\n";

static const char entry[] =
    "\n"
    "  function run(values, { key = [0, 0].map(() => Math.random() * 2 ** 32) } = {}) {\n"
    "    if (values.length !== inputs.length) {\n"
    "      throw new TypeError(`the kernel takes ${inputs.length} values, but was given ${values.length}`);\n"
    "    }\n"
    "    const params = frozenParams.slice();\n"
    "    const arrays = frozenArrays.slice();\n"
    "    params.set(key, keyParam);\n"
    "    const wholes = inputs.map((input, i) => {\n"
    "      const isWhole = input.kind === 'array'\n"
    "        ? takeArray(params, arrays, input, values[i])\n"
    "        : takeScalar(params, input, values[i]);\n"
    "      return input.picksVersion ? Number(isWhole) : '';\n"
    "    });\n"
    "    const cells = output.reduce((product, size) => product * size);\n"
    "    const results = components.map(count => new Result(cells * count));\n"
    "    const fill = (isWide(values) && versions.wide) || (versions[wholes.join('')] ?? "
    "versions.otherwise);\n"
    "    const report = fill(params, arrays, results);\n"
    "    const code = 'WEFT_ERROR_LIMIT';\n"
    "    if (report) throw Object.assign(new RangeError(failures[report - 1]), { code });\n"
    "    return results;\n"
    "  }\n"
    "\n"
    "  return { output, components, inputs, run };\n"
    "})()";

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void write_functions(weft_text *text, const weft_script_module *module) {
    for (uint32_t i = 0; i < module->functions.count; i++)
        weft_text_append(text, "\n  const fill%" PRIu32 " = %s;\n", i, module->functions.items[i]);
    weft_text_append(text,
                     "\n  // By which of the inputs that pick a version are whole.\n  const versions = {\n");
    for (uint32_t i = 0; i < module->versions.count; i++) {
        const weft_script_version *version = &module->versions.items[i];
        weft_text_append(text, "    '%s': fill%" PRIu32 ",\n",
                         version->wholes ? version->wholes : "otherwise", version->function);
    }
    if (module->wide_function)
        weft_text_append(text, "    wide: fill%" PRIu32 ",\n", *module->wide_function);
    weft_text_append(text, "  };\n");
}

static void write_fixed(weft_text *text, const weft_param *params, uint32_t count) {
    weft_text_append(text, "fixed: [");
    for (uint32_t i = 0; i < count; i++) {
        bool is_fixed = params[i].range.low >= params[i].range.high;
        weft_text_append(text, "%s%s", i ? ", " : "",
                         is_fixed ? weft_script_number_literal(text->job, params[i].value) : "null");
    }
    weft_text_append(text, "]");
}

/* Returns the class that the array must have, which is '' for a plain one, and null if any will do. */
static const char *required_class(weft_job *job, const weft_array_info *array) {
    if (!array->is_class_used)
        return "null";
    if (array->form & WEFT_ARRAY_CLAMPED)
        return "'Uint8ClampedArray'";
    return weft_job_format(job, "'%s'",
                           array->has_class ? weft_script_array_class(array->sample_element) : "");
}

static void write_array_input(weft_text *text, const weft_interface *interface, uint32_t index) {
    const weft_array_info *array = &interface->arrays[index];
    weft_text_append(text, "kind: 'array', array: %" PRIu32 ", param: %" PRIu32 ", ", index,
                     array->first_param);
    write_fixed(text, &interface->params[array->first_param + WEFT_ARRAY_PARAM_SIZE], array->rank);
    weft_text_append(text,
                     ",\n      rank: %d, components: %d, isImage: %s, isColumn: %s, needsNumbers: %s, "
                     "needsEvenRows: %s, className: %s",
                     array->rank, array->components, truth(array->is_image),
                     array->depends_on_is_column ? truth(array->is_column) : "null",
                     truth(interface->tests_kinds),
                     truth(interface->tests_kinds || array->is_row_measured || array->is_read_flat),
                     required_class(text->job, array));
}

static void write_input(weft_text *text, const weft_script_module *module, uint32_t position) {
    const weft_script_input *input = &module->inputs.items[position];
    if (input->constant)
        weft_text_append(text, "    { label: %s, constant: %s, ",
                         weft_script_string_literal(
                             text->job, weft_job_format(text->job, "constant '%s'", input->constant)),
                         weft_script_string_literal(text->job, input->constant));
    else
        weft_text_append(text, "    { label: 'argument %" PRIu32 "', constant: null, ", position + 1);
    weft_text_append(text, "picksVersion: %s, ", truth(input->picks_version));
    if (input->kind == WEFT_ARRAY) {
        write_array_input(text, module->interface, input->index);
    } else {
        weft_text_append(text, "kind: '%s', param: %" PRIu32 ", ",
                         input->kind == WEFT_NUMBER ? "number" : "boolean", input->index);
        write_fixed(text, &module->interface->params[input->index], 1);
    }
    weft_text_append(text, " },\n");
}

static void write_frozen(weft_text *text, const weft_script_module *module) {
    const weft_interface *interface = module->interface;
    double *values = WEFT_NEW_ARRAY(text->job, double, interface->param_count);
    for (uint32_t i = 0; i < interface->param_count; i++)
        values[i] = interface->params[i].value;
    weft_text_append(
        text, "  const output = %s;\n",
        weft_script_list_literal(text->job, values + WEFT_PARAM_GRID_SIZE, (size_t)module->grid_rank));
    weft_text_append(text, "  const keyParam = %d;\n  const frozenParams = new Float64Array(%s);\n",
                     WEFT_PARAM_RANDOM_KEY,
                     weft_script_list_literal(text->job, values, interface->param_count));
    weft_text_append(text, "  const hasWideConstants = %s;\n  const frozenArrays = [];\n",
                     truth(module->has_wide_constants));
    for (uint32_t i = 0; i < module->frozen_arrays.count; i++) {
        const weft_script_frozen_array *array = &module->frozen_arrays.items[i];
        weft_text_append(text, "  frozenArrays[%" PRIu32 "] = new %s(%s);\n", array->index,
                         weft_script_array_class(interface->arrays[array->index].element),
                         weft_script_list_literal(text->job, array->elements, array->count));
    }
}

static void write_outcomes(weft_text *text, const weft_script_module *module) {
    const weft_interface *interface = module->interface;
    weft_text_append(text, "  const Result = %s;\n  const components = [",
                     weft_script_array_class(interface->result_element));
    for (uint32_t i = 0; i < interface->result_count; i++)
        weft_text_append(text, "%s%d", i ? ", " : "", interface->result_components[i]);
    weft_text_append(text, "];\n  const failures = [];\n");
    for (uint32_t i = 0; i < module->reports.count; i++) {
        weft_error failure;
        weft_write_notice(&failure, &module->reports.items[i]);
        weft_text_append(text, "  failures.push(%s);\n",
                         weft_script_string_literal(text->job, failure.message));
    }
}

const char *weft_script_write_module(weft_job *job, const weft_script_module *module) {
    weft_text text = {.job = job};
    weft_text_append(&text, "%s", opening);
    write_functions(&text, module);
    weft_text_append(&text, "  const inputs = [\n");
    for (uint32_t i = 0; i < module->inputs.count; i++)
        write_input(&text, module, i);
    weft_text_append(&text, "  ];\n");
    write_frozen(&text, module);
    write_outcomes(&text, module);
    weft_text_append(&text, "%s%s", checks, entry);
    return text.bytes;
}
