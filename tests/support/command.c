#include "support/command.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static char *output, *messages;
static json_t *parsed;

const char *run(int expected_status, const char *format, ...)
{
    char line[4096], script[sizeof line + (size_t)3 * PATH_MAX], build[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const char *given = getenv("VERNIER_BUILD");
    assert_non_null(realpath(given ? given : "build", build));
    snprintf(script, sizeof script, "cd '%s' && PATH='%s':$PATH && (%s) >stdout 2>stderr",
             scratch("").text, build, line);
    pid_t child;
    int status;
    assert_int_equal(
        posix_spawn(&child, "/bin/sh", NULL, NULL, (char *[]){"sh", "-c", script, NULL}, environ),
        0);
    assert_int_equal(waitpid(child, &status, 0), child);
    free(output);
    free(messages);
    json_decref(parsed);
    output = read_bytes(scratch("stdout").text, NULL);
    messages = read_bytes(scratch("stderr").text, NULL);
    parsed = json_loads(output, JSON_DECODE_INT_AS_REAL, NULL);
    check(WIFEXITED(status) && WEXITSTATUS(status) == expected_status, "%s: status %d\n%s", line,
          WEXITSTATUS(status), messages);
    check(!strstr(line, "--json") || json_is_array(json_object_get(parsed, "warnings")),
          "%s printed %s", line, output);
    return output;
}

bool said(const char *fragment)
{
    return strstr(messages, fragment) != NULL;
}

json_t *result(const char *route)
{
    json_t *value = parsed;
    for (const char *at = route; *at; at += *at == '/') {
        size_t length = strcspn(at, "/");
        value = json_is_array(value) ? json_array_get(value, strtoul(at, NULL, 10))
                                     : json_object_getn(value, at, length);
        at += length;
    }
    check(value, "there is no %s in %s", route, output);
    return value;
}

double number(const char *route)
{
    assert_true(json_is_number(result(route)));
    return json_number_value(result(route));
}

bool same_files(const char *a, const char *b)
{
    size_t sizes[2];
    char *first = read_bytes(scratch(a).text, &sizes[0]),
         *second = read_bytes(scratch(b).text, &sizes[1]);
    bool same = sizes[0] == sizes[1] && memcmp(first, second, sizes[0]) == 0;
    free(first);
    free(second);
    return same;
}
