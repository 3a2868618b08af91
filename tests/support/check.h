/* Assertions, seeded random numbers and places, for every test. */
#ifndef TEST_CHECK_H
#define TEST_CHECK_H

#include "base/vec.h"

#include <vernier/camera.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TEST(name) static void name(void **state)
#define CASE cmocka_unit_test

/* fail_msg does not return, but static analysis cannot tell. */
#define check(condition, ...)                                                                      \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* These two give the call an error record named `err`. */
#define ok(call)                                                                                   \
    do {                                                                                           \
        vn_error record_ = {0}, *err = &record_;                                                   \
        check((call) == VN_OK, "%s: %s", #call, err->message);                                     \
    } while (0)
#define refused(call, expected, fragment)                                                          \
    do {                                                                                           \
        vn_error record_ = {0}, *err = &record_;                                                   \
        vn_status status_ = (call);                                                                \
        check(status_ == (expected) && strstr(err->message, fragment), "%s: status %d, '%s'",      \
              #call, (int)status_, err->message);                                                  \
    } while (0)
#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double actual_ = (actual), expected_ = (expected);                                         \
        check(fabs(actual_ - expected_) <= (tolerance), "%s is %.17g, not %.17g", #actual,         \
              actual_, expected_);                                                                 \
    } while (0)

static inline uint64_t random_bits(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (*seed ^ *seed >> 29) * 0xbf58476d1ce4e5b9U;
}

static inline double uniform(uint64_t *seed, double low, double high)
{
    return low + (high - low) * (double)(random_bits(seed) >> 11) * 0x1p-53;
}

static inline vn_vec3 random_vector(uint64_t *seed, double reach)
{
    vn_vec3 v;
    for (int axis = 0; axis < 3; axis++)
        v.at[axis] = uniform(seed, -reach, reach);
    return v;
}

static inline vn_mat3 random_rotation(uint64_t *seed)
{
    vn_vec3 axis = vn_unit(random_vector(seed, 1));
    return vn_rotation(axis, uniform(seed, 0, 2 * M_PI));
}

static inline vn_pos place(const char *text)
{
    vn_pos pos;
    ok(vn_pos_parse(text, &pos, err));
    return pos;
}

static inline vn_pos moved(vn_pos pos, vn_vec3 offset)
{
    ok(vn_pos_offset(&pos, offset.at, err));
    return pos;
}

static inline vn_vec3 between(vn_pos from, vn_pos to)
{
    vn_vec3 delta;
    vn_pos_delta(&to, &from, delta.at);
    return delta;
}

static inline void assert_place(vn_pos pos, const char *expected)
{
    char axes[3][VN_FIXED_TEXT_SIZE], text[sizeof axes];
    snprintf(text, sizeof text, "%s,%s,%s", vn_fixed_format(pos.axis[0], axes[0]),
             vn_fixed_format(pos.axis[1], axes[1]), vn_fixed_format(pos.axis[2], axes[2]));
    assert_string_equal(text, expected);
}

/* What a renderer without Vernier's method makes of `to - from`. */
static inline vn_vec3 naive_between(vn_pos from, vn_pos to)
{
    vn_vec3 delta;
    for (int axis = 0; axis < 3; axis++)
        delta.at[axis] =
            (float)vn_fixed_to_double(to.axis[axis]) - (float)vn_fixed_to_double(from.axis[axis]);
    return delta;
}

#endif
