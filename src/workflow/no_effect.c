/* Warns of each option that was given and can have no effect. Once its inputs are in, facts about
   the job are gathered as bits. A rule says which facts an option needs, and why. */
#include "workflow/job.h"

enum {
    /* What the job has read */
    READS = 1 << 0,
    READS_DATA = 1 << 1, /* a file of geometry, as against bodies and stars */
    READS_TEXT = 1 << 2,
    READS_TABLE = 1 << 3,
    READS_BARE_AXES = 1 << 4, /* a format that does not say which way is up */
    READS_GLTF = 1 << 5,
    READS_LANDXML = 1 << 6,
    READS_IFC = 1 << 28,
    READS_RASTER = 1 << 29,
    READS_CLOUD = 1 << 7,  /* one that can be streamed */
    READS_LINKED = 1 << 8, /* a format that refers to other files */
    READS_LATER = 1 << 9,  /* the options may also serve files that a window opens */
    /* What is in the scene */
    HAS_POINTS = 1 << 10,
    HAS_BODIES = 1 << 11,
    HAS_SYSTEM = 1 << 12,
    HAS_CLIPPING = 1 << 13,
    OWNS_SCENE = 1 << 14,
    /* What the job does */
    LOOKS = 1 << 15, /* through the camera, for a picture or a pick */
    DRAWS = 1 << 16,
    LIGHTS = 1 << 17,
    OPENS_GPU = 1 << 18,
    SETS_POSE = 1 << 19,
    SETS_SKY = 1 << 20,
    AIMS = 1 << 21, /* the eye or the target is left to be found */
    CROPS = 1 << 22,
    CLIPS = 1 << 30,
    FINDS_STATION = 1 << 23,
    USES_ALIGNMENT = 1 << 24,
    USES_VISIBILITY = 1 << 25,
    SHOWS_LENGTHS = 1 << 26,
    USES_SUN = 1 << 27 /* to shade surfaces, or to cast shadows */
};

#define USES_PAPER (1U << 31) /* past what an enum can hold */

typedef struct {
    const char *options;
    uint32_t needs; /* any one of these */
    const char *reason;
} rule;

#define CAMERA "eye target up view look_at plan fov ortho near size point_size full_detail "
#define STYLE                                                                                      \
    "msaa color color_by sun shadows background unlit no_gizmos no_labels no_traces map range "    \
    "no_edges "                                                                                    \
    "no_ambient_occlusion xray"

/* An option is warned of once, by the first rule that it fails. */
static const rule rules[] = {
    {"threads strict", OWNS_SCENE, "the scene is the host's, which has set that"},
    {"translate", READS | READS_LATER, "no file is read"},
    {"unit crs site", READS_DATA, "no data file is read"},
    {"encoding", READS_TEXT | READS_LATER, "no input is a text file that can have another one"},
    {"columns", READS_TABLE, "no input is XYZ or CSV"},
    {"y_up", READS_BARE_AXES, "no input is OBJ, PLY, XYZ or PTX"},
    {"z_up", READS_GLTF, "no input is glTF"},
    {"keep_remote", READS_LANDXML | READS_LATER, "no input is LandXML"},
    {"local", READS_IFC | READS_LATER, "no input is IFC"},
    {"as_heights as_picture", READS_RASTER, "no input is a GeoTIFF"},
    {"allow_outside", READS_LINKED | READS_LATER, "no input is glTF, OBJ or PLY"},
    {"memory", READS_CLOUD | READS_RASTER | READS_LATER,
     "no LAS, LAZ or E57 cloud is held, nor a GeoTIFF"},
    {"no_reproject", HAS_SYSTEM | READS_LATER, "no input has a coordinate system"},

    {CAMERA, LOOKS, "no picture is drawn"},
    {STYLE, DRAWS, "no picture is drawn"},
    {"section crop", CLIPS, "it cuts only the picture, and none is drawn"},
    {"software", OPENS_GPU, "this job opens no GPU"},
    {"eye target up view look_at behind distance", SETS_POSE, "the flight sets the camera"},
    {"look_at", AIMS, "`eye` and `target` set the camera"},
    {"time frame site map elevation stars no_labels no_traces through behind distance light_time "
     "aberration",
     SETS_SKY, "a heat map or a verification has no sky"},
    {"no_labels no_traces light_time aberration", HAS_BODIES, "there are no bodies"},
    {"sun shadows no_gizmos no_edges no_ambient_occlusion", LIGHTS, "the picture is unlit"},
    {"sun", USES_SUN, "points and images are not shaded, and there are no `shadows`"},
    {"no_gizmos", HAS_CLIPPING, "there is no section plane or crop box"},
    {"point_size color thickness", HAS_POINTS, "there are no points"},
    {"crop_rotate", CROPS, "it turns the box of `crop`"},

    {"offset region", FINDS_STATION, "it goes with `at`"},
    {"alignment", USES_ALIGNMENT, "it goes with `at`"},
    {"paper scale exaggeration title author", USES_PAPER, "no drawing or report is written"},
    {"hide isolate where", USES_VISIBILITY, "`existing` and `design` choose the surfaces"},
    {"out_unit", SHOWS_LENGTHS,
     "no text, table, drawing, legend or report has a length; JSON is in metres"},
};

/* By vn_model_info.format. A format that is not here is taken for text, and for data. */
static uint32_t facts_of_format(const char *format)
{
    static const struct {
        const char *formats;
        uint32_t facts;
    } known[] = {
        {"bodies stars spice dsk", 0},
        {"tle omm oem", READS_TEXT},
        {"las laz", READS_DATA | READS_CLOUD},
        {"e57", READS_DATA | READS_CLOUD | READS_TEXT},
        {"image", READS_DATA},
        {"geotiff", READS_DATA | READS_RASTER},
        {"landxml", READS_DATA | READS_TEXT | READS_LANDXML},
        {"ifc", READS_DATA | READS_TEXT | READS_IFC},
        {"gltf", READS_DATA | READS_TEXT | READS_GLTF | READS_LINKED},
        {"glb", READS_DATA | READS_GLTF | READS_LINKED},
        {"obj", READS_DATA | READS_TEXT | READS_BARE_AXES | READS_LINKED},
        {"ply", READS_DATA | READS_BARE_AXES | READS_LINKED},
        {"arrays", READS_DATA | READS_BARE_AXES},
        {"ptx", READS_DATA | READS_TEXT | READS_BARE_AXES},
        {"xyz", READS_DATA | READS_TEXT | READS_BARE_AXES | READS_TABLE},
    };
    for (size_t i = 0; i < VN_COUNT(known); i++)
        if (vn_lists_word(known[i].formats, format))
            return known[i].facts;
    return READS_DATA | READS_TEXT;
}

static uint32_t when(bool condition, uint32_t facts)
{
    return condition ? facts : 0;
}

static uint32_t facts_of_models(const vn_job *job)
{
    uint32_t facts = 0;
    for (size_t i = 0; i < vn_scene_model_count(job->scene); i++) {
        vn_model model = vn_scene_model(job->scene, i);
        vn_model_info info = {.struct_size = sizeof info};
        vn_model_get_info(job->scene, model, &info, NULL);
        facts |= when(info.has_points && info.visible, HAS_POINTS);
        facts |= when(info.crs != NULL, HAS_SYSTEM);
        bool is_unshaded = info.format && vn_lists_word("las laz e57 xyz ptx image", info.format);
        facts |= when(!is_unshaded, USES_SUN);
        if (i < job->lent_models || !info.format)
            continue;
        bool only_passes_through = vn_job_is_scan(job, model);
        facts |= facts_of_format(info.format) & ~when(only_passes_through, READS_CLOUD);
    }
    return facts;
}

static uint32_t facts_of_scene(const vn_job *job)
{
    const vn_name_list *inputs = &job->settings.inputs;
    uint32_t facts = facts_of_models(job);
    for (size_t i = 0; i < inputs->count; i++)
        facts |= when(vn_name_ends_in(inputs->items[i], "json"), READS_TEXT);
    facts |= when(inputs->count > 0 || job->settings.points, READS);
    facts |= when(job->settings.pairs != NULL, READS_TEXT);
    facts |= when(job->owns_scene, OWNS_SCENE);
    facts |= when(job->deviation != NULL, HAS_POINTS); /* those of its heat map */
    facts |= when(vn_scene_has_bodies(job->scene), HAS_BODIES);
    vn_section sections[VN_MAX_SECTIONS];
    vn_crop crop;
    facts |= when(vn_scene_get_sections(job->scene, sections) > 0, HAS_CLIPPING);
    return facts | when(vn_scene_get_crop(job->scene, &crop), HAS_CLIPPING);
}

static bool is_one_of(const vn_job *job, const char *kinds)
{
    return vn_lists_word(kinds, job->kind->name);
}

/* In the result as text, or in what is written. */
static bool shows_lengths(const vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    bool has_lengths = !is_one_of(job, "render select fly view load share") || settings->deviation;
    if (!has_lengths)
        return false;
    const char *output = settings->output;
    bool has_own_unit = output && vn_lists_word("las laz json", vn_name_extension(output));
    bool writes_lengths = output && !has_own_unit;
    return !job->out.json || writes_lengths || settings->report;
}

static uint32_t facts_of_work(const vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    bool draws = is_one_of(job, "render fly share") ||
                 (settings->report && !is_one_of(job, "volume")) ||
                 (is_one_of(job, "verify") && settings->output &&
                  !vn_name_ends_in(settings->output, "csv")) ||
                 (is_one_of(job, "measure volume") && settings->output);
    bool uses_gpu = draws || settings->method == VN_CHOSE_GPU || is_one_of(job, "select witness");
    uint32_t facts = when(draws, DRAWS | LOOKS);
    facts |= when(is_one_of(job, "pick measure select"), LOOKS);
    facts |= when(!settings->unlit && !(job->draw.flags & VN_DRAW_UNLIT), LIGHTS);
    facts |= when(job->draw.flags & VN_DRAW_SHADOWS, USES_SUN);
    facts |= when(uses_gpu && !job->host.device, OPENS_GPU);
    facts |= when(!is_one_of(job, "fly") || settings->start, SETS_POSE);
    facts |= when(!settings->deviation && !settings->verify, SETS_SKY);
    facts |= when(!vn_job_has(job, "eye") || !vn_job_has(job, "target"), AIMS);
    facts |= when(draws || !is_one_of(job, "verify"), CLIPS);
    facts |= when(vn_job_has(job, "crop"), CROPS);
    facts |= when(settings->at.count || settings->long_section || settings->every > 0,
                  FINDS_STATION | USES_ALIGNMENT);
    facts |= when(settings->report || (is_one_of(job, "section contour") && settings->output),
                  USES_PAPER);
    facts |= when(settings->points != NULL, USES_ALIGNMENT);
    facts |= when(!settings->existing || !settings->design, USES_VISIBILITY);
    facts |= when(shows_lengths(job), SHOWS_LENGTHS);
    /* A window's user can still add files and planes, and switch the light on. */
    facts |= when(is_one_of(job, "view load"), READS_LATER);
    return facts | when(is_one_of(job, "view"),
                        LOOKS | DRAWS | LIGHTS | OPENS_GPU | USES_SUN | HAS_POINTS | HAS_CLIPPING);
}

static const rule *first_broken_rule(const char *option, uint32_t facts)
{
    for (size_t i = 0; i < VN_COUNT(rules); i++)
        if (!(rules[i].needs & facts) && vn_lists_word(rules[i].options, option))
            return &rules[i];
    return NULL;
}

static vn_status warn_of(vn_job *job, const char *option, const char *reason)
{
    char text[160];
    snprintf(text, sizeof text, "`%s` has no effect: %s", option, reason);
    return vn_scene_add_coded_warning(job->scene, "option_has_no_effect", option, text, &job->err);
}

vn_status vn_job_warn_of_idle_options(vn_job *job)
{
    if (job->options_judged)
        return VN_OK;
    job->options_judged = true;
    uint32_t facts = facts_of_scene(job) | facts_of_work(job);
    vn_job_option_info option = {.struct_size = sizeof option};
    for (size_t i = 0; vn_job_get_option_info(job->kind->name, i, &option, NULL) == VN_OK; i++) {
        const rule *broken =
            vn_job_has(job, option.name) ? first_broken_rule(option.name, facts) : NULL;
        if (broken)
            VN_TRY(warn_of(job, option.name, broken->reason));
    }
    return VN_OK;
}

vn_status vn_job_warn_idle(vn_job *job, const char *options, const char *reason)
{
    vn_job_option_info option = {.struct_size = sizeof option};
    for (size_t i = 0; vn_job_get_option_info(job->kind->name, i, &option, NULL) == VN_OK; i++)
        if (vn_lists_word(options, option.name) && vn_job_has(job, option.name))
            VN_TRY(warn_of(job, option.name, reason));
    return VN_OK;
}
