/* Reading a partial result into a job of its own. Every count is checked against the others, so
   that a damaged file cannot give figures that no scan could. */
#include "io/deviation/partial.h"
#include "scene/provenance.h"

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

/* Pairs of a bin and its count. */
static vn_status read_bins(vn_deviation *d, uint32_t index, const json_t *bins, vn_error *err)
{
    for (size_t i = 0; i < json_array_size(bins); i += 2) {
        json_int_t bin = json_integer_value(json_array_get(bins, i));
        json_int_t count = json_integer_value(json_array_get(bins, i + 1));
        if (bin < 0 || bin / 2 >= VN_SIZE_BINS || !count || !vn_is_partial_count(count))
            return vn_fail_partial("bins", err);
        d->seen += (uint64_t)count;
        if (!vn_is_partial_count((json_int_t)d->seen))
            return vn_fail_partial("bins", err);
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
        return vn_fail_partial("sums", err);
    sums->within = (uint64_t)within;
    sums->sum = (vn_i128)sum;
    vn_u128 size = sums->sum < 0 ? -sum : sum;
    bool possible =
        sums->within <= sums->count && sums->min <= sums->max && size >> 63 <= sums->count;
    return possible ? VN_OK : vn_fail_partial("sums", err);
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
    if (failed || !vn_is_partial_count(within) || !vn_is_partial_count(beyond) ||
        !vn_is_partial_count(unweighed))
        return vn_fail_partial("coverage", err);
    *evidence = (vn_evidence){(uint64_t)within, (uint64_t)beyond, (uint64_t)unweighed};
    bool counts_fit = evidence->own_within <= sums->within &&
                      (uint64_t)(within + beyond + unweighed) <= sums->count;
    bool has_own_points = within + beyond > 0;
    if (!counts_fit || has_own_points != (digits != NULL))
        return vn_fail_partial("coverage", err);
    if (!digits)
        return VN_OK;
    if (length > VN_MOST_SAMPLES || strspn(digits, "012") != length)
        return vn_fail_partial("coverage", err);
    if (!vn_new(&d->scene->host.mem, evidence->states, length))
        return vn_fail_memory(err);
    evidence->sample_count = (uint32_t)length;
    for (size_t i = 0; i < length; i++)
        evidence->states[i] = (uint8_t)(digits[i] - '0');
    return VN_OK;
}

/* An object that no point reached has only its name. */
static vn_status read_object(const vn_partial *r, uint32_t index, json_t *object, vn_error *err)
{
    vn_deviation *d = r->job;
    const json_t *bins = json_object_get(object, "bins");
    if (!bins)
        return VN_OK;
    VN_TRY(read_bins(d, index, bins, err));
    VN_TRY(read_sums(object, &d->tally.sums[index], err));
    if (r->version != VN_PARTIAL_UNWEIGHED)
        return read_evidence(d, index, object, err);
    d->coverage.objects[index].unweighed = d->tally.sums[index].count;
    return VN_OK;
}

static vn_status read_models(vn_partial *r, json_t *models, vn_error *err)
{
    vn_deviation *d = r->job;
    const vn_host *host = &d->scene->host;
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(models); i++)
        count += json_array_size(json_array_get(models, i));
    if (!count)
        return vn_fail_partial("models", err);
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
static vn_status read_warnings(vn_partial *r, const json_t *root, const json_t *texts,
                               vn_error *err)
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

static vn_status warn_unweighed(vn_partial *r, vn_error *err)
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
            return vn_fail_partial("scans", err);
        if (!vn_push(&d->scene->host.mem, &d->scans, (uint64_t)key))
            return vn_fail_memory(err);
    }
    return VN_OK;
}

vn_status vn_read_partial(vn_partial *r, json_t *root, vn_error *err)
{
    vn_deviation *d = r->job;
    r->version = json_integer_value(json_object_get(root, "vernier_partial"));
    if (r->version < VN_PARTIAL_UNWEIGHED)
        return vn_fail(err, VN_UNSUPPORTED, "this is not a partial result of a deviation");
    if (r->version > VN_PARTIAL_VERSION)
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
    if (failed || !vn_is_partial_count(unmatched) || !vn_is_partial_count(left_out) ||
        !parse_hex(reference, 16, &key))
        return vn_fail_partial("settings", err);
    d->reference_key = (uint64_t)key;
    d->options.mode = vertical ? VN_DEVIATION_VERTICAL : VN_DEVIATION_NEAREST;
    d->unmatched = (uint64_t)unmatched;
    d->left_out = (uint64_t)left_out;
    for (vn_condition which = 0; which < VN_CONDITION_COUNT; which++) {
        const char *text = json_string_value(json_object_get(root, vn_condition_keys[which]));
        if (text)
            VN_TRY(vn_deviation_note(d, which, text, err));
    }
    VN_TRY(read_scans(d, scans, err));
    VN_TRY(read_warnings(r, root, warnings, err));
    if (r->version == VN_PARTIAL_UNWEIGHED)
        VN_TRY(warn_unweighed(r, err));
    return read_models(r, models, err);
}
