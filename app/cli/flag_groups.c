/* Tells a command's own flags from those that many commands share. The library's jobs define the
   groups: `witness` takes only the general options, `load` adds those for inputs, and `view` adds
   those for a picture. */
#include "help.h"

#include <string.h>

/* Two options may share a name, as the two kinds of "time" do, but not their help as well. */
static bool job_takes(const char *job, const vn_job_option_info *option)
{
    vn_job_option_info other = {.struct_size = sizeof other};
    for (size_t i = 0; vn_job_get_option_info(job, i, &other, NULL) == VN_OK; i++)
        if (strcmp(other.name, option->name) == 0 && strcmp(other.help, option->help) == 0)
            return true;
    return false;
}

static bool is_in_usage(const command *chosen, const vn_job_option_info *option)
{
    flag_name flag = usual_flag_of(option->name);
    const char *found = strstr(chosen->arguments, flag.text);
    return found && found[strlen(flag.text)] == ' ';
}

static bool has_camera(const command *chosen)
{
    vn_job_option_info option = {.struct_size = sizeof option};
    for (size_t i = 0; vn_job_get_option_info(chosen->name, i, &option, NULL) == VN_OK; i++)
        if (strcmp(option.name, "eye") == 0)
            return true;
    return false;
}

static flag_group group_of(const command *chosen, const vn_job_option_info *option)
{
    if (chosen && is_in_usage(chosen, option))
        return OWN_FLAGS;
    if (job_takes("witness", option))
        return GENERAL_FLAGS;
    if (job_takes("load", option))
        return INPUT_FLAGS;
    bool sets_view = job_takes("view", option) && (!chosen || has_camera(chosen));
    return sets_view ? VIEW_FLAGS : OWN_FLAGS;
}

size_t visit_flags(const command *chosen, flag_group group, flag_visitor *visit)
{
    static const char *const without_option[][2] = {
        {"--json", "print one JSON object on standard output"},
        {"--quiet", "show no progress bar"},
        {"--help", "list the command's flags, and do nothing else"}};
    const char *job = chosen ? chosen->name : NULL;
    size_t count = 0;
    vn_job_option_info option = {.struct_size = sizeof option};
    for (size_t i = 0; vn_job_get_option_info(job, i, &option, NULL) == VN_OK; i++) {
        if (!has_flag(&option) || (group != ALL_FLAGS && group != group_of(chosen, &option)))
            continue;
        char help[256];
        with_flags(option.help, help, sizeof help);
        if (visit)
            visit(usual_flag_of(option.name).text, option.form, help);
        count++;
    }
    if (group != GENERAL_FLAGS && group != ALL_FLAGS)
        return count;
    for (size_t i = 0; visit && i < COUNT(without_option); i++)
        visit(without_option[i][0], NULL, without_option[i][1]);
    return count + COUNT(without_option);
}
