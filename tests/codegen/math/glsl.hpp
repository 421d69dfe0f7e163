/* As much of GLSL as lets a C++ compiler build the shaders of shaders-as-cpp.js, and the program that runs
 * one. That reads pairs of floats, and writes the shader's result for each pair. */
#include <stdio.h>
#include <stdlib.h>

typedef unsigned uint;

/* These are macros because fast math lets a compiler assume more about a function's floats than about a
 * cast's. */
#define floatBitsToInt(a) __builtin_bit_cast(int, float(a))
#define floatBitsToUint(a) __builtin_bit_cast(uint, float(a))
#define intBitsToFloat(a) __builtin_bit_cast(float, int(a))
#define uintBitsToFloat(a) __builtin_bit_cast(float, uint(a))
#define ceil __builtin_ceilf
#define floor __builtin_floorf
#define sqrt __builtin_sqrtf
#define trunc __builtin_truncf
#define abs glsl_abs

/* A shader's compiler inlines every call. */
#define INLINE static inline __attribute__((always_inline))

template <class T> struct vector2 {
    T x, y;
    vector2() = default;
    explicit vector2(T both) : x(both), y(both) {}
    vector2(T first, T second) : x(first), y(second) {}
    template <class U> explicit vector2(vector2<U> other) : x(T(other.x)), y(T(other.y)) {}
};

template <class T> struct vector3 {
    T x, y, z;
    explicit vector3(T all) : x(all), y(all), z(all) {}
    vector3(T first, T second, T third) : x(first), y(second), z(third) {}
};

template <class T> struct vector4 {
    T x, y, z, w;
    vector4() = default;
    explicit vector4(T all) : x(all), y(all), z(all), w(all) {}
    T &operator[](int at) {
        return at == 0 ? x : at == 1 ? y : at == 2 ? z : w;
    }
};

typedef vector2<bool> bvec2;
typedef vector2<int> ivec2;
typedef vector2<uint> uvec2;
typedef vector3<bool> bvec3;
typedef vector3<int> ivec3;
typedef vector4<uint> uvec4;
typedef vector4<float> vec4;

#define BY_COMPONENT(op)                         \
    INLINE uvec2 operator op(uvec2 a, uvec2 b) { \
        return uvec2(a.x op b.x, a.y op b.y);    \
    }                                            \
    INLINE uvec2 operator op(uvec2 a, uint b) {  \
        return a op uvec2(b);                    \
    }
BY_COMPONENT(+)
BY_COMPONENT(&)
BY_COMPONENT(|)
BY_COMPONENT(^)

INLINE uvec2 operator~(uvec2 a) {
    return a ^ ~0u;
}
INLINE bool operator==(uvec2 a, uvec2 b) {
    return a.x == b.x && a.y == b.y;
}
INLINE bool operator!=(uvec2 a, uvec2 b) {
    return !(a == b);
}
INLINE bool any(bvec2 a) {
    return a.x || a.y;
}
INLINE bool any(bvec3 a) {
    return a.x || a.y || a.z;
}
INLINE bool all(bvec2 a) {
    return a.x && a.y;
}
INLINE bool all(bvec3 a) {
    return a.x && a.y && a.z;
}
INLINE float abs(float a) {
    return __builtin_fabsf(a);
}
template <class T> INLINE T min(T a, T b) {
    return b < a ? b : a;
}
template <class T> INLINE T max(T a, T b) {
    return a < b ? b : a;
}
INLINE uvec2 min(uvec2 a, uvec2 b) {
    return uvec2(min(a.x, b.x), min(a.y, b.y));
}
INLINE int clamp(int a, int low, int high) {
    return min(max(a, low), high);
}

/* `a * by_reciprocal() / b` divides floats as a GPU does. The volatile keeps the two steps from being merged.
 */
struct by_reciprocal {};
template <class T> struct dividend {
    T value;
};
template <class T> INLINE dividend<T> operator*(T a, by_reciprocal) {
    return {a};
}
template <class T> INLINE T operator/(dividend<T> a, T b) {
    return a.value / b;
}
INLINE float operator/(dividend<float> a, float b) {
    volatile float reciprocal = 1 / b;
    return a.value * reciprocal;
}

/* Every texel of an array is the operand in hand. */
float weft_array0, weft_array1;
#define texelFetch(array, where, level) vec4(array)

struct {
    vector2<float> xy;
} gl_FragCoord;
uvec4 weft_words[1];
vec4 weft_target0;
extern void (*const shaders[])();

/* The arguments are the shader's index and the value of its one uniform word. */
int main(int, char **arguments) {
    weft_words[0].x = uint(atoi(arguments[2]));
    while (fread(&weft_array0, sizeof(float), 1, stdin) && fread(&weft_array1, sizeof(float), 1, stdin)) {
        shaders[atoi(arguments[1])]();
        fwrite(&weft_target0.x, sizeof(float), 1, stdout);
    }
}
