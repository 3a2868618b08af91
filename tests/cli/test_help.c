/* Help and the man page: what they list, and in which order. tests/docs runs their examples. */
#include "support/command.h"

#include <vernier/workflow.h>

/* The fragments, up to a NULL, stand in the output in this order. */
static void prints_in_order(const char *line, const char *const *fragments)
{
    const char *rest = run(0, "%s", line);
    for (; *fragments; fragments++) {
        rest = strstr(rest, *fragments);
        check(rest, "%s: '%s' is missing, or comes too early", line, *fragments);
    }
}

#define IN_ORDER(line, ...) prints_in_order(line, (const char *const[]){__VA_ARGS__, NULL})

TEST(commands_are_grouped_by_job)
{
    IN_ORDER("vernier --help", "\nLook at files:\n  info ", "\nCheck a scan against a design:\n",
             "\n  verify ", "\nWork out surfaces and earthworks:\n", "\n  volume ");
    IN_ORDER("vernier --man", ".SS Look at files\n", "\\fBinfo\\fR", ".SS Check a scan",
             "\\fBverify\\fR", "\nvernier verify office.e57", "\\-\\-scanner", "\\fBregister\\fR",
             ".SH OPTIONS", "\\-\\-unit", "\\-\\-eye", "\\-\\-json");
}

TEST(own_flags_come_before_shared_ones)
{
    IN_ORDER("vernier volume --help", "Usage:", "\n  vernier volume ", "\nFlags:\n", "\n  --base ",
             "choose the inputs:\n", "\n  --unit ", "set the view:\n", "\n  --eye ",
             "\nGeneral flags:\n", "\n  --json ");
    /* Other commands share these three, or their names. */
    IN_ORDER("vernier objects --help", "\n  --where ", "choose the inputs:\n");
    IN_ORDER("vernier section --help", "\n  --section ", "choose the inputs:\n");
    IN_ORDER("vernier locate --help", "\n  --time ", "choose the inputs:\n");
    assert_null(strstr(run(0, "vernier witness --help"), "\nFlags"));
}

static size_t count_entries(const char *help, const char *option)
{
    char flag[64];
    snprintf(flag, sizeof flag, "\n  --%s", option);
    for (char *at = strchr(flag, '_'); at; at = strchr(at, '_'))
        *at = '-';
    size_t count = 0;
    for (const char *at = strstr(help, flag); at; at = strstr(at + 1, flag))
        count += at[strlen(flag)] == ' ' || at[strlen(flag)] == '\n';
    return count;
}

TEST(every_job_has_an_example_and_lists_each_option_once)
{
    vn_job_info job = {.struct_size = sizeof job};
    for (size_t i = 0; vn_job_get_info(i, &job, NULL) == VN_OK; i++) {
        if (strcmp(job.name, "load") == 0)
            continue; /* it is for programs alone */
        const char *help = run(0, "vernier %s --help", job.name);
        char example[64];
        snprintf(example, sizeof example, "\n  vernier %s", job.name);
        check(strstr(help, example), "%s has no example", job.name);
        vn_job_option_info option = {.struct_size = sizeof option};
        for (size_t j = 0; vn_job_get_option_info(job.name, j, &option, NULL) == VN_OK; j++) {
            bool is_long = strcmp(option.name, "input") != 0 && strcmp(option.name, "output") != 0;
            check(count_entries(help, option.name) == (is_long ? 1 : 0), "%s: %s", job.name,
                  option.name);
        }
    }
}

TEST(help_and_the_man_page_list_every_format)
{
    for (size_t i = 0; i < vn_format_count(); i++) {
        vn_format_info format = {.struct_size = sizeof format};
        ok(vn_format_get_info(i, &format, err));
        IN_ORDER("vernier --help", format.extensions);
        IN_ORDER("vernier --man", format.extensions);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(commands_are_grouped_by_job),
                                       CASE(own_flags_come_before_shared_ones),
                                       CASE(every_job_has_an_example_and_lists_each_option_once),
                                       CASE(help_and_the_man_page_list_every_format)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
