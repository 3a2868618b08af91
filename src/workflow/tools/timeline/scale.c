/* The ticks of the bar, at round dates and times of UTC. A time is rounded down by cutting its text
   short, so months and leap seconds need no arithmetic here. */
#include "workflow/tools/timeline/timeline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, FIELDS };

/* In "2013-02-17T01:56:34". A label runs from `label_from` to the end of its field. */
static const struct {
    int at, end, first, label_from;
    double seconds;
    int counts[8];
} fields[FIELDS] = {
    [YEAR] = {0, 4, 0, 0, 31557600, {1, 2, 5, 10, 20, 50, 100, 500}},
    [MONTH] = {5, 7, 1, 0, 2629800, {1, 2, 3, 6}},
    [DAY] = {8, 10, 1, 0, 86400, {1, 2, 5, 10}},
    [HOUR] = {11, 16, 0, 11, 3600, {1, 2, 3, 6, 12}},
    [MINUTE] = {14, 16, 0, 11, 60, {1, 2, 5, 10, 15, 30}},
    [SECOND] = {17, 19, 0, 11, 1, {1, 2, 5, 10, 15, 30}},
};

typedef struct {
    int field, count;
} interval;

static interval least_interval(double seconds)
{
    for (int field = SECOND; field >= YEAR; field--)
        for (size_t i = 0; i < VN_COUNT(fields->counts); i++)
            if (fields[field].counts[i] * fields[field].seconds >= seconds)
                return (interval){field, fields[field].counts[i]};
    return (interval){YEAR, 1000};
}

/* The last tick that is not after a time. False for a year that has not four digits. */
static bool round_down(double time, interval by, vn_timeline_mark *out)
{
    char text[VN_TIME_TEXT_SIZE];
    vn_time_format(vn_time_at(time), true, text);
    if (strlen(text) < 19 || text[0] == '-' || text[4] != '-')
        return false;
    long values[FIELDS];
    for (int field = 0; field < FIELDS; field++) {
        long value = strtol(text + fields[field].at, NULL, 10), first = fields[field].first;
        values[field] = field > by.field ? first : value;
        if (field == by.field)
            values[field] -= (value - first) % by.count;
    }
    char round[128];
    snprintf(round, sizeof round, "%04ld-%02ld-%02ldT%02ld:%02ld:%02ldZ", values[YEAR],
             values[MONTH], values[DAY], values[HOUR], values[MINUTE], values[SECOND]);
    *out = (vn_timeline_mark){VN_MARK_TICK};
    if (vn_time_parse(round, &out->time, NULL) != VN_OK)
        return false;
    out->from = out->to = out->peak = vn_seconds_of(out->time);
    bool starts_day = by.field > DAY && !values[HOUR] && !values[MINUTE] && !values[SECOND];
    int field = starts_day ? DAY : by.field, from = fields[field].label_from;
    snprintf(out->text, sizeof out->text, "%.*s", fields[field].end - from, round + from);
    /* The 31st would crowd the 1st that follows it. */
    if (by.field == DAY && by.count > 1 && values[DAY] + by.count > 31)
        *out->text = '\0';
    return true;
}

bool vn_add_ticks(const vn_allocator *mem, vn_period bar, uint32_t most, vn_timeline_marks *marks)
{
    interval by = least_interval((bar.to - bar.from) / (most + 1e-9));
    /* Probes are closer than ticks, since months and the last days of one differ in length. */
    double stride = by.count * fields[by.field].seconds / 4, last = bar.from;
    for (uint32_t probe = 1, added = 0; added < most && probe < 4 * (most + 2); probe++) {
        vn_timeline_mark tick;
        if (!round_down(bar.from + probe * stride, by, &tick))
            break;
        if (tick.peak <= last || tick.peak > bar.to || !*tick.text)
            continue;
        if ((bar.to - tick.peak) * most < 0.7 * (bar.to - bar.from)) /* it has no room */
            *tick.text = '\0';
        if (!vn_push(mem, marks, tick))
            return false;
        last = tick.peak;
        added++;
    }
    return true;
}
