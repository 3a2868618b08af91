/* Exact positions: their arithmetic, and their text. */
#include "space/fixed.h"
#include "support/check.h"

TEST(one_metre_stays_one_metre_anywhere)
{
    const char *places[] = {"8.18kpc,-8.18 kpc,0", "1e27,-1e27,1e27"};
    for (size_t i = 0; i < COUNT(places); i++) {
        vn_pos a = moved(place(places[i]), vn_vec(0.3, 0, 0)), b = moved(a, vn_vec(1, 0, 0));
        vn_origin origin = vn_origin_at(&a);
        double from[3], to[3];
        vn_origin_to_render(&origin, &a, from);
        vn_origin_to_render(&origin, &b, to);
        assert_near((float)to[0] - (float)from[0], 1, 0.0005);
        assert_true(between(a, b).x == 1 && naive_between(a, b).x == 0);
    }
}

TEST(decimals_go_in_and_out_exactly)
{
    assert_place(place("250000000000000000000.001,2.5e20,-0.000000001"),
                 "250000000000000000000.001,250000000000000000000,-0.000000001");
    assert_place(place("1.5 au,1ly,8.18kpc"),
                 "224396806050,9460730472580800,252408426165993845140");
    assert_place(place("+12.5mm, .5km ,1E-10"), "0.0125,500,0");
    assert_place(place("0.9999999999,-1e-12,3.9e28"), "1,0,39000000000000000000000000000");
    assert_place(place("2.5cm,12 in,2000000ft"), "0.025,0.3048,609600");
    /* 2,000,000 * 1200 / 3937 = 609,601.219202438... */
    assert_place(place("3937us-ft,2e6 us-ft,-3.937e23us-ft"),
                 "1200,609601.219202438,-120000000000000000000000");
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        char text[64], back[VN_FIXED_TEXT_SIZE];
        unsigned long long whole = random_bits(&seed) >> (i % 64);
        snprintf(text, sizeof text, "%s%llu.%08u7", i % 2 ? "-" : "", whole,
                 (unsigned)(random_bits(&seed) % 100000000));
        vn_fixed value;
        ok(vn_fixed_parse(text, &value, err));
        assert_string_equal(vn_fixed_format(value, back), text);
    }
}

TEST(parsing_rounds_once_to_the_nearest_step)
{
    /* Half a step is 2^-33 m, which has a finite decimal form. */
    assert_int_equal(place("0.000000000116415321826934814453125,0,0").axis[0].low, 1);
    assert_int_equal(place("0.000000000116415321826934814453124999999,0,0").axis[0].low, 0);
}

TEST(bad_text_and_overflow_are_errors)
{
    vn_pos pos = place("3e28,0,0"), before = pos;
    const char *malformed[] = {"nan,0,0", "inf,0,0", "1,2",           "1,2,3,4",
                               "1e,0,0",  ",0,0",    "1 furlong,0,0", "1..2,0,0"};
    for (size_t i = 0; i < COUNT(malformed); i++)
        refused(vn_pos_parse(malformed[i], &pos, err), VN_BAD_ARGUMENT, "is not");
    refused(vn_pos_parse("4e28,0,0", &pos, err), VN_OUT_OF_RANGE, "limit");
    refused(vn_pos_parse("1e99999999999999,0,0", &pos, err), VN_OUT_OF_RANGE, "limit");
    refused(vn_pos_add(&pos, &pos, &pos, err), VN_OUT_OF_RANGE, "limit");
    refused(vn_pos_offset(&pos, (double[]){NAN, 0, 0}, err), VN_OUT_OF_RANGE, "finite");
    refused(vn_pos_from_doubles((double[]){0, 1.0000001e9, 0}, &pos, err), VN_OUT_OF_RANGE, "1e9");
    assert_memory_equal(&pos, &before, sizeof pos);
    assert_near(between(place("-3e28,0,0"), pos).x, 6e28, 1e13);
}

TEST(sums_are_exact)
{
    uint64_t seed = 2;
    for (int i = 0; i < 10000; i++) {
        vn_pos a = moved(place("0.1,0.2,0.3"), random_vector(&seed, 1e28)),
               b = moved(a, random_vector(&seed, 1e3)), sum;
        ok(vn_pos_add(&a, &b, &sum, err));
        ok(vn_pos_subtract(&sum, &a, &sum, err));
        assert_memory_equal(&sum, &b, sizeof b);
    }
}

TEST(a_double_gives_back_the_decimal_that_was_written)
{
    const char *written[] = {
        "21530213.801398",         "-6783189.088592", "2623456.789", "999999999.1", "0.1",
        "250000000000000000000000"};
    char text[VN_FIXED_TEXT_SIZE];
    for (size_t i = 0; i < COUNT(written); i++)
        assert_string_equal(vn_fixed_format(vn_fixed_as_written(strtod(written[i], NULL)), text),
                            written[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(one_metre_stays_one_metre_anywhere),
                                       CASE(decimals_go_in_and_out_exactly),
                                       CASE(parsing_rounds_once_to_the_nearest_step),
                                       CASE(bad_text_and_overflow_are_errors),
                                       CASE(sums_are_exact),
                                       CASE(a_double_gives_back_the_decimal_that_was_written)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
