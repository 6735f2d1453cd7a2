#include "fuzz/llvm/input.h"

#include "core/support/text.h"

#include <glib.h>
#include <string.h>

enum { HEADER_BYTES = MODULE_HEADER_GENES * MODULE_GENE_BYTES };

bool is_module_text(Bytes input) {
    return input.size && memmem(input.at, input.size, "define", strlen("define")) &&
           !memchr(input.at, '\0', input.size);
}

static Dialect dialect_of(const SwLlvmDriver *driver) {
    return (Dialect){driver->triple, driver->llvm.major};
}

const char *module_of_input(SwArena *arena, const SwLlvmDriver *driver, Bytes input) {
    return is_module_text(input) ? sw_copy_text(arena, (const char *)input.at, input.size)
                                 : generate_module(arena, dialect_of(driver), input);
}

const char *module_as_text(SwArena *arena, const SwLlvmDriver *driver, SwStream module,
                           SwError *error) {
    size_t mark = sw_bom_length(module.bytes, module.length);
    if (!memchr(module.bytes, '\0', module.length))
        return module.bytes + mark;
    const char *argv[] = {sw_format(arena, "%s/llvm-dis", driver->llvm.bindir), NULL};
    const SwCommand command = {argv, sw_format(arena, "llvm-%u", driver->llvm.major),
                               .input = module};
    SwProcess run;
    if (!sw_process_run(arena, &command, &run, error))
        return NULL;
    if (!sw_process_succeeded(&run))
        sw_refuse(error, 0, "%.*s", (int)strcspn(run.errors.bytes, "\n"), run.errors.bytes);
    return sw_process_succeeded(&run) ? run.output.bytes : NULL;
}

/* Each starts a line with two spaces; what continues one has more. */
static bool is_instruction(const char *line) {
    return g_str_has_prefix(line, "\n  ") && (line[3] == '%' || g_ascii_islower(line[3]));
}

uint32_t module_instructions(const char *module) {
    uint32_t count = 0;
    for (const char *line = module; (line = strchr(line, '\n')); line++)
        count += is_instruction(line);
    return count;
}

/* ---- Mutation ---- */

static void fill(uint8_t *bytes, size_t size, Random *random) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)random_next(random);
}

/* Most are short, since LLVM's time grows with the length. */
static void start_afresh(Bytes *input, size_t capacity, Random *random) {
    uint32_t scale = random_below(random, 32) ? 4U << random_below(random, 5) : MODULE_MAX_GENES;
    size_t size = HEADER_BYTES + (1 + (size_t)random_below(random, scale)) * MODULE_GENE_BYTES;
    input->size = SW_MIN(size, capacity);
    fill(input->at, input->size, random);
}

static bool make_room(Bytes *input, size_t at, size_t size, size_t capacity) {
    if (input->size + size > capacity)
        return false;
    memmove(input->at + at + size, input->at + at, input->size - at);
    input->size += size;
    return true;
}

/* Replaces a gene, or removes, inserts or repeats some statements. */
static void edit_genes(Bytes *input, size_t capacity, Random *random) {
    uint32_t genes = (uint32_t)(input->size / MODULE_GENE_BYTES);
    uint32_t statements = genes - MODULE_HEADER_GENES;
    size_t at = HEADER_BYTES + (size_t)random_below(random, statements) * MODULE_GENE_BYTES;
    size_t run = (size_t)MODULE_GENE_BYTES << random_below(random, 3);
    size_t size = SW_MIN(run, input->size - at);
    uint32_t edit = random_below(random, 4);
    if (edit == 0) {
        fill(input->at + (size_t)random_below(random, genes) * MODULE_GENE_BYTES, MODULE_GENE_BYTES,
             random);
    } else if (edit == 1) {
        memmove(input->at + at, input->at + at + size, input->size - at - size);
        input->size -= size;
    } else if (make_room(input, at, size, capacity) && edit == 2) {
        fill(input->at + at, size, random);
    }
}

/* Real code is put under pressure: assembly that destroys registers goes before a random store,
 * call or branch. */
static void crowd(SwArena *arena, Dialect dialect, Bytes *input, size_t capacity, Random *random) {
    const char *text = sw_copy_text(arena, (const char *)input->at, input->size);
    size_t at = 0;
    uint32_t seen = 0;
    for (const char *line = text; (line = strchr(line, '\n')); line++)
        if ((g_str_has_prefix(line, "\n  store ") || g_str_has_prefix(line, "\n  call ") ||
             g_str_has_prefix(line, "\n  br ")) &&
            random_below(random, ++seen) == 0)
            at = (size_t)(line + 1 - text);
    const char *added = generate_clobbers(arena, dialect, random_next(random));
    size_t size = strlen(added);
    if (at && make_room(input, at, size, capacity))
        memcpy(input->at + at, added, size);
    else
        start_afresh(input, capacity, random);
}

void mutate_module_input(SwArena *arena, const SwLlvmDriver *driver, Bytes *input, size_t capacity,
                         Random *random) {
    size_t most = SW_MIN(capacity, (size_t)MODULE_MAX_GENES * MODULE_GENE_BYTES);
    if (input->size < HEADER_BYTES + MODULE_GENE_BYTES || random_below(random, 2))
        start_afresh(input, most, random);
    else if (is_module_text(*input))
        crowd(arena, dialect_of(driver), input, capacity, random);
    else
        edit_genes(input, most, random);
}
