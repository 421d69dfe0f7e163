/* Parses the command line, and holds the text of --help. */
#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "files.h"

static const char HELP[] = "Runs a JavaScript function for each cell of a grid, on all cores or a GPU.\n"
                           "\n"
                           "Usage:\n"
                           "  weft run KERNEL.js [OPTION...] [ARG...]       run the kernel\n"
                           "  weft explain KERNEL.js [OPTION...] [ARG...]   tell how it would run\n"
                           "  weft emit --to FORMAT KERNEL.js [...]         print its code\n"
                           "  weft devices                                  list the devices\n"
                           "\n"
                           "An ARG is a number, true, false, or a .npy, .json, .png or .jpg file.\n"
                           "\n"
                           "Options:\n"
                           "  --output W[xH[xD]]   the grid; by default, the first array argument's size\n"
                           "  -o FILE              write a .npy, .json or .png file; by default, print JSON\n"
                           "  --const NAME=VALUE   set this.constants.NAME to an ARG\n"
                           "  --steps N            run N times, with each result as the next first argument\n"
                           "  --device NAME        cpu, cuda, gl, or another name from `weft devices`\n"
                           "  --precision P        single or double; by default, what the data needs\n"
                           "  --type TYPE          of the result: float32, float64, int32, uint32, int16,\n"
                           "                       uint16, int8, uint8 or uint8clamped\n"
                           "  --seed N             for Math.random()\n"
                           "  --to FORMAT          ir, lir, llvm, asm, ptx, glsl, wgsl or js\n"
                           "  -h, --help           print this\n"
                           "  --version            print the version\n"
                           "\n"
                           "Examples:\n"
                           "  weft run blur.js photo.jpg --const radius=3 -o blurred.png\n"
                           "  weft run multiply.js --output 512x512 a.npy b.npy -o product.npy\n"
                           "  weft run life.js start.json --steps 100\n"
                           "  weft emit --to ptx multiply.js a.npy b.npy\n";

enum { OPERAND = 1, OUTPUT = 256, CONSTANT, STEPS, DEVICE, PRECISION, TYPE, SEED, TO, VERSION };

static const struct option LONG_OPTIONS[] = {{"output", required_argument, NULL, OUTPUT},
                                             {"const", required_argument, NULL, CONSTANT},
                                             {"steps", required_argument, NULL, STEPS},
                                             {"device", required_argument, NULL, DEVICE},
                                             {"precision", required_argument, NULL, PRECISION},
                                             {"type", required_argument, NULL, TYPE},
                                             {"seed", required_argument, NULL, SEED},
                                             {"to", required_argument, NULL, TO},
                                             {"help", no_argument, NULL, 'h'},
                                             {"version", no_argument, NULL, VERSION},
                                             {0}};

/* getopt takes a negative number for an option, so each character that can follow its minus sign is declared
 * as one. take_option turns those back into operands. */
static const char SHORT_OPTIONS[] = "-:ho:0::1::2::3::4::5::6::7::8::9::.::I::";

bool read_number(const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && *end == '\0';
}

/* Reads a decimal count and returns the text after it, or NULL if there are no digits or the count
 * overflows. */
static const char *read_digits(const char *text, uint64_t *count) {
    char *end = NULL;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && errno == 0 ? end : NULL;
}

static uint64_t read_count(const char *option, const char *text, uint64_t least) {
    uint64_t count = 0;
    const char *end = read_digits(text, &count);
    if (!end || *end || count < least)
        fail_usage("%s takes a whole number from %d up, and not `%s`", option, (int)least, text);
    return count;
}

static void read_grid(const char *text, weft_array *result) {
    result->rank = 0;
    for (const char *at = text;; at++) {
        uint64_t size = 0;
        at = read_digits(at, &size);
        if (!at || size == 0 || result->rank == 3 || !strchr("xX,", *at))
            fail_usage("--output takes 1 to 3 sizes of at least 1, as in 512x512, and not `%s`%s", text,
                       strchr(text, '.') ? "; a file is named with -o" : "");
        result->size[result->rank++] = size;
        if (!*at)
            return;
    }
}

/* Returns the index of `text` in `names`, which ends with NULL, or fails with the list of names. */
static int read_choice(const char *option, const char *text, const char *const *names) {
    char listed[128] = "";
    for (int i = 0; names[i]; i++) {
        if (strcmp(names[i], text) == 0)
            return i;
        size_t length = strlen(listed);
        snprintf(listed + length, sizeof listed - length, "%s%s",
                 !i             ? ""
                 : names[i + 1] ? ", "
                                : " or ",
                 names[i]);
    }
    fail_usage("%s takes %s, and not `%s`", option, listed, text);
}

static void read_type(const char *text, weft_array *result) {
    static const char *const in_order_of_elements[] = {
        "float32", "float64", "int8", "uint8", "int16", "uint16", "int32", "uint32", "uint8clamped", NULL};
    int index = read_choice("--type", text, in_order_of_elements);
    result->element = index > WEFT_UINT32 ? WEFT_UINT8 : (weft_element)index;
    result->flags = index > WEFT_UINT32 ? WEFT_ARRAY_CLAMPED : 0;
}

static _Noreturn void print_and_exit(const char *text) {
    fputs(text, stdout);
    close_output(stdout, NULL);
    exit(EXIT_SUCCESS);
}

static void take_option(options *o, int option, char *word) {
    static const char *const precisions[] = {"single", "double", NULL};
    static const char *const formats[] = {"ir", "lir", "llvm", "asm", "ptx", "glsl", "wgsl", "js", NULL};
    double number = 0;
    switch (option) {
    case OPERAND: o->operands.items[o->operands.count++] = optarg; return;
    case CONSTANT: o->constants.items[o->constants.count++] = optarg; return;
    case OUTPUT: read_grid(optarg, &o->result); return;
    case STEPS: o->steps = read_count("--steps", optarg, 1); return;
    case DEVICE: o->device = optarg; return;
    case PRECISION: o->precision = (weft_precision)read_choice("--precision", optarg, precisions); return;
    case TO: o->format = formats[read_choice("--to", optarg, formats)]; return;
    case 'o': o->file = optarg; return;
    case TYPE:
        read_type(optarg, &o->result);
        o->has_type = true;
        return;
    case SEED:
        o->seed = read_count("--seed", optarg, 0);
        o->has_seed = true;
        return;
    case 'h': print_and_exit(HELP);
    case VERSION: print_and_exit("weft " WEFT_VERSION "\n");
    case ':': fail_usage("%s needs a value", word);
    default:
        if (!read_number(word, &number))
            fail_usage("There is no option `%s`", word);
        o->operands.items[o->operands.count++] = word;
    }
}

options read_options(int argc, char **argv) {
    options o = {.operands.items = allocate((size_t)argc, sizeof(char *)),
                 .constants.items = allocate((size_t)argc, sizeof(char *)),
                 .precision = WEFT_PRECISION_AUTOMATIC,
                 .steps = 1};
    for (int at = optind, option = 0;
         (option = getopt_long(argc, argv, SHORT_OPTIONS, LONG_OPTIONS, NULL)) != -1; at = optind)
        take_option(&o, option, argv[at]);
    while (optind < argc)
        o.operands.items[o.operands.count++] = argv[optind++];
    return o;
}
