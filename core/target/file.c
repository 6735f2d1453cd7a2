#include "core/target/target.h"

#include "core/support/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { MAX_TARGET_BYTES = 1 << 16 };

typedef struct {
    const char *path;
    const SwTarget *target;
} Machine;

static SwArena *lasting;
static SW_VEC(Machine) machines;

static const SwTarget *read_target(FILE *file, SwError *error) {
    char text[MAX_TARGET_BYTES + 1];
    size_t length = fread(text, 1, sizeof text, file);
    if (ferror(file))
        sw_refuse(error, 0, "%s", strerror(errno));
    else if (length > MAX_TARGET_BYTES)
        sw_refuse(error, 0, "a target file may have at most %d bytes", MAX_TARGET_BYTES);
    else
        return sw_parse_target(lasting, text, length, error);
    return NULL;
}

static const SwTarget *load(const char *path, SwError *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        sw_refuse(error, 0, "unknown target '%s': it is not built in, and as a file: %s", path,
                  strerror(errno));
        return NULL;
    }
    lasting = lasting ? lasting : sw_arena_new(NULL);
    const SwTarget *target = read_target(file, error);
    fclose(file);
    if (target)
        SW_PUSH(lasting, machines, (Machine){sw_format(lasting, "%s", path), target});
    else if (error->line)
        sw_error_within(error, "%s:%u", path, error->line);
    else
        sw_error_within(error, "%s", path);
    error->line = target ? error->line : 0;
    return target;
}

const SwTarget *sw_target_load(const char *name, SwError *error) {
    const SwTarget *built_in = name ? sw_target_find(name) : &sw_sw1600;
    built_in = built_in ? built_in : sw_target_of_llvm(name);
    if (built_in)
        return built_in;
    for (uint32_t i = 0; i < machines.count; i++)
        if (!strcmp(machines.at[i].path, name))
            return machines.at[i].target;
    return load(name, error);
}

const char *sw_target_path(const SwTarget *target) {
    for (uint32_t i = 0; i < machines.count; i++)
        if (machines.at[i].target == target)
            return machines.at[i].path;
    return NULL;
}
