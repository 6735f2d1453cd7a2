/* <time.h> and <sys/time.h>. The zone is UTC. The clock starts at a fixed moment and gains a
 * nanosecond with each source instruction, so it reads the same before and after allocation. */
#include "oracles/interp/libc/library.h"

#include <stdio.h>
#include <time.h>

#define FIRST_SECOND 1700000000U
#define NANOSECONDS 1000000000U
#define DAY_SECONDS 86400
#define ERA_DAYS 146097  /* in 400 years */
#define EPOCH_DAY 719468 /* 1 January 1970, counted from 1 March of the year 0 */

/* Alpha's struct tm: nine ints, then tm_gmtoff and tm_zone. */
enum { SECOND, MINUTE, HOUR, DAY, MONTH, YEAR, WEEKDAY, YEARDAY, DAYLIGHT, FIELDS };
enum { TM_OFFSET = 40, TM_ZONE = 48, TM_BYTES = 56 };

#define DATE_BYTES 96

/* ---- Clocks ---- */

/* In nanoseconds. A displaced clock is over a year ahead, and gains a millisecond with each step.
 */
static uint64_t elapsed(const SwMachine *m) {
    uint64_t steps = m->max_steps - m->steps_left;
    return m->options->displaced ? (40000000000U + steps) * 1000003 : steps;
}
static uint64_t now(const SwMachine *m) { return FIRST_SECOND + elapsed(m) / NANOSECONDS; }

static uint64_t store_now(SwMachine *m, uint64_t address, uint64_t nanoseconds_per_unit) {
    if (address) {
        sw_poke(m, address, now(m), 8);
        sw_poke(m, address + 8, elapsed(m) % NANOSECONDS / nanoseconds_per_unit, 8);
    }
    return 0;
}

static uint64_t do_time(SwMachine *m) {
    uint64_t seconds = now(m);
    if (sw_arg(m, 0))
        sw_poke(m, sw_arg(m, 0), seconds, 8);
    return seconds;
}

static uint64_t do_clock(SwMachine *m) { return elapsed(m) / 1000; }
static uint64_t do_gettimeofday(SwMachine *m) { return store_now(m, sw_arg(m, 0), 1000); }
static uint64_t do_clock_gettime(SwMachine *m) { return store_now(m, sw_arg(m, 1), 1); }

static uint64_t do_timespec_get(SwMachine *m) {
    store_now(m, sw_arg(m, 0), 1);
    return sw_arg(m, 1);
}

static uint64_t do_difftime(SwMachine *m) {
    return sw_from_double((double)(int64_t)sw_arg(m, 0) - (double)(int64_t)sw_arg(m, 1));
}

/* ---- The calendar. The host's would read its time-zone files. ---- */

static int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0); }
static int floor_modulo(int64_t a, int b) { return (int)(a % b + b) % b; }

/* Days from the epoch to the first of a month, which is counted from January of the year 0. */
static int64_t first_of_month(int64_t month) {
    int64_t year = floor_divide(month - 2, 12); /* of a year that starts in March */
    int64_t leap_days = floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
    return 365 * year + leap_days + (153 * floor_modulo(month - 2, 12) + 2) / 5 - EPOCH_DAY;
}

static int64_t join(const int32_t *tm) {
    int64_t day = first_of_month(12 * (1900 + (int64_t)tm[YEAR]) + tm[MONTH]) + tm[DAY] - 1;
    return ((day * 24 + tm[HOUR]) * 60 + tm[MINUTE]) * 60 + tm[SECOND];
}

/* Fails when the year does not fit. */
static bool split(int64_t seconds, int32_t *tm) {
    int64_t day = floor_divide(seconds, DAY_SECONDS);
    int64_t month = floor_divide((day + EPOCH_DAY) * 4800, ERA_DAYS);
    while (first_of_month(month + 1) <= day)
        month++;
    int64_t year = floor_divide(month, 12);
    int second = floor_modulo(seconds, DAY_SECONDS);
    tm[SECOND] = second % 60;
    tm[MINUTE] = second / 60 % 60;
    tm[HOUR] = second / 3600;
    tm[DAY] = (int32_t)(day - first_of_month(month) + 1);
    tm[MONTH] = floor_modulo(month, 12);
    tm[YEAR] = (int32_t)(year - 1900);
    tm[WEEKDAY] = floor_modulo(day + 4, 7);
    tm[YEARDAY] = (int32_t)(day - first_of_month(12 * year));
    tm[DAYLIGHT] = 0;
    return tm[YEAR] == year - 1900;
}

static void read_tm(SwMachine *m, uint64_t address, int32_t *tm) {
    memcpy(tm, sw_readable(m, address, FIELDS * sizeof *tm), FIELDS * sizeof *tm);
}

/* Returns `address`, or 0 when the year does not fit. */
static uint64_t write_tm(SwMachine *m, uint64_t address, int64_t seconds) {
    int32_t tm[FIELDS];
    if (!split(seconds, tm))
        return sw_fail(m, SW_EOVERFLOW, 0);
    memcpy(sw_writable(m, address, sizeof tm), tm, sizeof tm);
    uint64_t zone = sw_put_string(m, sw_owned(m, SW_OWN_ZONE, sizeof "UTC"), "UTC", strlen("UTC"));
    sw_poke(m, address + TM_OFFSET, 0, 8);
    sw_poke(m, address + TM_ZONE, zone, 8);
    return address;
}

enum { SHARED, REENTRANT };

/* Where a result goes: the library's own object, or else the second argument. */
static uint64_t destination(SwMachine *m, SwOwned object, uint64_t size) {
    return m->builtin->variant == REENTRANT ? sw_arg(m, 1) : sw_owned(m, object, size);
}

static int64_t time_arg(SwMachine *m) { return (int64_t)sw_peek(m, sw_arg(m, 0), 8); }

static uint64_t do_gmtime(SwMachine *m) {
    int64_t seconds = time_arg(m);
    return write_tm(m, destination(m, SW_OWN_TM, TM_BYTES), seconds);
}

static uint64_t do_mktime(SwMachine *m) {
    int32_t tm[FIELDS];
    read_tm(m, sw_arg(m, 0), tm);
    return write_tm(m, sw_arg(m, 0), join(tm)) ? (uint64_t)join(tm) : UINT64_MAX;
}

/* ---- Text ---- */

/* Writes at most DATE_BYTES for one of strftime's conversions, and returns the length. */
static size_t format_field(char *text, const int32_t *tm, char flag, char conversion) {
    if (conversion == 's')
        return (size_t)snprintf(text, DATE_BYTES, "%lld", (long long)join(tm));
    if (!strchr("aAbBcCdDeFgGhHIjklmMnpPrRStTuUVwWxXyYzZ%", conversion))
        return (size_t)snprintf(text, DATE_BYTES, "%%%c", conversion);
    struct tm host = {tm[SECOND],  tm[MINUTE],  tm[HOUR], tm[DAY], tm[MONTH], tm[YEAR],
                      tm[WEEKDAY], tm[YEARDAY], 0,        0,       "UTC"};
    const char *format = flag ? (char[]){'%', flag, conversion, 0} : (char[]){'%', conversion, 0};
    return strftime(text, DATE_BYTES, format, &host);
}

/* Formats into the library's buffer, and returns the length. */
static size_t format_date(SwMachine *m, const char *format, const int32_t *tm) {
    size_t length = 0;
    for (; *format; format++) {
        char *text = sw_buffer(m, length + DATE_BYTES) + length;
        sw_spend(m, 1);
        if (*format != '%' || !format[1]) {
            *text = *format;
            length++;
            continue;
        }
        char flag = 0;
        for (format++; format[1] && strchr("_-0^#EO", *format); format++)
            if (!strchr("EO", *format))
                flag = *format;
        length += format_field(text, tm, flag, *format);
    }
    return length;
}

static uint64_t do_strftime(SwMachine *m) {
    int32_t tm[FIELDS];
    read_tm(m, sw_arg(m, 3), tm);
    size_t length = format_date(m, sw_string(m, sw_arg(m, 2)), tm);
    if (length >= sw_arg(m, 1))
        return 0;
    sw_put_string(m, sw_arg(m, 0), sw_buffer(m, length), length);
    return length;
}

static uint64_t write_date(SwMachine *m, const int32_t *tm) {
    size_t length = format_date(m, "%c\n", tm);
    return sw_put_string(m, destination(m, SW_OWN_DATE, DATE_BYTES), sw_buffer(m, length), length);
}

static uint64_t do_asctime(SwMachine *m) {
    int32_t tm[FIELDS];
    read_tm(m, sw_arg(m, 0), tm);
    return write_date(m, tm);
}

static uint64_t do_ctime(SwMachine *m) {
    int32_t tm[FIELDS];
    return split(time_arg(m), tm) ? write_date(m, tm) : sw_fail(m, SW_EOVERFLOW, 0);
}

const SwBuiltin sw_time_h[] = {
    SW_BUILTIN("time", do_time, LONG),
    SW_BUILTIN("clock", do_clock, LONG),
    SW_BUILTIN("gettimeofday", do_gettimeofday, INT),
    SW_BUILTIN("clock_gettime", do_clock_gettime, INT),
    SW_BUILTIN("timespec_get", do_timespec_get, INT),
    SW_BUILTIN("difftime", do_difftime, FLOAT),
    SW_BUILTIN("gmtime", do_gmtime, LONG),
    SW_BUILTIN("localtime", do_gmtime, LONG),
    SW_VARIANT("gmtime_r", do_gmtime, LONG, REENTRANT),
    SW_VARIANT("localtime_r", do_gmtime, LONG, REENTRANT),
    SW_BUILTIN("mktime", do_mktime, LONG),
    SW_BUILTIN("timegm", do_mktime, LONG),
    SW_BUILTIN("strftime", do_strftime, LONG),
    SW_BUILTIN("asctime", do_asctime, LONG),
    SW_VARIANT("asctime_r", do_asctime, LONG, REENTRANT),
    SW_BUILTIN("ctime", do_ctime, LONG),
    SW_VARIANT("ctime_r", do_ctime, LONG, REENTRANT),
    {0},
};
