/* How one worker reads entities. Attributes go by their names in the standard, and are parsed when
   they are asked for; one that the file's schema lacks counts as unset.

   Failure is sticky. The first one is kept with its cause, and from then on every entity is absent,
   every list is empty, every number is 0, and vn_ifc_enter and vn_ifc_spend return false. So code
   need not check each access: it must only be safe with those values, and free what it holds. What
   it made after a failure is thrown away.

       double depth = vn_ifc_length(cx, solid, "Depth");
       vn_ifc_entity profile = vn_ifc_child(cx, solid, "SweptArea", IfcProfileDef);
       VN_IFC_EACH (cx, item, vn_ifc_get(cx, polyline, "Points"))
           add(vn_ifc_point(cx, vn_ifc_as_entity(cx, item, IfcCartesianPoint))); */
#ifndef VN_IO_IFC_CONTEXT_H
#define VN_IO_IFC_CONTEXT_H

#include "io/ifc/step/file.h"

/* Curves are meshed so that no chord is further than this from its arc, in metres, and none turns
   by more than this many radians. */
#define VN_IFC_CHORD_TOLERANCE 0.001
#define VN_IFC_ANGLE_TOLERANCE (VN_PI / 12)

enum { VN_IFC_MAX_DEPTH = 64, VN_IFC_PLACE_SLOTS = 512 };

typedef struct vn_ifc_links vn_ifc_links;

/* Failures that cost less than a product. */
typedef struct {
    size_t count;
    /* The one whose message sorts first, whatever the order in which workers meet them. */
    vn_error cause;
} vn_ifc_faults;

typedef struct {
    const vn_allocator *mem;
    const vn_ifc_file *file;
    const vn_ifc_links *links;
    double length_unit, angle_unit; /* metres and radians for each unit of the file */
    double precision;               /* metres within which the exporter meant things to coincide */

    vn_status status; /* VN_OK, or that of `failure` */
    vn_error failure;
    vn_ifc_entity uncut; /* the first boolean that failed, whose first operand stands in for it */
    vn_ifc_faults lost_styles, assumed;
    struct vn_ifc_routes *routes; /* kept by curves/routes.c, until vn_ifc_free_routes */
    unsigned depth;
    uint64_t work_left;

    struct {
        const char *name;
        uint16_t type;
        int16_t place;
    } places[VN_IFC_PLACE_SLOTS]; /* of the attributes that were last asked for */
} vn_ifc_context;

/* ---- Failure and guards ---- */

/* The steps that one product may take. A step is about the reading of one byte. */
static inline uint64_t vn_ifc_work_limit(const vn_ifc_file *file)
{
    return (1 << 25) + 32 * (uint64_t)file->size;
}

/* Forgets the failure and renews the work, for the next product. */
void vn_ifc_restart(vn_ifc_context *cx);

/* Counts and forgets a failure, unless it is that of memory. Tells whether there was none. */
bool vn_ifc_recover(vn_ifc_context *cx, vn_ifc_faults *faults);

void vn_ifc_add_faults(vn_ifc_faults *faults, const vn_ifc_faults *more);

typedef struct {
    char text[64];
} vn_ifc_label;

/* As the standard spells it, or else as the file does. */
vn_ifc_label vn_ifc_class_of(const vn_ifc_file *file, vn_ifc_entity entity);

static inline bool vn_ifc_ok(const vn_ifc_context *cx)
{
    return cx->status == VN_OK;
}

/* The cause reads "#12 (IfcCircle) " and then the text, as in "has a radius of 0". */
void vn_ifc_fail(vn_ifc_context *cx, vn_ifc_entity entity, const char *format, ...) VN_PRINTF(3);
/* Notes, for a warning, that an entity is read other than as it is written. It reads likewise. */
void vn_ifc_assume(vn_ifc_context *cx, vn_ifc_entity entity, const char *format, ...) VN_PRINTF(3);
/* For a type that is not read where it stands. */
void vn_ifc_unsupported(vn_ifc_context *cx, vn_ifc_entity entity);
/* Takes the result of an allocation, as in vn_ifc_allocated(cx, vn_push(cx->mem, ...)). This and
   the next three return vn_ifc_ok. */
bool vn_ifc_allocated(vn_ifc_context *cx, bool allocated);
/* Takes a status from src/geometry. `cause` is the text for any failure but that of memory. */
bool vn_ifc_check(vn_ifc_context *cx, vn_status status, vn_ifc_entity entity, const char *cause);
/* Call it with the number of points or steps before a loop or an allocation whose size comes from a
   number in the file. It refuses NaN. Reading attributes pays for itself. */
bool vn_ifc_spend(vn_ifc_context *cx, vn_ifc_entity entity, double steps);
/* Around whatever may recurse. Leave only if it was entered. An absent entity is a failure. */
bool vn_ifc_enter(vn_ifc_context *cx, vn_ifc_entity entity);

static inline void vn_ifc_leave(vn_ifc_context *cx)
{
    cx->depth--;
}

/* Whether it is of that type or a subtype. Use vn_ifc_type_of for a switch. */
static inline bool vn_ifc_is(const vn_ifc_context *cx, vn_ifc_entity entity, vn_ifc_type type)
{
    return vn_ifc_is_subtype(&cx->file->schema, vn_ifc_type_of(entity), type);
}

/* ---- Values: an attribute, or an item of a list ---- */

typedef struct {
    const char *at; /* NULL past the end of a list, and for an attribute that is not there */
    vn_ifc_entity owner;
    const char *attribute;
} vn_ifc_value;

/* `name` must be a literal. */
vn_ifc_value vn_ifc_get(vn_ifc_context *cx, vn_ifc_entity entity, const char *name);

static inline bool vn_ifc_is_set(vn_ifc_value value)
{
    return value.at && *value.at != '$' && *value.at != '*';
}
static inline bool vn_ifc_is_reference(vn_ifc_value value)
{
    return value.at && *value.at == '#';
}
/* Whether it is written with that type, as IFCPARAMETERVALUE(0.5) is with "IfcParameterValue".
   Whatever reads a number, text or list looks through such a type. */
bool vn_ifc_is_typed(vn_ifc_value value, const char *type);
/* Where the value starts, within its type if it has one. */
const char *vn_ifc_untyped(vn_ifc_value value);
/* Whether it is that item of an enumeration, as .AREA. is "AREA". */
bool vn_ifc_is_word(vn_ifc_value value, const char *word);

/* An unset list is empty. */
vn_ifc_value vn_ifc_first(vn_ifc_context *cx, vn_ifc_value list);
vn_ifc_value vn_ifc_next(vn_ifc_context *cx, vn_ifc_value item);
size_t vn_ifc_count(vn_ifc_context *cx, vn_ifc_value list);
#define VN_IFC_EACH(cx, item, list)                                                                \
    for (vn_ifc_value item = vn_ifc_first(cx, list); (item).at; (item) = vn_ifc_next(cx, item))

/* These fail for a value that is unset or of another kind. VN_IFC_NO_TYPE admits any entity. */
vn_ifc_entity vn_ifc_as_entity(vn_ifc_context *cx, vn_ifc_value value, vn_ifc_type type);
double vn_ifc_as_number(vn_ifc_context *cx, vn_ifc_value value); /* finite, as it is written */
/* The file counts from 1 to `count`; the result counts from 0. */
uint32_t vn_ifc_as_index(vn_ifc_context *cx, vn_ifc_value value, size_t count);
/* Reads the first `most` numbers of a list, and tells how many it read. */
size_t vn_ifc_as_numbers(vn_ifc_context *cx, vn_ifc_value list, double *numbers, size_t most);
/* Appends a string as UTF-8, with no NUL. Anything else appends nothing and returns false. */
bool vn_ifc_append_text(vn_ifc_context *cx, vn_ifc_value value, vn_char_array *text);
/* Whether it is a string of these ASCII characters, in either case. */
bool vn_ifc_is_text(vn_ifc_value value, const char *text);

/* ---- Attributes in one call. Fallbacks are for unset ones, in metres and radians. ---- */

static inline bool vn_ifc_has(vn_ifc_context *cx, vn_ifc_entity entity, const char *name)
{
    return vn_ifc_is_set(vn_ifc_get(cx, entity, name));
}
static inline vn_ifc_entity vn_ifc_child(vn_ifc_context *cx, vn_ifc_entity entity, const char *name,
                                         vn_ifc_type type)
{
    return vn_ifc_as_entity(cx, vn_ifc_get(cx, entity, name), type);
}
vn_ifc_entity vn_ifc_optional(vn_ifc_context *cx, vn_ifc_entity entity, const char *name,
                              vn_ifc_type type);
double vn_ifc_number(vn_ifc_context *cx, vn_ifc_entity entity, const char *name);
double vn_ifc_length(vn_ifc_context *cx, vn_ifc_entity entity, const char *name);
double vn_ifc_angle(vn_ifc_context *cx, vn_ifc_entity entity, const char *name);
double vn_ifc_number_or(vn_ifc_context *cx, vn_ifc_entity entity, const char *name,
                        double fallback);
double vn_ifc_length_or(vn_ifc_context *cx, vn_ifc_entity entity, const char *name,
                        double fallback);
double vn_ifc_angle_or(vn_ifc_context *cx, vn_ifc_entity entity, const char *name, double fallback);
/* The fallback is for .U. too. */
bool vn_ifc_flag(vn_ifc_context *cx, vn_ifc_entity entity, const char *name, bool fallback);

#endif
