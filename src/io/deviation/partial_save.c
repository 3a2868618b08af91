/* Writing a partial result. Sums wider than a JSON number are hexadecimal text. */
#include "io/deviation/partial.h"
#include "io/text/json_writer.h"

#include <vernier/io.h>

#include <inttypes.h>

static json_t *json_hex(vn_u128 value, int digits)
{
    char text[33];
    snprintf(text, sizeof text, "%016" PRIx64 "%016" PRIx64, (uint64_t)(value >> 64),
             (uint64_t)value);
    return json_string(text + 32 - digits);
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
        json_pack("{s:i,s:o,s:b,s:f,s:f,s:I,s:I}", "vernier_partial", VN_PARTIAL_VERSION,
                  "reference", json_hex(vn_reference_key(d), 16), "vertical", (int)d->options.mode,
                  "tolerance", d->options.tolerance, "max_distance", d->options.max_distance,
                  "unmatched", (json_int_t)d->unmatched, "left_out", (json_int_t)d->left_out);
    for (size_t i = 0; i < VN_CONDITION_COUNT; i++)
        if (d->conditions[i])
            vn_put(&w, root, vn_condition_keys[i], json_string(d->conditions[i]));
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
