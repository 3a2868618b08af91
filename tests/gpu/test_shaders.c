/* Reads the WGSL itself: structs match their C twins, and only eye.wgsl does arithmetic on
   lanes. */
#include "gpu/layouts.h"
#include "support/support.h"

#include <glob.h>
#include <regex.h>

typedef struct {
    size_t size, align;
} layout;

static glob_t files;
static char *sources[64]; /* without comments */

static int read_shaders(void **state)
{
    assert_int_equal(glob("shaders/*.wgsl", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        sources[i] = read_bytes(files.gl_pathv[i], NULL);
        for (char *comment = sources[i]; (comment = strstr(comment, "//"));)
            memset(comment, ' ', strcspn(comment, "\n"));
    }
    return 0;
}

static int free_shaders(void **state)
{
    for (size_t i = 0; i < files.gl_pathc; i++)
        free(sources[i]);
    globfree(&files);
    return 0;
}

static size_t round_up(size_t size, size_t align)
{
    return (size + align - 1) / align * align;
}

static layout struct_layout(const char *name, char *fields, size_t room);

/* By the WGSL specification's table of alignments and sizes, for 32-bit scalars. */
static layout type_layout(const char *type)
{
    if (strncmp(type, "array<", 6) == 0) {
        layout item = type_layout(type + 6);
        return (layout){round_up(item.size, item.align) * strtoul(strchr(type, ',') + 1, NULL, 10),
                        item.align};
    }
    if (strncmp(type, "vec", 3) == 0)
        return (layout){4 * (size_t)(type[3] - '0'), type[3] == '2' ? 8 : 16};
    if (strncmp(type, "mat", 3) == 0)
        return (layout){16 * (size_t)(type[3] - '0'), 16};
    if (strncmp(type + 1, "32", 2) == 0)
        return (layout){4, 4};
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(type, ",\n"), type);
    return struct_layout(name, (char[2048]){0}, 2048);
}

static char scalar_of(const char *type)
{
    type += strncmp(type, "array<", 6) == 0 ? 6 : 0;
    return (char)(strncmp(type, "vec", 3) == 0   ? type[4]
                  : strncmp(type, "mat", 3) == 0 ? type[6]
                  : type[0] == 'E'               ? 'v'
                                                 : type[0]);
}

/* Lists "name@offset+size" and the first letter of each field's scalar. */
static layout struct_layout(const char *name, char *fields, size_t room)
{
    char heading[64];
    snprintf(heading, sizeof heading, "struct %s {\n", name);
    const char *line = NULL;
    for (size_t i = 0; !line && i < files.gl_pathc; i++)
        line = strstr(sources[i], heading);
    check(line, "no shader has %s", heading);
    layout whole = {0, 4};
    for (line = strchr(line, '\n') + 1; *line != '}'; line = strchr(line, '\n') + 1) {
        line += strspn(line, " ");
        const char *type = strchr(line, ':') + 2;
        layout field = type_layout(type);
        whole.size = round_up(whole.size, field.align);
        snprintf(fields + strlen(fields), room - strlen(fields), "%.*s@%zu+%zu%c ",
                 (int)strcspn(line, ":"), line, whole.size, field.size, scalar_of(type));
        whole.size += field.size;
        whole.align = field.align > whole.align ? field.align : whole.align;
    }
    whole.size = round_up(whole.size, whole.align);
    return whole;
}

TEST(c_structs_and_their_wgsl_twins_have_one_layout)
{
#define LIST_FIELD(type, name, dimensions)                                                         \
    snprintf(in_c + strlen(in_c), sizeof in_c - strlen(in_c), "%s@%zu+%zu%c ", #name,              \
             offsetof(twin, name), sizeof(((twin *)0)->name), #type[0]);
#define COMPARE(wgsl, c)                                                                           \
    {                                                                                              \
        typedef c twin;                                                                            \
        char in_c[2048] = "", in_wgsl[2048] = "";                                                  \
        VN_FIELDS_##wgsl(LIST_FIELD)                                                               \
            assert_int_equal(struct_layout(#wgsl, in_wgsl, sizeof in_wgsl).size, sizeof(twin));    \
        assert_string_equal(in_c, in_wgsl);                                                        \
    }
    VN_GPU_STRUCTS(COMPARE)
}

static bool matches(const char *text, const char *pattern)
{
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE), 0);
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

/* Why a shader other than the helper breaks the contract, or NULL. */
static const char *breach(const char *source)
{
    if (matches(source, "\\.(high|low)(\\.[xyz]+)? *[-+*]|[-+*] *[a-z_.]+\\.(high|low)\\b"))
        return "does arithmetic on lanes";
    if (matches(
            source,
            "eye\\.(whole|fraction|low)|(f32|vec3f|vec3i)\\([^)]*\\.(whole|fraction)|fixed_to_f32"))
        return "turns an absolute position into f32";
    if (matches(source, "^ +[a-z_]*(translation|origin|camera|world)[a-z_]*: "))
        return "declares a translation of its own";
    if (matches(source, "@location\\(5\\) position|var<storage> (offsets|slots)") &&
        matches(source, "^@(vertex|compute)") &&
        !matches(source, "relative_to_eye\\(|place\\(|shade_vertex\\("))
        return "places geometry without the helper";
    return NULL;
}

TEST(no_shader_brings_its_own_lanes_or_translation)
{
    assert_non_null(breach("let p = local + placed.high + placed.low;"));
    assert_non_null(breach("let p = vec3f(slot.whole) - at;"));
    assert_non_null(breach("struct Mine {\n    model_translation: vec3f,\n}"));
    assert_non_null(
        breach("@vertex\nfn v(@location(5) position: vec3f) { return to_clip(position); }"));
    for (size_t i = 0; i < files.gl_pathc; i++) /* the witness shows the wrong order on purpose */
        if (!strstr(files.gl_pathv[i], "/eye.wgsl") && !strstr(files.gl_pathv[i], "/witness.wgsl"))
            check(!breach(sources[i]), "%s %s", files.gl_pathv[i], breach(sources[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(c_structs_and_their_wgsl_twins_have_one_layout),
                                       CASE(no_shader_brings_its_own_lanes_or_translation)};
    return cmocka_run_group_tests(tests, read_shaders, free_shaders);
}
