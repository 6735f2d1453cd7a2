/* Filling in an SwError. Each function returns false, so that a caller can return its value. */
#ifndef SW_SUPPORT_ERROR_H
#define SW_SUPPORT_ERROR_H

#include "core/spillway.h"

#define SW_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Bad input, at `line` (0 for none). */
SW_PRINTF(3) bool sw_refuse(SwError *error, uint32_t line, const char *format, ...);

/* A finding. `rule` must outlive the error. */
SW_PRINTF(3) bool sw_finding(SwError *error, const char *rule, const char *format, ...);

/* Puts the text, and ": ", before the message that is already there. */
SW_PRINTF(2) bool sw_error_within(SwError *error, const char *format, ...);

#endif
