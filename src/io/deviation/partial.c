/* What a deviation job has counted, as JSON that merges without loss. docs/measuring.md has the
   format. A file is read into a job of its own, which then becomes the result or is joined to it.
 */
#include "io/text/json.h"
#include "io/text/json_writer.h"
#include "query/deviation/deviation.h"
#include "scene/provenance.h"

#include <vernier/io.h>

#include <inttypes.h>
#include <stdlib.h>

/* Version 1 did not tell an object's own points from those that a neighbour explains. */
enum { UNWEIGHED_VERSION = 1, PARTIAL_VERSION = 2 };
#define LARGEST_COUNT ((json_int_t)1 << 48)

static const struct {
    const char *key, *meaning;
} conditions[VN_CONDITION_COUNT] = {
    [VN_CONDITION_CLASSES] = {"classes", "class filter"},
    [VN_CONDITION_SYSTEM] = {"system", "coordinate system"},
    [VN_CONDITION_REPROJECTION] = {"reprojection", "reprojection"},
};

static json_t *json_hex(vn_u128 value, int digits)
{
    char text[33];
    snprintf(text, sizeof text, "%016" PRIx64 "%016" PRIx64, (uint64_t)(value >> 64),
             (uint64_t)value);
    return json_string(text + 32 - digits);
}

static bool parse_hex(const char *text, size_t digits, vn_u128 *value)
{
    static const char alphabet[] = "0123456789abcdef";
    *value = 0;
    if (!text || strlen(text) != digits || strspn(text, alphabet) != digits)
        return false;
    for (; *text; text++)
        *value = *value << 4 | (unsigned)(strchr(alphabet, *text) - alphabet);
    return true;
}

static void put_evidence(vn_writer *w, json_t *object, const vn_evidence *evidence)
{
    vn_put(w, object, "own_within", json_integer((json_int_t)evidence->own_within));
    vn_put(w, object, "own_beyond", json_integer((json_int_t)evidence->own_beyond));
    vn_put(w, object, "unweighed", json_integer((json_int_t)evidence->unweighed));
    if (!evidence->states)
        return;
    char digits[VN_MOST_SAMPLES];
    for (size_t i = 0; i < evidence->sample_count; i++)
        digits[i] = (char)('0' + evidence->states[i]);
    vn_put(w, object, "samples", json_stringn(digits, evidence->sample_count));
}

static void put_object(vn_writer *w, json_t *objects, vn_deviation *d, uint32_t index,
                       const char *name)
{
    const vn_sums *sums = &d->tally.sums[index];
    json_t *object = vn_put_item(w, objects, json_pack("{s:o}", "name", json_string(name)));
    if (!sums->count)
        return;
    vn_put(w, object, "within", json_integer((json_int_t)sums->within));
    vn_put(w, object, "min", json_real(sums->min));
    vn_put(w, object, "max", json_real(sums->max));
    vn_put(w, object, "sums",
           json_pack("[ooo]", json_hex((vn_u128)sums->sum, 32), json_hex(sums->fine_squares, 32),
                     json_hex(sums->coarse_squares, 32)));
    put_evidence(w, object, &d->coverage.objects[index]);
    json_t *bins = vn_put(w, object, "bins", json_array());
    for (size_t i = vn_tally_first_bin(&d->tally, index);
         i < d->tally.bins.count && d->tally.bins.items[i].object == index; i++) {
        vn_put_item(w, bins, json_integer(d->tally.bins.items[i].bin));
        vn_put_item(w, bins, json_integer((json_int_t)d->tally.bins.items[i].count));
    }
}

static vn_status put_models(vn_writer *w, json_t *models, vn_deviation *d, vn_error *err)
{
    json_t *objects = NULL;
    size_t listed = 0;
    for (uint32_t i = 0; i < d->surface.objects.count; i++) {
        vn_model_data *owner;
        uint32_t index;
        VN_TRY(vn_scene_find_object(d->scene, d->surface.objects.items[i].handle, &owner, &index,
                                    err));
        for (; listed < d->scene->models.count && d->scene->models.items[listed]->id <= owner->id;
             listed++) {
            const vn_model_data *model = d->scene->models.items[listed];
            if (!model->overlay && model->id >= d->first_model)
                objects = vn_put_item(w, models, json_array());
        }
        put_object(w, objects, d, i, owner->objects.items[index].name);
    }
    return VN_OK;
}

vn_status vn_deviation_save_to(vn_deviation *d, const vn_sink *sink, vn_error *err)
{
    VN_REQUIRE(d, err);
    vn_writer w = {0};
    VN_TRY(vn_coverage_update(&d->surface, &d->coverage, err));
    VN_TRY(vn_read_sink(sink, &w.sink, err));
    json_t *root =
        json_pack("{s:i,s:o,s:b,s:f,s:f,s:I,s:I}", "vernier_partial", PARTIAL_VERSION, "reference",
                  json_hex(vn_reference_key(d), 16), "vertical", (int)d->options.mode, "tolerance",
                  d->options.tolerance, "max_distance", d->options.max_distance, "unmatched",
                  (json_int_t)d->unmatched, "left_out", (json_int_t)d->left_out);
    for (size_t i = 0; i < VN_CONDITION_COUNT; i++)
        if (d->conditions[i])
            vn_put(&w, root, conditions[i].key, json_string(d->conditions[i]));
    json_t *scans = vn_put(&w, root, "scans", json_array()),
           *warnings = vn_put(&w, root, "warnings", json_array()),
           *codes = vn_put(&w, root, "warning_codes", json_array()),
           *options = vn_put(&w, root, "warning_options", json_array());
    for (size_t i = 0; i < d->scans.count; i++)
        vn_put_item(&w, scans, json_hex(d->scans.items[i], 16));
    for (size_t i = 0; i < d->scene->warnings.count; i++) {
        const vn_warning *warning = d->scene->warnings.items[i];
        vn_put_item(&w, warnings, json_string(warning->text));
        vn_put_item(&w, codes, json_string(warning->tags.code));
        vn_put_item(&w, options, json_string(warning->tags.option));
    }
    vn_status status = put_models(&w, vn_put(&w, root, "models", json_array()), d, err);
    return vn_write_json(&w, root, JSON_COMPACT, status, err);
}

/* A job that is read from a file, with models that hold only its objects' names. */
typedef struct {
    vn_deviation *job;
    VN_ARRAY(vn_model_data *) models;
    vn_warning_list warnings;
    json_int_t version;
} reading;

static vn_status fail_damaged(const char *what, vn_error *err)
{
    return vn_fail(err, VN_BAD_FILE, "the partial result is damaged, in its %s", what);
}

static bool is_count(json_int_t value)
{
    return value >= 0 && value <= LARGEST_COUNT;
}

/* Pairs of a bin and its count. */
static vn_status read_bins(vn_deviation *d, uint32_t index, const json_t *bins, vn_error *err)
{
    for (size_t i = 0; i < json_array_size(bins); i += 2) {
        json_int_t bin = json_integer_value(json_array_get(bins, i));
        json_int_t count = json_integer_value(json_array_get(bins, i + 1));
        if (bin < 0 || bin / 2 >= VN_SIZE_BINS || !count || !is_count(count))
            return fail_damaged("bins", err);
        d->seen += (uint64_t)count;
        if (!is_count((json_int_t)d->seen))
            return fail_damaged("bins", err);
        vn_bin read = {index, (uint32_t)bin, (uint64_t)count};
        if (!vn_tally_add_bin(&d->scene->host.mem, &d->tally, read))
            return vn_fail_memory(err);
        d->tally.sums[index].count += read.count;
    }
    return VN_OK;
}

/* `sums` has its count already. */
static vn_status read_sums(json_t *object, vn_sums *sums, vn_error *err)
{
    json_int_t within;
    const char *texts[3];
    vn_u128 sum;
    bool parsed = json_unpack(object, "{s:I,s:F,s:F,s:[sss]}", "within", &within, "min", &sums->min,
                              "max", &sums->max, "sums", &texts[0], &texts[1], &texts[2]) == 0 &&
                  parse_hex(texts[0], 32, &sum) && parse_hex(texts[1], 32, &sums->fine_squares) &&
                  parse_hex(texts[2], 32, &sums->coarse_squares);
    if (!parsed)
        return fail_damaged("sums", err);
    sums->within = (uint64_t)within;
    sums->sum = (vn_i128)sum;
    vn_u128 size = sums->sum < 0 ? -sum : sum;
    bool possible =
        sums->within <= sums->count && sums->min <= sums->max && size >> 63 <= sums->count;
    return possible ? VN_OK : fail_damaged("sums", err);
}

static vn_status read_evidence(vn_deviation *d, uint32_t index, json_t *object, vn_error *err)
{
    const vn_sums *sums = &d->tally.sums[index];
    vn_evidence *evidence = &d->coverage.objects[index];
    json_int_t within, beyond, unweighed;
    const char *digits = NULL;
    size_t length = 0;
    int failed = json_unpack(object, "{s:I,s:I,s:I,s?s%}", "own_within", &within, "own_beyond",
                             &beyond, "unweighed", &unweighed, "samples", &digits, &length);
    if (failed || !is_count(within) || !is_count(beyond) || !is_count(unweighed))
        return fail_damaged("coverage", err);
    *evidence = (vn_evidence){(uint64_t)within, (uint64_t)beyond, (uint64_t)unweighed};
    bool counts_fit = evidence->own_within <= sums->within &&
                      (uint64_t)(within + beyond + unweighed) <= sums->count;
    bool has_own_points = within + beyond > 0;
    if (!counts_fit || has_own_points != (digits != NULL))
        return fail_damaged("coverage", err);
    if (!digits)
        return VN_OK;
    if (length > VN_MOST_SAMPLES || strspn(digits, "012") != length)
        return fail_damaged("coverage", err);
    if (!vn_new(&d->scene->host.mem, evidence->states, length))
        return vn_fail_memory(err);
    evidence->sample_count = (uint32_t)length;
    for (size_t i = 0; i < length; i++)
        evidence->states[i] = (uint8_t)(digits[i] - '0');
    return VN_OK;
}

/* An object that no point reached has only its name. */
static vn_status read_object(const reading *r, uint32_t index, json_t *object, vn_error *err)
{
    vn_deviation *d = r->job;
    const json_t *bins = json_object_get(object, "bins");
    if (!bins)
        return VN_OK;
    VN_TRY(read_bins(d, index, bins, err));
    VN_TRY(read_sums(object, &d->tally.sums[index], err));
    if (r->version != UNWEIGHED_VERSION)
        return read_evidence(d, index, object, err);
    d->coverage.objects[index].unweighed = d->tally.sums[index].count;
    return VN_OK;
}

static vn_status read_models(reading *r, json_t *models, vn_error *err)
{
    vn_deviation *d = r->job;
    const vn_host *host = &d->scene->host;
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(models); i++)
        count += json_array_size(json_array_get(models, i));
    if (!count)
        return fail_damaged("models", err);
    d->coverage.object_count = count;
    bool ok = vn_tally_init(&host->mem, &d->tally, count, d->options.tolerance) &&
              vn_new(&host->mem, d->coverage.objects, count) &&
              vn_reserve(&host->mem, &d->surface.objects, count) &&
              vn_reserve(&host->mem, &r->models, json_array_size(models));
    if (!ok)
        return vn_fail_memory(err);
    for (size_t i = 0; i < json_array_size(models); i++) {
        const json_t *objects = json_array_get(models, i);
        vn_model_data *model = vn_model_new(host);
        if (!model)
            return vn_fail_memory(err);
        r->models.items[r->models.count++] = model;
        VN_TRY(vn_model_name_crs(model, d->conditions[VN_CONDITION_SYSTEM], err));
        for (size_t at = 0; at < json_array_size(objects); at++) {
            json_t *object = json_array_get(objects, at);
            const char *name = json_string_value(json_object_get(object, "name"));
            uint32_t index;
            VN_TRY(vn_model_add_object(model, name, &index, err));
            VN_TRY(read_object(r, (uint32_t)d->surface.objects.count++, object, err));
        }
    }
    return VN_OK;
}

/* Those that the scene lacks. Codes and options are optional. */
static vn_status read_warnings(reading *r, const json_t *root, const json_t *texts, vn_error *err)
{
    const vn_scene *scene = r->job->scene;
    const json_t *codes = json_object_get(root, "warning_codes");
    const json_t *options = json_object_get(root, "warning_options");
    for (size_t i = 0; i < json_array_size(texts); i++) {
        const char *text = json_string_value(json_array_get(texts, i));
        const char *code = json_string_value(json_array_get(codes, i));
        const char *option = json_string_value(json_array_get(options, i));
        if (!text || vn_warnings_hold(&scene->warnings, text))
            continue;
        vn_error_tags tags = {0};
        snprintf(tags.code, sizeof tags.code, "%s", code && *code ? code : "partial_warning");
        snprintf(tags.option, sizeof tags.option, "%s", option ? option : "");
        VN_TRY(vn_warnings_add(&scene->host, &r->warnings, &tags, text, err));
    }
    return VN_OK;
}

static vn_status warn_unweighed(reading *r, vn_error *err)
{
    const vn_scene *scene = r->job->scene;
    const vn_error_tags tags = {.code = "coverage_unknown"};
    const char *text =
        "a partial result of an earlier Vernier records no coverage, so every object "
        "that one of its points reached counts as covered: measure again to check";
    if (vn_warnings_hold(&scene->warnings, text) || vn_warnings_hold(&r->warnings, text))
        return VN_OK;
    return vn_warnings_add(&scene->host, &r->warnings, &tags, text, err);
}

static vn_status read_scans(vn_deviation *d, const json_t *scans, vn_error *err)
{
    for (size_t i = 0; i < json_array_size(scans); i++) {
        vn_u128 key;
        if (!parse_hex(json_string_value(json_array_get(scans, i)), 16, &key))
            return fail_damaged("scans", err);
        if (!vn_push(&d->scene->host.mem, &d->scans, (uint64_t)key))
            return vn_fail_memory(err);
    }
    return VN_OK;
}

static vn_status read_partial(reading *r, json_t *root, vn_error *err)
{
    vn_deviation *d = r->job;
    r->version = json_integer_value(json_object_get(root, "vernier_partial"));
    if (r->version < UNWEIGHED_VERSION)
        return vn_fail(err, VN_UNSUPPORTED, "this is not a partial result of a deviation");
    if (r->version > PARTIAL_VERSION)
        return vn_fail(err, VN_UNSUPPORTED, "this partial result needs a later Vernier");
    const char *reference;
    json_t *scans, *warnings, *models;
    json_int_t unmatched, left_out;
    int vertical;
    vn_u128 key;
    int failed =
        json_unpack(root, "{s:s,s:b,s:F,s:F,s:I,s:I,s:o,s:o,s:o}", "reference", &reference,
                    "vertical", &vertical, "tolerance", &d->options.tolerance, "max_distance",
                    &d->options.max_distance, "unmatched", &unmatched, "left_out", &left_out,
                    "scans", &scans, "warnings", &warnings, "models", &models);
    if (failed || !is_count(unmatched) || !is_count(left_out) || !parse_hex(reference, 16, &key))
        return fail_damaged("settings", err);
    d->reference_key = (uint64_t)key;
    d->options.mode = vertical ? VN_DEVIATION_VERTICAL : VN_DEVIATION_NEAREST;
    d->unmatched = (uint64_t)unmatched;
    d->left_out = (uint64_t)left_out;
    for (vn_condition which = 0; which < VN_CONDITION_COUNT; which++) {
        const char *text = json_string_value(json_object_get(root, conditions[which].key));
        if (text)
            VN_TRY(vn_deviation_note(d, which, text, err));
    }
    VN_TRY(read_scans(d, scans, err));
    VN_TRY(read_warnings(r, root, warnings, err));
    if (r->version == UNWEIGHED_VERSION)
        VN_TRY(warn_unweighed(r, err));
    return read_models(r, models, err);
}

static vn_status check_alike(vn_deviation *into, const vn_deviation *part, vn_error *err)
{
    bool same_reference = vn_reference_key(into) == part->reference_key &&
                          into->tally.object_count == part->tally.object_count;
    if (!same_reference)
        return vn_fail_as(err, VN_BAD_FILE, "partial_mismatch",
                          "it was measured against another reference, or by a release that gave "
                          "some faces of it other sides");
    if (into->options.mode != part->options.mode ||
        into->options.tolerance != part->options.tolerance ||
        into->options.max_distance != part->options.max_distance)
        return vn_fail_as(err, VN_BAD_FILE, "partial_mismatch",
                          "its mode, tolerance or greatest distance is another");
    for (size_t i = 0; i < VN_CONDITION_COUNT; i++) {
        const char *ours = into->conditions[i], *theirs = part->conditions[i];
        if (ours && theirs && strcmp(ours, theirs) != 0)
            return vn_fail_as(err, VN_BAD_FILE, "partial_mismatch",
                              "its %s is '%.100s', and that of the parts before it is '%.100s'",
                              conditions[i].meaning, theirs, ours);
    }
    for (size_t i = 0; i < part->scans.count; i++)
        if (vn_has_scan(into, part->scans.items[i]))
            return vn_fail(err, VN_BAD_FILE, "one of its scans is counted already");
    if (!vn_coverage_matches(&into->coverage, &part->coverage))
        return fail_damaged("coverage", err);
    uint64_t seen = into->seen + part->seen;
    return is_count((json_int_t)seen) ? VN_OK : fail_damaged("bins", err);
}

static vn_status join(vn_deviation *into, vn_deviation *part, vn_error *err)
{
    const vn_allocator *mem = &into->scene->host.mem;
    VN_TRY(check_alike(into, part, err));
    for (vn_condition which = 0; which < VN_CONDITION_COUNT; which++)
        if (part->conditions[which])
            VN_TRY(vn_deviation_note(into, which, part->conditions[which], err));
    if (!vn_append(mem, &into->scans, part->scans.items, part->scans.count) ||
        !vn_tally_join(mem, &into->tally, &part->tally))
        return vn_fail_memory(err);
    vn_coverage_join(&into->coverage, &part->coverage);
    into->seen += part->seen;
    into->unmatched += part->unmatched;
    into->left_out += part->left_out;
    return VN_OK;
}

/* The first part brings the objects' names into the scene. */
static vn_status adopt(reading *r, vn_error *err)
{
    vn_deviation *d = r->job;
    vn_scene *scene = d->scene;
    size_t first = scene->models.count, count = r->models.count;
    r->models.count = 0;
    VN_TRY(vn_scene_adopt(scene, r->models.items, count, &r->warnings, err));
    d->first_model = scene->models.items[first]->id;
    vn_surface_object *object = d->surface.objects.items;
    for (size_t i = first; i < scene->models.count; i++)
        for (size_t at = 0; at < scene->models.items[i]->objects.count; at++)
            *object++ = (vn_surface_object){{scene->models.items[i]->objects.items[at].id}};
    return VN_OK;
}

static vn_status merge(vn_scene *scene, const vn_input *input, vn_deviation **deviation,
                       vn_error *err)
{
    VN_REQUIRE(deviation && (!*deviation || (*deviation)->scene == scene), err);
    const vn_allocator *mem = &scene->host.mem;
    reading r = {0};
    json_t *root = NULL;
    if (!vn_new(mem, r.job, 1))
        return vn_fail_memory(err);
    *r.job = (vn_deviation){scene, .surface.host = scene->host};
    vn_status status = vn_read_json(input, NULL, 0, &root, err);
    if (!status)
        status = read_partial(&r, root, err);
    if (!status && !vn_reserve(mem, &scene->warnings, scene->warnings.count + r.warnings.count))
        status = vn_fail_memory(err);
    if (!status)
        status = *deviation ? join(*deviation, r.job, err) : adopt(&r, err);
    if (!status)
        vn_scene_take_warnings(scene, &r.warnings);
    if (status)
        vn_error_prefix(err, "%s", input->name);
    if (status || *deviation)
        vn_deviation_destroy(r.job);
    else
        *deviation = r.job;
    for (size_t i = 0; i < r.models.count; i++)
        vn_model_free(r.models.items[i]);
    vn_free(mem, r.models.items);
    vn_warnings_free(mem, &r.warnings);
    json_decref(root);
    return status;
}

vn_status vn_deviation_merge_from(vn_scene *scene, const vn_source *source,
                                  vn_deviation **deviation, vn_error *err)
{
    vn_input *input;
    VN_TRY(vn_input_open_named(vn_scene_memory(scene), source, &input, err));
    vn_status status = merge(scene, input, deviation, err);
    vn_input_release(input);
    return status;
}
