/* A column's name is split into words, which are looked up one by one. */
#include "io/text/headings.h"

#include "base/error.h"

#include <vernier/io.h>

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_small(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_letter(char c)
{
    return is_capital(c) || is_small(c) || (unsigned char)c >= 0x80;
}

vn_heading_words vn_split_heading(vn_cell name)
{
    vn_heading_words found = {0};
    const char *at = name.start;
    while (at < name.end && found.count < VN_COUNT(found.items)) {
        if (!is_letter(*at)) {
            at++;
            continue;
        }
        const char *start = at++;
        while (at < name.end && is_letter(*at) && !(is_capital(*at) && is_small(at[-1])))
            at++;
        found.items[found.count++] = (vn_cell){start, at};
    }
    return found;
}

bool vn_heading_has(const vn_heading_words *name, const char *wanted)
{
    for (size_t i = 0; i < name->count; i++)
        if (vn_cell_is_one_of(name->items[i], wanted))
            return true;
    return false;
}

double vn_heading_unit(const vn_heading_words *name)
{
    static const struct {
        const char *words;
        double metres;
    } units[] = {{" usft ftus sft usfeet ", VN_US_SURVEY_FOOT},
                 {" ft feet foot ift ", 0.3048},
                 {" m metre metres meter meters ", 1},
                 {" mm millimetres millimeters ", 0.001},
                 {" cm centimetres centimeters ", 0.01},
                 {" km ", 1000},
                 {" inch inches ", 0.0254}};
    if (vn_heading_has(name, units[1].words) && vn_heading_has(name, " us survey "))
        return VN_US_SURVEY_FOOT;
    for (size_t i = 0; i < VN_COUNT(units); i++)
        if (vn_heading_has(name, units[i].words))
            return units[i].metres;
    return 0;
}
