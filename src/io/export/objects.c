/* Objects as CSV: a row for each, and a column for each property that any of them has, in the order
   in which they first come. */
#include "io/export/options.h"
#include "io/source/output.h"
#include "io/text/csv.h"
#include "io/text/scan.h"
#include "scene/scene.h"

enum { MOST_COLUMNS = 16000 }; /* of properties; spreadsheets end at 16,384 */

typedef struct {
    const vn_scene *scene;
    const vn_object_table *table;
    double unit;    /* metres */
    vn_map columns; /* by the hash of a property's name */
    VN_ARRAY(const char *) names;
    const char **cells; /* of one row, by column */
    vn_map model_numbers;
    FILE *stream;
} listing;

enum { GUID_COLUMN, CLASS_COLUMN, FIRST_OTHER_COLUMN };

static uint64_t hash_of(const char *name)
{
    return vn_hash_bytes(name, strlen(name));
}

static bool add_column(listing *l, const char *name)
{
    const vn_allocator *mem = vn_scene_memory(l->scene);
    uint32_t *column = vn_map_slot(mem, &l->columns, hash_of(name));
    if (!column || *column != VN_NONE)
        return column != NULL;
    *column = (uint32_t)l->names.count;
    return vn_push(mem, &l->names, name);
}

static bool find_columns(listing *l)
{
    bool ok = add_column(l, "guid") && add_column(l, "class");
    for (size_t i = 0; ok && i < l->table->count; i++) {
        const char *value = NULL;
        const char *name = vn_object_property(l->scene, l->table->objects[i], 0, &value);
        for (; ok && name; name = vn_property_next(&value))
            ok = add_column(l, name);
    }
    return ok && vn_new(vn_scene_memory(l->scene), l->cells, l->names.count);
}

/* Overlays do not count. */
static bool number_models(listing *l)
{
    uint32_t next = 0;
    for (size_t i = 0; i < l->scene->models.count; i++) {
        const vn_model_data *model = l->scene->models.items[i];
        uint32_t *number = vn_map_slot(vn_scene_memory(l->scene), &l->model_numbers, model->id);
        if (!number)
            return false;
        *number = next;
        next += !model->overlay;
    }
    return true;
}

static void write_text(FILE *stream, const char *text)
{
    vn_csv_text(stream, text ? text : "");
    putc(',', stream);
}

static void write_amount(FILE *stream, double amount)
{
    fprintf(stream, "%s,", isnan(amount) ? "" : vn_decimal(amount, 9).text);
}

/* A negative number is no formula, and stays a number. */
static void write_value(FILE *stream, const char *value)
{
    double number;
    putc(',', stream);
    if (value && *value == '-' && !strpbrk(value, "\r\n") && vn_parse_number(value, &number))
        fputs(value, stream);
    else if (value)
        vn_csv_text(stream, value);
}

static vn_status write_bounds(const listing *l, vn_object object, vn_error *err)
{
    vn_extent bounds;
    VN_TRY(vn_object_get_bounds(l->scene, object, &bounds, err));
    if (!bounds.count) {
        fputs(",,,,,,", l->stream);
        return VN_OK;
    }
    VN_TRY(vn_check_writable(&bounds.min, l->unit, err));
    VN_TRY(vn_check_writable(&bounds.max, l->unit, err));
    vn_csv_position_in(l->stream, &bounds.min, l->unit);
    vn_csv_position_in(l->stream, &bounds.max, l->unit);
    return VN_OK;
}

static vn_status write_row(const listing *l, size_t row, vn_error *err)
{
    vn_object object = l->table->objects[row];
    vn_object_info info = {.struct_size = sizeof info}, parent = info;
    VN_TRY(vn_object_get_info(l->scene, object, &info, err));
    if (info.parent.id)
        VN_TRY(vn_object_get_info(l->scene, info.parent, &parent, err));
    memset(l->cells, 0, l->names.count * sizeof *l->cells);
    const char *value = NULL;
    for (const char *name = vn_object_property(l->scene, object, 0, &value); name;
         name = vn_property_next(&value))
        l->cells[vn_map_get(&l->columns, hash_of(name))] = value;

    fprintf(l->stream, "%u,", vn_map_get(&l->model_numbers, info.model.id));
    write_text(l->stream, info.name);
    write_text(l->stream, l->cells[GUID_COLUMN]);
    write_text(l->stream, l->cells[CLASS_COLUMN]);
    write_text(l->stream, parent.name);
    VN_TRY(write_bounds(l, object, err));
    bool in_feet = fabs(l->unit - 0.3048) < 1e-5;
    double volume_unit = pow(in_feet ? 3 * l->unit : l->unit, 3);
    write_amount(l->stream, l->table->areas[row] / (l->unit * l->unit));
    write_amount(l->stream, l->table->volumes[row] / volume_unit);
    fputs(info.visible ? "true" : "false", l->stream);
    for (size_t column = FIRST_OTHER_COLUMN; column < l->names.count; column++)
        write_value(l->stream, l->cells[column]);
    putc('\n', l->stream);
    return VN_OK;
}

static vn_status write_rows(listing *l, vn_error *err)
{
    if (!find_columns(l) || !number_models(l))
        return vn_fail_memory(err);
    if (l->names.count > MOST_COLUMNS)
        return vn_fail(err, VN_OUT_OF_RANGE,
                       "%zu different properties are past the limit of %d columns", l->names.count,
                       MOST_COLUMNS);
    fputs("model,object,guid,class,parent,min_x,min_y,min_z,max_x,max_y,max_z,area,volume,visible",
          l->stream);
    for (size_t column = FIRST_OTHER_COLUMN; column < l->names.count; column++) {
        putc(',', l->stream);
        vn_csv_text(l->stream, l->names.items[column]);
    }
    putc('\n', l->stream);
    for (size_t row = 0; row < l->table->count; row++)
        VN_TRY(write_row(l, row, err));
    return VN_OK;
}

vn_status vn_export_objects(const vn_scene *scene, const vn_object_table *table,
                            const vn_export_options *options, const vn_sink *sink, vn_error *err)
{
    VN_REQUIRE(scene && table, err);
    vn_object_table given;
    VN_TRY(vn_sized_read(&given, sizeof given, table, err));
    VN_REQUIRE(!given.count || (given.objects && given.areas && given.volumes), err);
    vn_export_unit unit;
    VN_TRY(vn_export_unit_of(options, &unit, err));
    vn_output output;
    VN_TRY(vn_output_open(&output, sink, err));
    listing l = {scene, &given, unit.metres, .stream = output.stream};
    vn_status status = write_rows(&l, err);
    const vn_allocator *mem = vn_scene_memory(scene);
    vn_map_free(mem, &l.columns);
    vn_map_free(mem, &l.model_numbers);
    vn_free(mem, l.names.items);
    vn_free(mem, l.cells);
    return vn_output_close(&output, status, err);
}
