/* Reads PNG and JPEG pictures, and writes PNG. Samples are taken as they are stored, with no gamma or colour
 * profile applied. */
#include <libexif/exif-data.h>
#include <math.h>
#include <spng.h>
#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

#include "fail.h"
#include "formats.h"

enum { CHANNELS = 4, MAX_PIXELS = 1 << 28 };

static weft_array make_picture(size_t width, size_t height, weft_element element, const char *path) {
    if (width * height > MAX_PIXELS)
        fail("%s: The picture has %zu by %zu pixels, and the limit is %d in all", path, width, height,
             MAX_PIXELS);
    weft_array picture = array_of_shape((shape){3, {height, width, CHANNELS}}, true, element, path);
    picture.data = allocate(element_count(&picture), element_bytes(element));
    picture.flags = element == WEFT_UINT8 ? WEFT_ARRAY_IMAGE : 0;
    return picture;
}

static void require_png(int status, const char *path) {
    if (status == SPNG_IO_EOF)
        fail("%s: The PNG is cut short", path);
    if (status != 0)
        fail("%s: The PNG cannot be used: %s", path, spng_strerror(status));
}

/* Converts 16-bit samples to floats that look to a kernel like an 8-bit image: from 0 to 1, with the bottom
 * row first. */
static weft_array as_fractions(weft_array samples, const char *path) {
    weft_array picture = make_picture(samples.size[0], samples.size[1], WEFT_FLOAT32, path);
    size_t row = samples.size[0] * CHANNELS, last = samples.size[1] - 1;
    for (size_t i = 0; i < element_count(&samples); i++)
        ((float *)picture.data)[(last - i / row) * row + i % row] =
            (float)(element_at(&samples, i) / UINT16_MAX);
    free(samples.data);
    return picture;
}

weft_value read_png(file contents) {
    spng_ctx *png = spng_ctx_new(0);
    struct spng_ihdr head;
    require_png(spng_set_png_buffer(png, contents.bytes, contents.length), contents.path);
    require_png(spng_get_ihdr(png, &head), contents.path);
    bool is_deep = head.bit_depth > 8;
    weft_array picture =
        make_picture(head.width, head.height, is_deep ? WEFT_UINT16 : WEFT_UINT8, contents.path);
    require_png(spng_decode_image(png, picture.data, element_count(&picture) * element_bytes(picture.element),
                                  is_deep ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, SPNG_DECODE_TRNS),
                contents.path);
    spng_ctx_free(png);
    return value_of(is_deep ? as_fractions(picture, contents.path) : picture);
}

/* Returns the EXIF orientation, from 1 to 8. A camera stores what its sensor saw, and notes which way up it
 * was held. */
static int orientation_of(file contents) {
    ExifData *exif = exif_data_new_from_data(contents.bytes, (unsigned)contents.length);
    const ExifEntry *entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    int orientation =
        entry && entry->size >= 2 ? exif_get_short(entry->data, exif_data_get_byte_order(exif)) : 1;
    exif_data_unref(exif);
    return orientation;
}

static weft_array turn_upright(weft_array stored, int orientation, const char *path) {
    if (orientation < 2 || orientation > 8)
        return stored;
    bool transposes = orientation >= 5, mirrors = orientation % 4 >= 2, flips = (orientation - 1) % 4 >= 2;
    size_t width = stored.size[transposes], height = stored.size[!transposes];
    weft_array upright = make_picture(width, height, WEFT_UINT8, path);
    for (size_t i = 0; i < width * height; i++) {
        size_t x = mirrors ? width - 1 - i % width : i % width,
               y = flips ? height - 1 - i / width : i / width;
        ((uint32_t *)upright.data)[i] =
            ((uint32_t *)stored.data)[transposes ? x * height + y : y * width + x];
    }
    free(stored.data);
    return upright;
}

weft_value read_jpeg(file contents) {
    tjhandle jpeg = tjInitDecompress();
    int width = 0, height = 0, subsampling = 0, colors = 0;
    weft_array picture = {0};
    int status =
        tjDecompressHeader3(jpeg, contents.bytes, contents.length, &width, &height, &subsampling, &colors);
    if (status == 0) {
        picture = make_picture((size_t)width, (size_t)height, WEFT_UINT8, contents.path);
        status = tjDecompress2(jpeg, contents.bytes, contents.length, picture.data, width, 0, height,
                               TJPF_RGBA, TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS);
    }
    if (status != 0)
        fail("%s: The JPEG cannot be used: %s", contents.path,
             colors >= TJCS_CMYK ? "its colours are CMYK; save it as RGB" : tjGetErrorStr2(jpeg));
    tjDestroy(jpeg);
    return value_of(turn_upright(picture, orientation_of(contents), contents.path));
}

void check_picture(const weft_array *result, const char *path) {
    if (result->rank != 2 || result->components > CHANNELS)
        fail("%s: A picture needs a grid of 2 dimensions and 1 to 4 values a cell, but the result has %d and "
             "%d",
             path, result->rank, result->components);
    if (result->element != WEFT_FLOAT32 && result->element != WEFT_FLOAT64 && result->element != WEFT_UINT8 &&
        result->element != WEFT_UINT16)
        fail("%s: A picture is made of floats from 0 to 1, or of the types uint8, uint8clamped or uint16",
             path);
}

/* Converts a result to integer samples, with the top row first. */
static weft_array as_samples(const weft_array *result) {
    weft_array samples = *result;
    bool is_float = result->element <= WEFT_FLOAT64;
    size_t count = element_count(result), row = count / result->size[1], last = result->size[1] - 1,
           clamped = 0;
    samples.element = is_float ? WEFT_UINT8 : result->element;
    samples.data = allocate(count, element_bytes(samples.element));
    for (size_t i = 0; i < count; i++) {
        double sample = element_at(result, (last - i / row) * row + i % row);
        sample = is_float ? floor(sample * UINT8_MAX + 0.5) : sample;
        clamped += is_float && !(sample >= 0 && sample <= UINT8_MAX);
        if (samples.element == WEFT_UINT16)
            ((uint16_t *)samples.data)[i] = (uint16_t)sample;
        else
            ((uint8_t *)samples.data)[i] = (uint8_t)fmin(fmax(sample, 0), UINT8_MAX);
    }
    if (clamped)
        warn("A picture's values go from 0 to 1, so %zu of them are clamped; for 0 to 255, use --type "
             "uint8clamped",
             clamped);
    return samples;
}

void write_png(FILE *output, const weft_array *result, const char *path) {
    static const uint8_t by_components[] = {0, SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
                                            SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    weft_array samples = result->flags & WEFT_ARRAY_IMAGE ? *result : as_samples(result);
    size_t bytes = element_bytes(samples.element);
    struct spng_ihdr head = {.width = (uint32_t)samples.size[0],
                             .height = (uint32_t)samples.size[1],
                             .bit_depth = (uint8_t)(8 * bytes),
                             .color_type = by_components[samples.components]};
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    require_png(spng_set_png_file(png, output), path);
    require_png(spng_set_ihdr(png, &head), path);
    int status = spng_encode_image(png, samples.data, element_count(&samples) * bytes, SPNG_FMT_PNG,
                                   SPNG_ENCODE_FINALIZE);
    if (!ferror(output)) /* the caller reports a write error, with its cause */
        require_png(status, path);
    spng_ctx_free(png);
    if (samples.data != result->data)
        free(samples.data);
}
