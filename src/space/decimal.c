/* Positions to and from decimal text, without passing through a double. */
#include "space/fixed.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LIMBS = 8,       /* 512 bits: MAX_DIGITS, the largest unit and 2^33 together need 436 */
    MAX_DIGITS = 100 /* significant; later ones are 1e-60 of a step at most */
};

typedef struct {
    uint64_t limb[LIMBS]; /* least significant first */
    bool overflowed;
} big;

static const struct {
    const char *name;
    uint64_t factor;
    int exponent; /* of ten */
} units[] = {{"", 1, 0},
             {"m", 1, 0},
             {"mm", 1, -3},
             {"km", 1, 3},
             {"au", 149597870700U, 0},
             {"ly", 9460730472580800U, 0},
             {"pc", 30856775814913673U, 0},
             {"kpc", 30856775814913673U, 3}};

static void multiply_add(big *number, uint64_t factor, uint64_t addend)
{
    vn_u128 carry = addend;
    for (int i = 0; i < LIMBS; i++) {
        carry += (vn_u128)number->limb[i] * factor;
        number->limb[i] = (uint64_t)carry;
        carry >>= 64;
    }
    number->overflowed |= carry != 0;
}

static void divide(big *number, uint64_t divisor)
{
    vn_u128 remainder = 0;
    for (int i = LIMBS - 1; i >= 0; i--) {
        remainder = remainder << 64 | number->limb[i];
        number->limb[i] = (uint64_t)(remainder / divisor);
        remainder %= divisor;
    }
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* Reads digits, a point and an exponent as `digits * 10^exponent`. NULL if there is no digit. */
static const char *read_decimal(const char *at, big *digits, int64_t *exponent)
{
    bool any = false, past_point = false;
    for (int significant = 0; is_digit(*at) || (*at == '.' && !past_point); at++) {
        if (*at == '.') {
            past_point = true;
            continue;
        }
        any = true;
        if (significant < MAX_DIGITS) {
            multiply_add(digits, 10, (uint64_t)(*at - '0'));
            significant += significant || *at != '0';
            *exponent -= past_point;
        } else {
            *exponent += !past_point;
        }
    }
    if (any && (*at == 'e' || *at == 'E')) {
        bool negative = at[1] == '-';
        at += 1 + (negative || at[1] == '+');
        int64_t written = 0;
        for (any = is_digit(*at); is_digit(*at); at++)
            if (written < INT32_MAX)
                written = written * 10 + (*at - '0');
        *exponent += negative ? -written : written;
    }
    return any ? at : NULL;
}

/* Rounds `digits * factor * 10^exponent` metres to steps, ties away from zero. */
static bool to_steps(big digits, uint64_t factor, int64_t exponent, vn_i128 *steps)
{
    multiply_add(&digits, factor, 0);
    multiply_add(&digits, (uint64_t)1 << 33, 0); /* half steps */
    /* 160 decades overflow or clear any value. */
    for (int i = 0; i < 160 && i < exponent; i++)
        multiply_add(&digits, 10, 0);
    for (int i = 0; i < 160 && i < -exponent; i++)
        divide(&digits, 10);
    multiply_add(&digits, 1, 1);
    divide(&digits, 2);
    for (int i = 2; i < LIMBS; i++)
        digits.overflowed |= digits.limb[i] != 0;
    *steps = (vn_i128)((vn_u128)digits.limb[1] << 64 | digits.limb[0]);
    return !digits.overflowed && *steps >= 0;
}

/* `text` ends at `end`, which is a comma or the terminator. */
static vn_status parse_length(const char *text, const char *end, vn_fixed *out, vn_error *err)
{
    int shown = end - text < 80 ? (int)(end - text) : 80;
    const char *at = skip_blanks(text);
    bool negative = *at == '-';
    big digits = {0};
    int64_t exponent = 0;
    at = read_decimal(at + (negative || *at == '+'), &digits, &exponent);
    if (!at)
        return vn_fail(err, VN_BAD_ARGUMENT, "'%.*s' is not a finite number", shown, text);
    at = skip_blanks(at);
    for (size_t i = 0; i < VN_COUNT(units); i++) {
        size_t length = strlen(units[i].name);
        if (strncmp(at, units[i].name, length) != 0 || skip_blanks(at + length) != end)
            continue;
        vn_i128 steps;
        if (!to_steps(digits, units[i].factor, exponent + units[i].exponent, &steps))
            return vn_fail(err, VN_OUT_OF_RANGE, "'%.*s' is past the limit of 3.9e28 m", shown,
                           text);
        *out = vn_fixed_of(negative ? -steps : steps);
        return VN_OK;
    }
    return vn_fail(err, VN_BAD_ARGUMENT,
                   "'%.*s' is not a number in metres or in mm, m, km, au, ly, pc or kpc", shown,
                   text);
}

vn_status vn_fixed_parse(const char *text, vn_fixed *out, vn_error *err)
{
    VN_REQUIRE(text && out, err);
    return parse_length(text, text + strlen(text), out, err);
}

vn_status vn_pos_parse(const char *text, vn_pos *out, vn_error *err)
{
    VN_REQUIRE(text && out, err);
    vn_pos pos;
    const char *at = text;
    for (int axis = 0; axis < 3; axis++) {
        const char *end = at + strcspn(at, ",");
        if ((*end == ',') != (axis < 2))
            return vn_fail(err, VN_BAD_ARGUMENT, "'%.200s' is not of the form X,Y,Z", text);
        VN_TRY(parse_length(at, end, &pos.axis[axis], err));
        at = end + 1;
    }
    *out = pos;
    return VN_OK;
}

static const char *format(vn_fixed value, int decimals, char text[VN_FIXED_TEXT_SIZE])
{
    const uint64_t billion = 1000000000, scale = decimals == 9 ? billion : 10 * billion;
    vn_i128 steps = vn_steps(value);
    vn_u128 magnitude = steps < 0 ? -(vn_u128)steps : (vn_u128)steps;
    uint64_t fraction =
        (uint64_t)(((vn_u128)(uint32_t)magnitude * scale + ((uint64_t)1 << 31)) >> 32);
    vn_u128 metres = (magnitude >> 32) + fraction / scale;
    fraction %= scale;

    uint64_t upper = (uint64_t)(metres / billion / billion);
    uint64_t lower = (uint64_t)(metres % ((vn_u128)billion * billion));
    /* A precision of 0 prints nothing for 0. */
    int length = snprintf(text, VN_FIXED_TEXT_SIZE, "%s%.0" PRIu64 "%.*" PRIu64 ".%0*" PRIu64,
                          steps < 0 && (metres || fraction) ? "-" : "", upper, upper ? 18 : 1,
                          lower, decimals, fraction);
    while (text[length - 1] == '0')
        length--;
    text[length - (text[length - 1] == '.')] = '\0';
    return text;
}

const char *vn_fixed_format(vn_fixed value, char text[VN_FIXED_TEXT_SIZE])
{
    return format(value, 9, text);
}

const char *vn_fixed_format_exact(vn_fixed value, char text[VN_FIXED_TEXT_SIZE])
{
    return format(value, 10, text);
}

vn_fixed vn_fixed_as_written(double metres)
{
    double magnitude = fabs(metres);
    vn_i128 steps = vn_steps_of(magnitude);
    /* Below 2^20 m a double is finer than a step. Above, try 1, 2, ... 17 significant digits. */
    int leading = magnitude > 0x1p20 ? (int)log10(magnitude) : 0;
    vn_i128 half_gap =
        leading > 0 ? (vn_i128)1 << (ilogb(magnitude) - 20) >> 1 : 0; /* to the next double */
    for (int place = magnitude < 0x1p53 ? 0 : leading;
         leading > 0 && place > leading - 17 && place >= -9; place--) {
        vn_i128 power = 1, rounded;
        for (int i = 0; i < abs(place); i++)
            power *= 10;
        if (place >= 0) {
            vn_u128 unit = (vn_u128)power << 32;
            rounded = (vn_i128)(((vn_u128)steps + unit / 2) / unit * unit);
        } else {
            vn_i128 digits = ((steps & UINT32_MAX) * power + ((vn_i128)1 << 31)) >> 32;
            rounded = (steps >> 32 << 32) + ((digits << 32) + power / 2) / power;
        }
        if (rounded - steps <= half_gap && steps - rounded <= half_gap) {
            steps = rounded;
            break;
        }
    }
    return vn_fixed_of(metres < 0 ? -steps : steps);
}
