/* The legend of a heat map. */
#include "base/color.h"
#include "base/number.h"
#include "gpu/marks.h"

#include <vernier/query.h>

enum { BAR_WIDTH = 260, BAR_HEIGHT = 12, PADDING = 24, HEIGHT = 76, SWATCH_WIDTH = 104, TEXT_SIZE = 13 };

void vn_mark_legend(vn_marks *marks, const vn_legend *legend, double right, double bottom,
                    double scale)
{
    const uint32_t ink = vn_hex_color(0xf0f2f5);
    int size = (int)lround(TEXT_SIZE * scale), bar = (int)lround(BAR_WIDTH * scale);
    double width = round((BAR_WIDTH + 2 * PADDING + (legend->has_unmatched ? SWATCH_WIDTH : 0)) * scale);
    double top = round(bottom - HEIGHT * scale), left = round(right - width + PADDING * scale),
           bar_top = round(top + 32 * scale), bar_height = round(BAR_HEIGHT * scale);
    vn_marks_box(marks, round(right - width), top, width, bottom - top, vn_pack_color(16, 19, 24, 235));

    bool fine = legend->range < 1;
    double end = legend->range * (fine ? 1000 : 1);
    char text[128];
    snprintf(text, sizeof text, "%s, %s", legend->title, fine ? "mm" : "m");
    vn_marks_text(marks, text, left, top + 17 * scale, size, ink);
    for (int x = 0; x < bar; x++)
        vn_marks_box(marks, left + x, bar_top, 1, bar_height,
                     vn_hex_color(vn_heat_color((x + 0.5) / bar * 2 - 1)));
    for (int tick = -2; tick <= 2; tick++) {
        double x = round(left + (bar - 1) * (tick + 2) / 4.0), value = fabs(end * tick / 2);
        int decimals = 0;
        while (decimals < 4 && fabs(remainder(value * pow(10, decimals), 1)) > 1e-6)
            decimals++;
        snprintf(text, sizeof text, "%s%s", tick < 0 ? "−" : tick ? "+" : "", vn_decimal(value, decimals).text);
        vn_marks_box(marks, x, bar_top + bar_height, 1, round(4 * scale), ink);
        vn_marks_text(marks, text, x - vn_text_width(marks, text, size) / 2, top + 60 * scale, size, ink);
    }
    if (!legend->has_unmatched)
        return;
    double x = round(left + bar + 34 * scale);
    vn_marks_box(marks, x, bar_top, round(72 * scale), bar_height, vn_hex_color(vn_heat_color(NAN)));
    vn_marks_text(marks, "unmatched", x, top + 60 * scale, size, ink);
}
