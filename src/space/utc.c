/* Calendar times, to and from ISO 8601 text in the Gregorian calendar.

   A vn_time is TDB. UTC is TAI less the leap seconds, TT is TAI plus 32.184 s, and TDB swings
   about TT by 1.7 ms in a year. "Calendar seconds" here count from J2000's noon in days of 86,400
   s, as a wall clock would that knew of no leap second. */
#include "space/utc.h"

#include "base/text.h"
#include "space/fixed.h"

#include <stdio.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, MEAN_YEAR = 31556952, TAI_LESS_UTC_IN_1972 = 10 };

/* The months, as YYYYMM, that began after a leap second (IERS Bulletin C). */
static const int leaps[] = {197207, 197301, 197401, 197501, 197601, 197701, 197801, 197901, 198001,
                            198107, 198207, 198307, 198507, 198801, 199001, 199101, 199207, 199307,
                            199407, 199601, 199707, 199901, 200601, 200901, 201207, 201507, 201701};

/* The calendar seconds at which that day starts. */
static int64_t midnight(int year, int month, int day)
{
    /* Years start in March here, so that a leap day ends its year, and 400 are added to keep them
       positive. From March on, every five months have 153 days. */
    enum { DAY_OF_J2000 = 876523 };
    int64_t years = year - (month < 3) + 400, months = (month + 9) % 12;
    int64_t leap_days = years / 4 - years / 100 + years / 400;
    int64_t days = years * 365 + leap_days + (153 * months + 2) / 5 + day;
    return (days - DAY_OF_J2000) * DAY - DAY / 2;
}

static int leap_seconds_before(int64_t utc)
{
    int count = 0;
    while (count < (int)VN_COUNT(leaps) &&
           midnight(leaps[count] / 100, leaps[count] % 100, 1) <= utc)
        count++;
    return count;
}

/* TDB - UTC, within 40 microseconds. */
static double lead_of_tdb(int64_t utc)
{
    double earths_anomaly = (357.53 + 0.98560028 * (double)utc / DAY) * VN_DEGREE;
    double lead_of_tt = TAI_LESS_UTC_IN_1972 + leap_seconds_before(utc) + 32.184;
    return lead_of_tt + 0.001657 * sin(earths_anomaly) + 0.000014 * sin(2 * earths_anomaly);
}

double vn_utc_seconds(vn_time time)
{
    int64_t rough_utc = time.seconds - (int64_t)lead_of_tdb(time.seconds);
    return (double)time.seconds + (time.fraction - lead_of_tdb(rough_utc));
}

/* A time as it was written. */
typedef struct {
    int year, month, day, hour, minute, second;
    double fraction;
    int zone_sign, zone_hour, zone_minute;
    bool is_tdb;
} written_time;

/* Reads one of the characters of `before`, unless that is empty, and then exactly so many digits.
   If they are not there it reads nothing. */
static bool take(const char **at, const char *before, int digits, int *value)
{
    const char *start = *at;
    if (*before) {
        if (!*start || !strchr(before, *start))
            return false;
        start++;
    }
    if (strspn(start, "0123456789") < (size_t)digits)
        return false;
    *value = 0;
    for (int i = 0; i < digits; i++)
        *value = *value * 10 + start[i] - '0';
    *at = start + digits;
    return true;
}

static bool read_date(const char **at, written_time *time)
{
    return take(at, "", 4, &time->year) && take(at, "-", 2, &time->month) &&
           take(at, "-", 2, &time->day);
}

/* The time of day may be absent, and so may its seconds. */
static bool read_time_of_day(const char **at, written_time *time)
{
    bool has_hour = take(at, "Tt ", 2, &time->hour);
    bool has_minute = has_hour && take(at, ":", 2, &time->minute);
    if (has_hour && !has_minute)
        return false;
    bool has_second = take(at, ":", 2, &time->second);
    if (!has_second || (**at != '.' && **at != ','))
        return true;
    double divisor = 1;
    for (++*at; **at >= '0' && **at <= '9'; ++*at) {
        divisor *= 10;
        time->fraction += (**at - '0') / divisor;
    }
    return true;
}

/* All that is left: an offset such as +01:00, or Z, UTC, TDB or nothing. */
static bool read_zone(const char *at, written_time *time)
{
    time->zone_sign = *at == '-' ? -1 : 1;
    bool has_offset = take(&at, "+-", 2, &time->zone_hour);
    if (has_offset)
        take(&at, *at == ':' ? ":" : "", 2, &time->zone_minute);
    at += strspn(at, " ");
    if (has_offset)
        return !*at;
    time->is_tdb = vn_same_word(at, "TDB");
    return !*at || time->is_tdb || vn_same_word(at, "Z") || vn_same_word(at, "UTC");
}

/* In calendar seconds at Greenwich. */
static int64_t start_of_minute(const written_time *time)
{
    int zone = time->zone_sign * (time->zone_hour * HOUR + time->zone_minute * MINUTE);
    int past_midnight = time->hour * HOUR + time->minute * MINUTE;
    return midnight(time->year, time->month, time->day) + past_midnight - zone;
}

static bool is_in_calendar(const written_time *time)
{
    if (time->month < 1 || time->month > 12 || time->day < 1)
        return false;
    int64_t next_month = midnight(time->year + time->month / 12, time->month % 12 + 1, 1);
    int64_t minute = start_of_minute(time);
    bool has_leap_second =
        !time->is_tdb && leap_seconds_before(minute + MINUTE) > leap_seconds_before(minute);
    int last_second = has_leap_second ? 60 : 59;
    return midnight(time->year, time->month, time->day) < next_month && time->hour <= 23 &&
           time->minute <= 59 && time->second <= last_second && time->zone_hour <= 23 &&
           time->zone_minute <= 59;
}

vn_status vn_time_parse(const char *text, vn_time *out, vn_error *err)
{
    VN_REQUIRE(text && out, err);
    const char *at = text;
    written_time time = {0};
    bool readable = read_date(&at, &time) && read_time_of_day(&at, &time) && read_zone(at, &time);
    if (!readable || !is_in_calendar(&time))
        return vn_fail(err, VN_BAD_ARGUMENT, "'%.80s' is not a time such as 2026-06-21T12:00:00Z",
                       text);
    int64_t minute = start_of_minute(&time);
    double lead = time.is_tdb ? 0 : lead_of_tdb(minute);
    *out = (vn_time){minute + time.second};
    return vn_time_add(out, time.fraction + lead, err);
}

vn_status vn_time_from_unix(double seconds, vn_time *out, vn_error *err)
{
    VN_REQUIRE(out, err);
    vn_time time = {midnight(1970, 1, 1)};
    VN_TRY(vn_time_add(&time, seconds, err));
    VN_TRY(vn_time_add(&time, lead_of_tdb(time.seconds), err));
    *out = time;
    return VN_OK;
}

/* Turns TDB into the calendar seconds of UTC. In a leap second, which it returns true for, those
   are of the second before. */
static bool convert_to_utc(vn_time *time)
{
    int64_t tdb = time->seconds;
    vn_time_add(time, -lead_of_tdb(tdb), NULL);
    int leaps_taken = leap_seconds_before(tdb); /* one too many in the minute before a leap */
    if (leap_seconds_before(time->seconds) == leaps_taken)
        return false;
    if (leap_seconds_before(time->seconds + 1) == leaps_taken)
        return true;
    time->seconds++;
    return false;
}

const char *vn_time_format(vn_time time, bool utc, char text[VN_TIME_TEXT_SIZE])
{
    time.seconds = (int64_t)vn_clamp((double)time.seconds, (double)midnight(1, 1, 1),
                                     (double)midnight(9999, 12, 31));
    int decimals = utc ? 3 : 12;
    double ticks_in_second = utc ? 1e3 : 1e12, half_tick = utc ? 5e-4 : 5e-13;
    vn_time_add(&time, half_tick, NULL);
    bool is_leap_second = utc ? convert_to_utc(&time) : false;

    int year = 2001 + (int)(time.seconds / MEAN_YEAR), month = 12;
    while (midnight(year, 1, 1) > time.seconds)
        year--;
    while (midnight(year, month, 1) > time.seconds)
        month--;
    int in_month = (int)(time.seconds - midnight(year, month, 1));
    snprintf(text, VN_TIME_TEXT_SIZE, "%04d-%02d-%02dT%02d:%02d:%02d.%0*.0f%s", year, month,
             in_month / DAY + 1, in_month / HOUR % 24, in_month / MINUTE % 60,
             in_month % MINUTE + is_leap_second, decimals, floor(time.fraction * ticks_in_second),
             utc ? "Z" : " TDB");
    return text;
}
