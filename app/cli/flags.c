/* Between flags and the library's options, in both directions. */
#include "flags.h"

#include <stdlib.h>
#include <string.h>

static flag_name flag_of(const char *option)
{
    flag_name flag;
    snprintf(flag.text, sizeof flag.text, "--%s", option);
    for (char *at = flag.text; *at; at++)
        if (*at == '_')
            *at = '-';
    return flag;
}

flag_name usual_flag_of(const char *option)
{
    return strcmp(option, "output") == 0 ? (flag_name){"-o"} : flag_of(option);
}

bool has_flag(const vn_job_option_info *option)
{
    return strcmp(option->name, "input") != 0;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && strncmp(text, word, length) == 0;
}

/* ---- Reading the command line ---- */

static bool find_flag(const char *command, const char *flag, size_t length, vn_job_option_info *out)
{
    for (size_t i = 0; vn_job_get_option_info(command, i, out, NULL) == VN_OK; i++) {
        bool matches = is_word(flag, length, flag_of(out->name).text) ||
                       is_word(flag, length, usual_flag_of(out->name).text);
        if (matches && has_flag(out))
            return true;
    }
    return false;
}

/* Where one of the command's own flags is kept; NULL for any other. */
static bool *own_flag(command_line *line, const char *flag)
{
    if (strcmp(flag, "--json") == 0)
        return &line->json;
    if (strcmp(flag, "--quiet") == 0)
        return &line->quiet;
    return strcmp(flag, "--help") == 0 || strcmp(flag, "-h") == 0 ? &line->help : NULL;
}

static bool looks_like_pixel(const char *text)
{
    const char *comma = strchr(text, ',');
    bool has_two_parts = comma && comma > text && comma[1] && !strchr(comma + 1, ',');
    return has_two_parts && strspn(text, "0123456789, ") == strlen(text);
}

/* A negative whole number is no flag: it is how SPICE names a spacecraft. */
static bool looks_like_flag(const char *text)
{
    if (text[0] != '-')
        return false;
    size_t digits = strspn(text + 1, "0123456789");
    return digits == 0 || text[1 + digits] != '\0';
}

/* Takes a flag with its value, and returns how many arguments that was; 0 after a failure. */
static size_t read_flag(char **arguments, command_line *line, char *message, size_t size)
{
    const char *flag = arguments[0];
    size_t length = strcspn(flag, "=");
    vn_job_option_info option = {.struct_size = sizeof option};
    if (!find_flag(line->command, flag, length, &option)) {
        snprintf(message, size, "'%.*s' is not a flag of this command", (int)length, flag);
        return 0;
    }
    size_t taken = 1;
    const char *value = flag[length] ? flag + length + 1 : NULL;
    if (option.form && !value)
        value = arguments[taken++];
    if ((value != NULL) != (option.form != NULL)) {
        snprintf(message, size, "%.*s takes %s", (int)length, flag,
                 option.form ? option.form : "no value");
        return 0;
    }
    line->settings[line->count++] = (setting){option.name, value};

    bool takes_more = strcmp(option.name, "pixel") == 0;
    while (takes_more && arguments[taken] && looks_like_pixel(arguments[taken]))
        line->settings[line->count++] = (setting){option.name, arguments[taken++]};
    return taken;
}

bool read_command_line(char **arguments, command_line *out, char *message, size_t size)
{
    *out = (command_line){.arguments = arguments, .command = arguments[1]};
    size_t end = 2;
    while (arguments[end])
        end++;
    out->settings = calloc(end, sizeof *out->settings);
    snprintf(message, size, "not enough memory");
    if (!out->settings)
        return false;
    bool flags_ended = false;
    for (size_t at = 2, taken; at < end; at += taken) {
        const char *argument = arguments[at];
        bool *own = own_flag(out, argument);
        taken = 1;
        if (flags_ended || !looks_like_flag(argument))
            out->settings[out->count++] = (setting){"input", argument};
        else if (strcmp(argument, "--") == 0)
            flags_ended = true;
        else if (own)
            *own = true;
        else
            taken = read_flag(arguments + at, out, message, size);
        if (taken == 0) {
            for (; at < end; at++) /* the failure too must come as JSON */
                out->json |= strcmp(arguments[at], "--json") == 0;
            return false;
        }
    }
    return true;
}

const setting *find_setting(const command_line *line, const char *option)
{
    for (size_t i = line->count; i > 0; i--)
        if (strcmp(line->settings[i - 1].option, option) == 0)
            return &line->settings[i - 1];
    return NULL;
}

/* ---- Speaking of options as flags ---- */

/* The option that stands between backticks at the start of `text`, or NULL. */
static const char *quoted_option(const char *text)
{
    if (text[0] != '`')
        return NULL;
    size_t length = strspn(text + 1, "abcdefghijklmnopqrstuvwxyz_");
    if (text[1 + length] != '`')
        return NULL;
    vn_job_option_info option = {.struct_size = sizeof option};
    for (size_t i = 0; vn_job_get_option_info(NULL, i, &option, NULL) == VN_OK; i++)
        if (is_word(text + 1, length, option.name) && has_flag(&option))
            return option.name;
    return NULL;
}

void with_flags(const char *message, char *text, size_t size)
{
    size_t used = 0;
    while (*message && used + 1 < size) {
        const char *option = quoted_option(message);
        if (option) {
            snprintf(text + used, size - used, "%s", usual_flag_of(option).text);
            used += strlen(text + used);
            message += strlen(option) + 2;
        } else {
            text[used++] = *message++;
        }
    }
    text[used] = '\0';
}
