/* A product's name and properties as text. Its own properties outrank those of its type; otherwise
   the last of a name counts, since exporters append their corrections. Measures are given in SI
   units, and angles in degrees. */
#include "base/text.h"
#include "io/ifc/placement.h"
#include "io/ifc/reader.h"
#include "io/ifc/step/tokens.h"

#include <stdio.h>

enum { COST_OF_A_BYTE = 8 }; /* steps: it stays in memory */

typedef struct {
    vn_ifc_context *cx;
    const vn_ifc_reader *reader;
    vn_ifc_description *out;
    vn_char_array *text;
} writing;

static void put_span(const writing *w, const char *text, size_t length)
{
    vn_ifc_allocated(w->cx, vn_append(w->cx->mem, w->text, text, length));
}

static void put(const writing *w, const char *text)
{
    put_span(w, text, strlen(text));
}

static void put_end(const writing *w)
{
    put_span(w, "", 1);
}

static void put_number(const writing *w, double number)
{
    char text[40];
    snprintf(text, sizeof text, "%.12g", number + 0.0);
    size_t whole = strspn(text, "-0123456789"), mark = strcspn(text + whole, "0123456789e");
    if (!isfinite(number) || !mark) {
        put(w, text);
        return;
    }
    put_span(w, text, whole); /* the locale's decimal mark is left out */
    put(w, ".");
    put(w, text + whole + mark);
}

static bool put_attribute(const writing *w, vn_ifc_entity entity, const char *name)
{
    size_t start = w->text->count;
    vn_ifc_append_text(w->cx, vn_ifc_get(w->cx, entity, name), w->text);
    return w->text->count > start;
}

/* What takes a measure of that kind, as "Area", to the unit that it is shown in. */
static double factor_of(const writing *w, const char *kind, size_t length, vn_ifc_entity unit)
{
    if (vn_is_one_of(kind, length, " ThermodynamicTemperature ")) /* a factor is not enough */
        return 1;
    double factor = unit ? vn_ifc_unit_factor(w->cx, unit)
                    : vn_is_one_of(kind, length, " Length ")
                        ? w->cx->length_unit
                        : vn_ifc_project_unit(&w->reader->units, kind, length);
    if (factor == 0)
        return 1;
    return vn_is_one_of(kind, length, " PlaneAngle ") ? factor / VN_DEGREE : factor;
}

/* IFCPOSITIVELENGTHMEASURE is of the kind LENGTH. */
static double factor_of_value(const writing *w, vn_ifc_value value, vn_ifc_entity unit)
{
    static const char *const prefixes[] = {"IfcPositive", "IfcNonNegative", "Ifc"};
    const char *end = vn_step_skip_name(value.at);
    for (size_t i = 0; i < VN_COUNT(prefixes); i++) {
        size_t before = strlen(prefixes[i]), after = strlen("Measure");
        size_t length = (size_t)(end - value.at);
        if (length > before + after && vn_same_start(value.at, prefixes[i], before) &&
            vn_same_start(end - after, "Measure", after))
            return factor_of(w, value.at + before, length - before - after, unit);
    }
    return unit ? vn_ifc_unit_factor(w->cx, unit) : 1;
}

static void put_simple_value(const writing *w, vn_ifc_value value, vn_ifc_entity unit)
{
    const char *at = vn_ifc_untyped(value);
    if (!vn_ifc_is_set(value) || vn_ifc_append_text(w->cx, value, w->text))
        return;
    double number;
    const char *end = vn_scan_number(at, '.', &number);
    vn_ifc_spend(w->cx, value.owner, end ? (double)(end - value.at) : 0);
    bool is_whole = end && !memchr(at, '.', (size_t)(end - at));
    double factor = end ? factor_of_value(w, value, unit) : 1;
    if (is_whole && factor == 1)
        put_span(w, at, (size_t)(end - at));
    else if (end)
        put_number(w, number * factor);
    else if (vn_ifc_is_word(value, "T") || vn_ifc_is_word(value, "F"))
        put(w, vn_ifc_is_word(value, "T") ? "true" : "false");
    else if (vn_ifc_is_word(value, "U"))
        put(w, "unknown");
    else if (*at == '.')
        put_span(w, at + 1, (size_t)(vn_step_skip_name(at + 1) - (at + 1)));
}

/* A value, or a list of them with commas between. */
static void put_values(const writing *w, vn_ifc_entity property, const char *name,
                       const char *unit_name)
{
    vn_ifc_value value = vn_ifc_get(w->cx, property, name);
    vn_ifc_entity unit = vn_ifc_optional(w->cx, property, unit_name, VN_IFC_NO_TYPE);
    const char *at = vn_ifc_untyped(value), *separator = "";
    if (!at || *at != '(') {
        put_simple_value(w, value, unit);
        return;
    }
    VN_IFC_EACH (w->cx, item, value) {
        put(w, separator);
        put_simple_value(w, item, unit);
        separator = ", ";
    }
}

static void put_quantity(const writing *w, vn_ifc_entity quantity)
{
    static const struct {
        vn_ifc_type type;
        const char *attribute, *kind;
    } kinds[] = {
        {IfcQuantityLength, "LengthValue", "Length"}, {IfcQuantityArea, "AreaValue", "Area"},
        {IfcQuantityVolume, "VolumeValue", "Volume"}, {IfcQuantityWeight, "WeightValue", "Mass"},
        {IfcQuantityTime, "TimeValue", "Time"},       {IfcQuantityCount, "CountValue", "Count"},
        {IfcQuantityNumber, "NumberValue", "Number"},
    };
    for (size_t i = 0; i < VN_COUNT(kinds); i++) {
        if (quantity->type != kinds[i].type || !vn_ifc_has(w->cx, quantity, kinds[i].attribute))
            continue;
        vn_ifc_entity unit = vn_ifc_optional(w->cx, quantity, "Unit", IfcNamedUnit);
        double factor = factor_of(w, kinds[i].kind, strlen(kinds[i].kind), unit);
        put_number(w, vn_ifc_number(w->cx, quantity, kinds[i].attribute) * factor);
    }
}

static void put_property_value(const writing *w, vn_ifc_entity property)
{
    switch (vn_ifc_type_of(property)) {
    case IfcPropertySingleValue:
        put_values(w, property, "NominalValue", "Unit");
        break;
    case IfcPropertyEnumeratedValue:
        put_values(w, property, "EnumerationValues", "Unit");
        break;
    case IfcPropertyListValue:
        put_values(w, property, "ListValues", "Unit");
        break;
    case IfcPropertyBoundedValue:
        put_values(w, property, "LowerBoundValue", "Unit");
        put(w, " to ");
        put_values(w, property, "UpperBoundValue", "Unit");
        break;
    case IfcPropertyTableValue:
        put_values(w, property, "DefiningValues", "DefiningUnit");
        put(w, ": ");
        put_values(w, property, "DefinedValues", "DefinedUnit");
        break;
    case IfcPropertyReferenceValue:
        put_attribute(w, vn_ifc_optional(w->cx, property, "PropertyReference", VN_IFC_NO_TYPE),
                      "Name");
        break;
    default:
        put_quantity(w, property);
    }
}

static uint64_t hash_of_name(const writing *w, size_t start)
{
    return vn_hash_bytes(w->text->items + start, strlen(w->text->items + start));
}

/* Notes the property that starts there as the one of its name, unless one outranks it. */
static void claim_name(const writing *w, size_t start)
{
    vn_ifc_description *out = w->out;
    uint32_t *holder = vn_map_slot(w->cx->mem, &out->holders, hash_of_name(w, start));
    if (!vn_ifc_allocated(w->cx, holder != NULL && start < VN_NONE) || !holder)
        return;
    out->has_repeats |= *holder != VN_NONE;
    if (*holder >= out->owner_start)
        *holder = (uint32_t)start;
}

static void drop_repeats(const writing *w, size_t start)
{
    char *text = w->text->items;
    size_t kept = start;
    while (start < w->text->count) {
        size_t size = strlen(text + start) + 1;
        size += strlen(text + start + size) + 1;
        if (vn_map_get(&w->out->holders, hash_of_name(w, start)) == start) {
            memmove(text + kept, text + start, size);
            kept += size;
        }
        start += size;
    }
    w->text->count = kept;
}

static void add_property(const writing *w, vn_ifc_entity property)
{
    size_t start = w->text->count;
    put_span(w, w->out->prefix.items, w->out->prefix.count);
    put_attribute(w, property, "Name");
    put_end(w);
    put_property_value(w, property);
    put_end(w);
    if (vn_ifc_spend(w->cx, property, COST_OF_A_BYTE * (double)(w->text->count - start)))
        claim_name(w, start);
    else
        w->text->count = start;
}

static bool is_group(const vn_ifc_context *cx, vn_ifc_entity entity)
{
    return vn_ifc_is(cx, entity, IfcPropertySetDefinition) ||
           vn_ifc_type_of(entity) == IfcComplexProperty ||
           vn_ifc_type_of(entity) == IfcPhysicalComplexQuantity;
}

/* A set, or a complex property or quantity, whose name goes before those of its members. */
static void add_group(const writing *w, vn_ifc_entity group)
{
    vn_ifc_context *cx = w->cx;
    if (!is_group(cx, group) || !vn_ifc_enter(cx, group))
        return;
    vn_char_array *prefix = &w->out->prefix;
    size_t outer_length = prefix->count;
    vn_ifc_append_text(cx, vn_ifc_get(cx, group, "Name"), prefix);
    const char *unnamed = group->type == IfcElementQuantity ? "Quantities" : "Properties";
    if (prefix->count == outer_length)
        vn_ifc_allocated(cx, vn_append(cx->mem, prefix, unnamed, strlen(unnamed)));
    vn_ifc_allocated(cx, vn_push(cx->mem, prefix, '.'));
    const char *members = group->type == IfcElementQuantity           ? "Quantities"
                          : group->type == IfcPhysicalComplexQuantity ? "HasQuantities"
                                                                      : "HasProperties";
    VN_IFC_EACH (cx, item, vn_ifc_get(cx, group, members)) {
        vn_ifc_entity member = vn_ifc_as_entity(cx, item, VN_IFC_NO_TYPE);
        if (is_group(cx, member))
            add_group(w, member);
        else if (member)
            add_property(w, member);
        if (cx->depth == 1) /* a fault costs one member of the set */
            vn_ifc_recover(cx, &w->out->faults);
    }
    prefix->count = outer_length;
    vn_ifc_leave(cx);
}

static void add_sets(const writing *w, vn_ifc_entity owner)
{
    w->out->owner_start = w->text->count;
    vn_ifc_entities sets = vn_ifc_linked(w->cx, owner, VN_IFC_PROPERTY_SETS);
    for (size_t i = 0; i < sets.count && vn_ifc_spend(w->cx, owner, 1); i++) {
        add_group(w, sets.items[i]);
        vn_ifc_recover(w->cx, &w->out->faults);
    }
}

/* Adds an attribute under `key`, unless it is empty. */
static void add_attribute(const writing *w, const char *key, vn_ifc_entity entity, const char *name)
{
    size_t start = w->text->count;
    put_span(w, key, strlen(key) + 1);
    if (put_attribute(w, entity, name))
        put_end(w);
    else
        w->text->count = start;
}

static void put_name(const writing *w, vn_ifc_entity product)
{
    bool has_name = put_attribute(w, product, "Name") || put_attribute(w, product, "LongName");
    if (!has_name) {
        put(w, vn_ifc_class_of(w->cx->file, product).text);
        put(w, " ");
        put_attribute(w, product, "GlobalId");
    }
    put_end(w);
}

/* The nearest of that type or its like, from the product itself upwards. */
static void add_place(const writing *w, const char *key, vn_ifc_entity product, vn_ifc_type type,
                      vn_ifc_type like)
{
    for (int depth = 0; product && depth <= VN_IFC_MAX_DEPTH; depth++) {
        if (vn_ifc_is(w->cx, product, type) || vn_ifc_is(w->cx, product, like)) {
            put_span(w, key, strlen(key) + 1);
            put_name(w, product);
            return;
        }
        product = vn_ifc_parent(w->cx, product);
    }
}

static vn_vec3 origin_of(vn_ifc_context *cx, vn_ifc_entity product)
{
    vn_ifc_entity placement = vn_ifc_optional(cx, product, "ObjectPlacement", IfcObjectPlacement);
    return vn_ifc_object_placement(cx, placement).offset;
}

/* The floor's height in the model. Elevation counts from the building, and says what the placement
   does, except where an exporter leaves every storey at the building's origin. */
static void add_elevation(const writing *w, vn_ifc_entity storey)
{
    vn_vec3 origin = origin_of(w->cx, storey);
    if (origin.z == origin_of(w->cx, vn_ifc_parent(w->cx, storey)).z)
        origin.z += vn_ifc_length_or(w->cx, storey, "Elevation", 0);
    if (!vn_ifc_recover(w->cx, &w->out->faults))
        return;
    put_span(w, "elevation", sizeof "elevation");
    put_number(w, round(vn_transform(&w->reader->to_map, origin).z * 1e9) / 1e9);
    put_end(w);
}

static void add_materials(const writing *w, const vn_ifc_entity_array *materials)
{
    if (!materials->count)
        return;
    put_span(w, "material", sizeof "material");
    for (size_t i = 0; i < materials->count; i++) {
        put(w, i ? ", " : "");
        put_attribute(w, materials->items[i], "Name");
    }
    put_end(w);
}

void vn_ifc_describe(vn_ifc_context *cx, const vn_ifc_reader *reader, vn_ifc_entity product,
                     const vn_ifc_entity_array *materials, vn_ifc_description *out)
{
    const writing w = {cx, reader, out, &out->text};
    out->text.count = 0;
    vn_map_free(cx->mem, &out->holders);
    out->has_repeats = false;
    vn_ifc_entity type = vn_ifc_first_linked(cx, product, VN_IFC_TYPE_OBJECT);
    put_name(&w, product);
    add_attribute(&w, "guid", product, "GlobalId");
    put_span(&w, "class", sizeof "class");
    put(&w, vn_ifc_class_of(cx->file, product).text);
    put_end(&w);
    add_attribute(&w, "type", type, "Name");
    add_place(&w, "site", product, IfcSite, IfcSite);
    add_place(&w, "building", product, IfcBuilding, IfcFacility);
    add_place(&w, "storey", product, IfcBuildingStorey, IfcBuildingStorey);
    add_materials(&w, materials);
    if (product->type == IfcBuildingStorey)
        add_elevation(&w, product);
    add_attribute(&w, "long_name", product, "LongName");
    vn_ifc_spend(cx, product, COST_OF_A_BYTE * (double)out->text.count);
    size_t start_of_sets = out->text.count;
    add_sets(&w, product);
    add_sets(&w, type);
    vn_ifc_recover(cx, &out->faults);
    if (out->has_repeats && vn_ifc_ok(cx))
        drop_repeats(&w, start_of_sets);
    put_end(&w);
}

void vn_ifc_description_free(const vn_allocator *mem, vn_ifc_description *description)
{
    vn_free(mem, description->text.items);
    vn_free(mem, description->prefix.items);
    vn_map_free(mem, &description->holders);
}
