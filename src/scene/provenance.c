/* The life of a model's provenance, and the warnings that wait in it. */
#include "scene/provenance.h"

vn_provenance *vn_provenance_new(const vn_allocator *mem)
{
    vn_provenance *provenance;
    if (vn_new(mem, provenance, 1))
        provenance->unit = provenance->vertical_unit = 1;
    return provenance;
}

void vn_crs_record_free(const vn_allocator *mem, const vn_crs_record *record)
{
    vn_free(mem, record->definition);
    vn_free(mem, record->vertical);
    vn_free(mem, record->vertical_name);
    vn_free(mem, record->wkt);
}

void vn_provenance_free(const vn_allocator *mem, vn_provenance *provenance)
{
    if (!provenance)
        return;
    vn_disown(provenance->kernel);
    vn_free(mem, provenance->path);
    vn_free(mem, provenance->crs);
    vn_crs_record_free(mem, &provenance->system);
    vn_free(mem, provenance->recipe.columns);
    vn_free(mem, provenance->recipe.crs);
    vn_free(mem, provenance->recipe.encoding);
    vn_free(mem, provenance->recipe.overlay);
    vn_free_texts(mem, provenance->files.items, provenance->files.count);
    vn_warnings_free(mem, &provenance->warnings);
    vn_free(mem, provenance);
}

vn_status vn_model_warn(vn_model_data *model, vn_error *err, const char *code, const char *format,
                        ...)
{
    VN_FORMAT_WARNING(warning, code, format);
    vn_provenance *provenance = model->provenance;
    return vn_warnings_note(&model->host, &provenance->warnings, provenance->path, &warning, err);
}

vn_status vn_model_name_crs(vn_model_data *model, const char *crs, vn_error *err)
{
    char *copy = crs ? vn_copy_text(&model->host.mem, crs) : NULL;
    if (crs && !copy)
        return vn_fail_memory(err);
    vn_free(&model->host.mem, model->provenance->crs);
    model->provenance->crs = copy;
    return VN_OK;
}

vn_status vn_require_whole(const vn_model_data *model, vn_error *err)
{
    if (model->attached[VN_ATTACHED_LOADING])
        return vn_fail_as(err, VN_UNAVAILABLE, "cloud_loading",
                          "that needs all points of '%s', which is still loading", model->name);
    if (model->provenance->streamed_points)
        return vn_fail_as(err, VN_UNSUPPORTED, "cloud_streamed",
                          "that needs all %zu points of '%s', which are past the memory budget",
                          (size_t)model->provenance->streamed_points, model->name);
    return VN_OK;
}

vn_status vn_require_full_grid(const vn_model_data *model, vn_error *err)
{
    if (!model->provenance->is_reduced)
        return VN_OK;
    return vn_fail_as(err, VN_UNSUPPORTED, "grid_too_large",
                      "that needs all cells of '%s', which are past the memory budget",
                      model->name);
}
