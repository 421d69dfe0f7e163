/* Reads and writes NumPy's .npy format, versions 1 to 3. A file holds a magic string, a Python dictionary,
 * and the elements. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "formats.h"

static const char MAGIC[] = "\x93NUMPY";
static const char OWN_ORDER = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
static const char KINDS_OF_ELEMENTS[] = "ffiuiuiu";
enum { MAGIC_BYTES = 6, HEADER_ALIGNMENT = 64 };

typedef struct header {
    char kind;    /* NumPy's letter for the type: b, i, u or f */
    size_t bytes; /* the size of one number */
    bool is_complex, is_swapped, is_fortran;
    shape nested;
    const unsigned char *data;
} header;

/* Returns where the value of a key starts in the header's dictionary. */
static const char *find_value(const char *text, const char *key, const char *path) {
    const char *at = strstr(text, key);
    at = at ? strchr(at, ':') : NULL;
    if (!at)
        fail("%s: The .npy header is damaged: it has no `%s`", path, key);
    return at + 1 + strspn(at + 1, " ");
}

static void read_type(const char *text, header *h, const char *path) {
    bool is_plain = strchr("'\"", text[0]) && strnlen(text, 4) == 4 && strchr("<>|=", text[1]) &&
                    strchr("biufc", text[2]);
    if (is_plain) {
        h->is_complex = text[2] == 'c';
        h->kind = h->is_complex ? 'f' : text[2];
        h->bytes = strtoul(text + 3, NULL, 10) >> h->is_complex;
        h->is_swapped = strchr("<>", text[1]) && text[1] != OWN_ORDER;
    }
    bool is_long = h->kind == 'f' && h->bytes == sizeof(long double);
    if (!is_long && h->bytes != 2 && h->bytes != 4 && h->bytes != 8 && (h->bytes != 1 || h->kind == 'f'))
        fail("%s: Its elements have the type %.*s, which is no number", path, (int)strcspn(text, ",\n"),
             text);
}

static void read_shape(const char *text, header *h, const char *path) {
    char *end = (char *)text + (*text == '(');
    while (isdigit((unsigned char)*(end += strspn(end, " ,L")))) {
        if (h->nested.count + h->is_complex == MAX_DIMENSIONS)
            fail("%s: The array has more than %d dimensions", path, MAX_DIMENSIONS - h->is_complex);
        h->nested.sizes[h->nested.count++] = strtoull(end, &end, 10);
    }
    if (*text != '(' || *end != ')')
        fail("%s: The .npy header is damaged: its shape is no list of sizes", path);
}

static header read_header(file f) {
    if (f.length < MAGIC_BYTES + 6 || memcmp(f.bytes, MAGIC, MAGIC_BYTES) != 0)
        fail("%s: It is no .npy file, such as numpy.save writes", f.path);
    const unsigned char *version = f.bytes + MAGIC_BYTES;
    if (*version < 1 || *version > 3)
        fail("%s: It has version %d of the .npy format, and Weft reads 1 to 3", f.path, *version);
    size_t start = MAGIC_BYTES + (*version == 1 ? 4 : 6), length = 0;
    for (size_t at = start; at-- > MAGIC_BYTES + 2;)
        length = length << 8 | f.bytes[at];
    if (length > f.length - start)
        fail("%s: The file is cut short, within its header", f.path);
    char *text = memcpy(allocate(length + 1, 1), f.bytes + start, length);
    header h = {.is_fortran = *find_value(text, "fortran_order", f.path) == 'T',
                .data = f.bytes + start + length};
    read_type(find_value(text, "descr", f.path), &h, f.path);
    read_shape(find_value(text, "shape", f.path), &h, f.path);
    free(text);
    return h;
}

static double from_half(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

/* Converts to float64 an element of a type that no kernel reads: a half or long float, or a 64-bit
 * integer. */
static double widen(const header *h, const unsigned char *bytes, const char *path) {
    union {
        uint16_t half;
        long double wide;
        int64_t with_sign;
        uint64_t without;
    } value;
    memcpy(&value, bytes, h->bytes);
    if (h->kind == 'f' && h->bytes == 2)
        return from_half(value.half);
    long double number = h->kind == 'f'   ? value.wide
                         : h->kind == 'i' ? (long double)value.with_sign
                                          : (long double)value.without;
    if (number != (double)number && number == truncl(number))
        fail("%s: It holds %.21Lg, which no JavaScript number can hold exactly", path, number);
    return (double)number;
}

/* Returns the position in the file of the cell that row-major order puts at `index`. */
static size_t place_in_file(const header *h, size_t index) {
    size_t place = 0;
    for (int i = h->nested.count; h->is_fortran && i-- > 0; index /= h->nested.sizes[i])
        place = place * h->nested.sizes[i] + index % h->nested.sizes[i];
    return h->is_fortran ? place : index;
}

static void copy_elements(const header *h, bool widens, const weft_array *array, const char *path) {
    size_t count = element_count(array);
    if (!widens && !h->is_swapped && !h->is_fortran) {
        memcpy(array->data, h->data, count * h->bytes);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        size_t place = (place_in_file(h, i >> h->is_complex) << h->is_complex) + (i & h->is_complex);
        unsigned char bytes[sizeof(long double)];
        for (size_t k = 0; k < h->bytes; k++)
            bytes[k] = h->data[place * h->bytes + (h->is_swapped ? h->bytes - 1 - k : k)];
        if (widens)
            ((double *)array->data)[i] = widen(h, bytes, path);
        else
            memcpy((char *)array->data + i * h->bytes, bytes, h->bytes);
    }
}

weft_value read_npy(file contents) {
    header h = read_header(contents);
    weft_element element = WEFT_FLOAT32;
    while (element <= WEFT_UINT32 && (KINDS_OF_ELEMENTS[element] != (h.kind == 'b' ? 'u' : h.kind) ||
                                      element_bytes(element) != h.bytes))
        element++;
    bool widens = element > WEFT_UINT32;
    shape nested = h.nested;
    if (h.is_complex)
        nested.sizes[nested.count++] = 2;
    weft_array array = array_of_shape(nested, h.is_complex, widens ? WEFT_FLOAT64 : element, contents.path);
    size_t needed = element_count(&array) * h.bytes,
           held = contents.length - (size_t)(h.data - contents.bytes);
    if (held < needed)
        fail("%s: The file is cut short: its shape needs %zu bytes of elements, and it has %zu",
             contents.path, needed, held);
    array.data = allocate(element_count(&array), element_bytes(array.element));
    copy_elements(&h, widens, &array, contents.path);
    if (nested.count == 0) {
        double number = element_at(&array, 0);
        free(array.data);
        return h.kind == 'b' ? weft_boolean(number) : weft_number(number);
    }
    if (widens && h.kind != 'f')
        narrow_to_integers(&array);
    if (widens && h.bytes == 2)
        narrow_to_float32(&array);
    return value_of(array);
}

void write_npy(FILE *output, const weft_array *result, const char *path) {
    (void)path;
    shape nested = shape_of(result);
    size_t bytes = element_bytes(result->element);
    char text[2 * HEADER_ALIGNMENT];
    int length = sprintf(text, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (",
                         bytes > 1 ? OWN_ORDER : '|', KINDS_OF_ELEMENTS[result->element], bytes);
    for (int i = 0; i < nested.count; i++)
        length += sprintf(text + length, "%zu, ", nested.sizes[i]);
    memcpy(text + length, ")}", 3);
    int padded = (int)sizeof text - (MAGIC_BYTES + 4);
    fprintf(output, "%s%c%c%c%c%-*s\n", MAGIC, 1, 0, padded, 0, padded - 1, text);
    fwrite(result->data, bytes, element_count(result), output);
}
