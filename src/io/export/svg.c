/* A section as an SVG drawing, with a grid and a key. Viewers work in f32, so the drawing is about
   its own corner. The grid's labels and each curve's data-points carry the source coordinates. */
#include "base/number.h"
#include "io/export/drawing.h"
#include "io/text/characters.h"

/* In the units of the paper. */
enum { SIDE = 1200, MARGIN = 110, LINE_HEIGHT = 20, LEAST_WIDTH = 900 };
enum { COLORS = 8, MOST_GRID_LINES = 40 };

typedef struct {
    const vn_drawing *drawing;
    FILE *stream;
    vn_pos origin;
    vn_mat3 axes;    /* right, up and toward the viewer */
    vn_box box;      /* metres along those axes */
    double scale;    /* units of the paper for each metre */
    vn_object keyed; /* the last object in the key */
    unsigned key_count;
} sheet;

static vn_vec3 in_plane(const sheet *s, const vn_pos *point)
{
    return vn_apply(s->axes, vn_delta(point, &s->origin));
}

static vn_vec3 on_paper(const sheet *s, vn_vec3 point)
{
    return vn_vec(MARGIN + (point.x - s->box.min.x) * s->scale,
                  MARGIN / 2.0 + (s->box.max.y - point.y) * s->scale, 0);
}

static double bottom_edge(const sheet *s)
{
    return on_paper(s, s->box.min).y;
}

static double key_baseline(const sheet *s, unsigned line)
{
    return bottom_edge(s) + 50 + LINE_HEIGHT * line;
}

static void write_text(FILE *stream, const char *text)
{
    vn_write_xml_text(stream, text, VN_REPLACEMENT_CHARACTER);
}

static void write_position(const sheet *s, const vn_pos *position, const char *separator)
{
    for (int axis = 0; axis < 3; axis++)
        fprintf(s->stream, "%s%s", axis ? separator : "",
                vn_format_length(position->axis[axis], s->drawing->unit.metres).text);
}

/* A line that crosses the plane leaves a few loose points, which are not worth a key. */
static bool is_crossing(const vn_drawn_curve *curve)
{
    return curve->loose && curve->count < 10;
}

/* Adds the curve's object to the key if it is new there, and returns its colour. */
static const char *enter_in_key(sheet *s, const vn_drawn_curve *curve)
{
    static const char *const colors[COLORS] = {"#1f5fbf", "#c8372d", "#2e8b47", "#8a4fb8",
                                               "#d98a12", "#11909c", "#b83f84", "#555b63"};
    if (is_crossing(curve))
        return "#30353c";
    bool is_new = curve->object.id != s->keyed.id;
    s->keyed = curve->object;
    s->key_count += is_new;
    const char *color = colors[(s->key_count - 1) % COLORS];
    if (is_new && s->key_count <= COLORS) {
        fprintf(s->stream, "<text x=\"%d\" y=\"%.0f\" fill=\"%s\">", MARGIN,
                key_baseline(s, s->key_count), color);
        write_text(s->stream, curve->name);
        fputs("</text>\n", s->stream);
    }
    return color;
}

static void write_curve(sheet *s, const vn_drawn_curve *curve)
{
    const vn_pos *points = vn_points_of(s->drawing, curve);
    const char *color = enter_in_key(s, curve);
    fprintf(s->stream,
            "<path stroke=\"%s\" stroke-width=\"%s\" fill=\"%s\" fill-opacity=\".12\" d=\"", color,
            curve->loose ? "3" : "1.5", curve->closed ? color : "none");
    for (size_t i = 0; i < curve->count; i++) {
        vn_vec3 at = on_paper(s, in_plane(s, &points[i]));
        bool joined = i > 0 && !curve->loose;
        const char *dot = curve->loose ? "h0" : ""; /* a round cap on a line of no length */
        fprintf(s->stream, "%c%s %s%s", joined ? 'L' : 'M', vn_decimal(at.x, 4).text,
                vn_decimal(at.y, 4).text, dot);
    }
    fprintf(s->stream, "%s\" data-points=\"", curve->closed ? "Z" : "");
    for (size_t i = 0; i < curve->count; i++) {
        fputs(i ? " " : "", s->stream);
        write_position(s, &points[i], ",");
    }
    fputs("\"><title>", s->stream);
    write_text(s->stream, curve->name);
    fputs("</title></path>\n", s->stream);
}

/* What the labels along one axis of the drawing show: (place + shift) * sense. */
typedef struct {
    const char *name;
    double shift, sense;
} ruler;

/* An axis that is one of the world's shows that coordinate. */
static ruler ruler_of(const sheet *s, int axis)
{
    static const char *const names[] = {"easting", "northing", "height"};
    for (int world = 0; world < 3; world++) {
        double sense = s->axes.row[axis].at[world];
        double at_origin = vn_fixed_to_double(s->origin.axis[world]);
        if (fabs(sense) == 1 && fabs(at_origin) < VN_WORLD_LIMIT)
            return (ruler){names[world], at_origin * sense, sense};
    }
    return (ruler){"distance from the plane's point", 0, 1};
}

/* Lines across an axis, at round values that are at least `spacing` metres apart. */
static void write_grid(const sheet *s, int axis, double spacing)
{
    ruler r = ruler_of(s, axis);
    double unit = s->drawing->unit.metres;
    double step = vn_round_up_nicely(spacing / unit);
    double first = ceil((s->box.min.at[axis] + r.shift) / unit / step);
    bool upward = axis == 1;
    for (int i = 0; i < MOST_GRID_LINES; i++) {
        double value = (first + i) * step;
        double place = value * unit - r.shift;
        if (place > s->box.max.at[axis])
            break;
        vn_vec3 from = s->box.min, to = s->box.max;
        from.at[axis] = to.at[axis] = place;
        from = on_paper(s, from);
        to = on_paper(s, to);
        fprintf(s->stream, "<path stroke=\"#dde1e6\" d=\"M%s %sL%s %s\"/>",
                vn_decimal(from.x, 2).text, vn_decimal(from.y, 2).text, vn_decimal(to.x, 2).text,
                vn_decimal(to.y, 2).text);
        fprintf(s->stream, "<text x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\">%s</text>\n",
                upward ? from.x - 8 : from.x, from.y + (upward ? 4 : 20), upward ? "end" : "middle",
                vn_decimal(value * r.sense, vn_decimals_of(step)).text);
    }
}

/* Sets the box and the scale, and returns the metres along the longer side of the curves. */
static double lay_out(sheet *s)
{
    vn_box box = vn_empty_box();
    for (size_t i = 0; i < s->drawing->points.count; i++)
        vn_box_add(&box, in_plane(s, &s->drawing->points.items[i]));
    if (vn_box_is_empty(box))
        vn_box_add(&box, vn_splat(0));
    double longest = vn_max(vn_largest(vn_box_size(box)), 0.01);
    vn_vec3 padding = vn_splat(longest / 25);
    s->box = (vn_box){vn_sub(box.min, padding), vn_add(box.max, padding)};
    s->scale = SIDE / longest;
    return longest;
}

static unsigned count_key_lines(const vn_drawing *drawing)
{
    unsigned count = 0;
    vn_object keyed = {0};
    for (size_t i = 0; i < drawing->curves.count && count <= COLORS; i++) {
        const vn_drawn_curve *curve = &drawing->curves.items[i];
        if (is_crossing(curve) || curve->object.id == keyed.id)
            continue;
        keyed = curve->object;
        count++;
    }
    return count;
}

/* The plane's point as a person would write it, to a thousandth of the unit. */
static void write_origin(const sheet *s)
{
    vn_vec3 metres = vn_pos_metres(&s->origin);
    if (!vn_within(metres, VN_WORLD_LIMIT)) {
        write_position(s, &s->origin, ", ");
        return;
    }
    for (int axis = 0; axis < 3; axis++)
        fprintf(s->stream, "%s%s", axis ? ", " : "",
                vn_decimal(metres.at[axis] / s->drawing->unit.metres, 3).text);
}

static void write_heading(const sheet *s)
{
    double width = vn_max(on_paper(s, s->box.max).x + MARGIN / 2.0, LEAST_WIDTH);
    double height = key_baseline(s, count_key_lines(s->drawing) + 1);
    fprintf(s->stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %.0f %.0f\" "
            "font-family=\"sans-serif\" font-size=\"13\" fill=\"#30353c\" "
            "stroke-linecap=\"round\" stroke-linejoin=\"round\">\n",
            width, height);
    fputs("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", s->stream);
    fprintf(s->stream, "<text x=\"%d\" y=\"32\" font-size=\"16\">Section through ", MARGIN);
    write_origin(s);
    fputs("</text>\n", s->stream);
}

static void write_caption(const sheet *s)
{
    fprintf(s->stream, "<text x=\"%d\" y=\"%.0f\">%s at one scale: %s across, %s up", MARGIN,
            bottom_edge(s) + 46, s->drawing->unit.plural, ruler_of(s, 0).name, ruler_of(s, 1).name);
    if (s->drawing->crs) {
        fputs(". Coordinate system: ", s->stream);
        write_text(s->stream, s->drawing->crs);
    }
    fputs("</text>\n", s->stream);
}

/* The key has a line for each colour. Every curve still has its name as its title. */
static void end_key(const sheet *s)
{
    if (s->key_count > COLORS)
        fprintf(s->stream, "<text x=\"%d\" y=\"%.0f\">and %u more, in the same colours</text>\n",
                MARGIN, key_baseline(s, COLORS + 1), s->key_count - COLORS);
}

void vn_write_section_svg(const vn_drawing *drawing, const vn_section *plane, FILE *stream)
{
    vn_vec3 normal = vn_unit(vn_load(plane->normal));
    vn_vec3 right = vn_perpendicular(normal);
    sheet s = {.drawing = drawing,
               .stream = stream,
               .origin = plane->point,
               .axes = {{right, vn_cross(normal, right), normal}}};
    double longest = lay_out(&s);
    write_heading(&s);
    write_grid(&s, 0, longest / 12);
    write_grid(&s, 1, longest / 40);
    write_caption(&s);
    for (size_t i = 0; i < drawing->curves.count; i++)
        write_curve(&s, &drawing->curves.items[i]);
    end_key(&s);
    fputs("</svg>\n", stream);
}
