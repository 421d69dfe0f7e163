/* The commands of a recording, which js/engine/webgpu/player.js carries out. Each is a word that names it,
 * and then its operands. Sizes and offsets are in words. A buffer or a shader is known by a number that is
 * never used again, and a recording declares each before its first use, so that the player can make it anew
 * after a failure. */
#ifndef WEFT_BACKEND_WEBGPU_COMMANDS_H
#define WEFT_BACKEND_WEBGPU_COMMANDS_H

typedef enum weft_command {
    WEFT_COMMAND_BUFFER,   /* buffer, size */
    WEFT_COMMAND_SHADER,   /* shader, the part with its text, bindings that are read, those written, uniforms'
                              size */
    WEFT_COMMAND_WRITE,    /* buffer, offset, part; it takes effect before all that has not been submitted */
    WEFT_COMMAND_COPY,     /* buffer, offset, other buffer, offset, size */
    WEFT_COMMAND_CLEAR,    /* buffer, offset, size */
    WEFT_COMMAND_DISPATCH, /* shader, 1 for the entry `finish`, uniforms' offset, workgroups, count, the
                              buffers */
    WEFT_COMMAND_SUBMIT,   /* the progress once it has run, out of WEFT_FULL_PROGRESS */
    /* the command to go back to, workgroups, the progress at the launch's start and end. It goes back unless
     * the status has a fault or its counter has reached that many workgroups. */
    WEFT_COMMAND_REPEAT,
    WEFT_COMMAND_CHECK, /* It reads the status back. */
    WEFT_COMMAND_READ,  /* buffer, size, the part to fill */
    WEFT_COMMAND_GIVE,  /* buffer, size, 1 for its contents or 0 for itself; the host has asked for it */
    WEFT_COMMAND_FREE   /* buffer or shader, 1 if the program may still hold it */
} weft_command;

/* A part is a piece of the host's memory that a recording refers to. Every recording has the first two. */
enum { WEFT_PART_COMMANDS, WEFT_PART_UNIFORMS, WEFT_FIXED_PARTS };

enum {
    WEFT_STATUS_BUFFER = 0,
    WEFT_FULL_PROGRESS = 1 << 24,
    WEFT_UNIFORM_ALIGNMENT = 64 /* No device asks for more than 256 bytes. */
};

#endif
