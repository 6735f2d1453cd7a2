/* Reads a `.sir` file's header, symbols and data. */
#include "core/ir/symbols.h"
#include "core/ir/validate.h"
#include "core/support/text.h"
#include "core/target/target.h"
#include "core/text/parser.h"

#include <string.h>
#include <strings.h>

uint32_t sw_parse_symbol(SwParser *parser) {
    SwLexer *lexer = &parser->lexer;
    SwToken token = sw_lex_take(lexer, SW_TOKEN_SYMBOL, "a symbol such as @name");
    if (!token.length || memchr(token.chars, '\0', token.length))
        sw_lex_fail(lexer, token.line, "a symbol's name may not be empty or hold a NUL");
    return sw_build_symbol(&parser->builder, sw_copy_text(lexer->arena, token.chars, token.length));
}

static void parse_target(SwParser *parser, const SwTarget *own) {
    SwLexer *lexer = &parser->lexer;
    SwToken token = sw_lex_take(lexer, SW_TOKEN_WORD, "a target's name");
    const char *name = sw_copy_text(lexer->arena, token.chars, token.length);
    const SwTarget *target = own && !strcasecmp(own->name, name) ? own : sw_target_find(name);
    target = target ? target : sw_target_of_llvm(name);
    if (target)
        parser->builder.program->target = target;
    else
        sw_lex_fail(lexer, token.line, "unknown target '%s'", name);
    sw_lex_end_line(lexer);
}

static void parse_regs(SwParser *parser) {
    SwLexer *lexer = &parser->lexer;
    SwProgram *program = parser->builder.program;
    const uint8_t *most = program->target->reg_count;
    uint8_t *count = program->regs.count;
    count[SW_INT] = (uint8_t)sw_lex_integer(lexer, 0, most[SW_INT], "a register count");
    count[SW_FLOAT] = sw_lex_accept(lexer, ",")
                          ? (uint8_t)sw_lex_integer(lexer, 0, most[SW_FLOAT], "a register count")
                          : SW_MIN(count[SW_INT], most[SW_FLOAT]);
    sw_lex_end_line(lexer);
}

static void parse_header(SwParser *parser, const SwTarget *own) {
    SwLexer *lexer = &parser->lexer;
    uint32_t line = lexer->token.line;
    if (!sw_lex_accept(lexer, "sir"))
        sw_lex_expected(lexer, "the version line 'sir 1'");
    int64_t version = sw_lex_integer(lexer, 1, INT32_MAX, "the version");
    if (version > SW_SIR_VERSION)
        sw_lex_fail(lexer, line, "this is version %d of the format, and Spillway %s reads up to %d",
                    (int)version, SW_VERSION, SW_SIR_VERSION);
    sw_lex_end_line(lexer);
    if (sw_lex_accept(lexer, "target"))
        parse_target(parser, own);
    if (sw_lex_accept(lexer, "regs"))
        parse_regs(parser);
    parser->version = version;
    parser->machine = sw_architecture(parser->builder.arena, parser->builder.program->target);
}

/* A global's contents so far. Zeros take no room until some byte follows them. */
typedef struct {
    SwData *data;
    SwText bytes;
    SW_VEC(SwReloc) relocs;
    uint64_t offset;
} Contents;

static void add_bytes(Contents *contents, const char *bytes, size_t count) {
    static const char zeros[4096];
    if (contents->offset + count <= contents->data->size) {
        while (contents->bytes.length < contents->offset)
            sw_text_add(&contents->bytes, zeros,
                        SW_MIN(sizeof zeros, contents->offset - contents->bytes.length));
        sw_text_add(&contents->bytes, bytes, count);
    }
    contents->offset += count;
}

static void parse_datum(SwParser *parser, Contents *contents) {
    SwLexer *lexer = &parser->lexer;
    bool relative = sw_lex_accept(lexer, "relative");
    if (relative || sw_lex_accept(lexer, "pointer")) {
        SwReloc reloc = {(uint32_t)contents->offset, sw_parse_symbol(parser), 0, relative};
        reloc.addend = sw_lex_offset(lexer);
        SW_PUSH(parser->builder.arena, contents->relocs, reloc);
        contents->offset += relative ? 4 : 8;
    } else if (sw_lex_accept(lexer, "bytes")) {
        SwToken string = sw_lex_take(lexer, SW_TOKEN_STRING, "a string");
        add_bytes(contents, string.chars, string.length);
    } else if (sw_lex_accept(lexer, "quad")) {
        uint64_t value = (uint64_t)sw_lex_integer(lexer, INT64_MIN, INT64_MAX, "a quad");
        for (int shift = 0; shift < 64; shift += 8)
            add_bytes(contents, &(char){(char)(value >> shift)}, 1);
    } else if (sw_lex_accept(lexer, "zeros")) {
        contents->offset += (uint64_t)sw_lex_integer(lexer, 0, SW_MAX_OBJECT_BYTES, "a count");
    } else {
        sw_lex_expected(lexer, "bytes, zeros, quad, pointer, relative or '}'");
    }
}

static void parse_contents(SwParser *parser, SwData *data) {
    SwLexer *lexer = &parser->lexer;
    Contents contents = {.data = data, .bytes = sw_text_new(parser->builder.arena)};
    sw_lex_end_line(lexer);
    while (!lexer->failed && !sw_lex_accept(lexer, "}")) {
        uint32_t line = lexer->token.line;
        parse_datum(parser, &contents);
        if (contents.offset > data->size)
            sw_lex_fail(lexer, line, "the contents pass the global's size of %u", data->size);
        sw_lex_end_line(lexer);
    }
    data->bytes = (const uint8_t *)contents.bytes.chars;
    data->byte_count = (uint32_t)contents.bytes.length;
    data->relocs = contents.relocs.at;
    data->reloc_count = contents.relocs.count;
}

/* Takes a word that only version 2 has. */
static bool accept_linkage(SwParser *parser, const char *word) {
    bool found = sw_lex_accept(&parser->lexer, word);
    if (found)
        sw_parse_needs_version_2(parser, sw_format(parser->lexer.arena, "'%s'", word));
    return found;
}

static void parse_role(SwParser *parser, SwData *data) {
    for (uint8_t role = SW_DATA_COMMON; role <= SW_DATA_DESTRUCTORS && !data->role; role++)
        data->role = accept_linkage(parser, sw_data_roles[role]) ? role : 0;
    if (data->role > SW_DATA_COMMON)
        data->priority = (uint16_t)sw_lex_integer(&parser->lexer, 0, UINT16_MAX, "a priority");
}

static SwData *parse_data(SwParser *parser, bool readonly) {
    SwLexer *lexer = &parser->lexer;
    uint32_t line = lexer->token.line;
    SwData *data = SW_NEW(parser->builder.arena, SwData, 1);
    data->readonly = readonly;
    sw_lex_expect(lexer, "size");
    data->size = (uint32_t)sw_lex_integer(lexer, 0, SW_MAX_OBJECT_BYTES, "a size");
    data->align = 8;
    if (sw_lex_accept(lexer, "align"))
        data->align = (uint32_t)sw_lex_integer(lexer, 1, SW_MAX_OBJECT_BYTES, "an alignment");
    parse_role(parser, data);
    if (sw_lex_accept(lexer, "{"))
        parse_contents(parser, data);
    SwError error;
    if (!lexer->failed && !sw_validate_data(parser->builder.program, data, &error))
        sw_lex_fail(lexer, line, "%s", error.message);
    return data;
}

/* Each symbol's place among the declarations; SW_NONE if it is only referenced. */
typedef struct {
    SwIds of_symbol;
    SwIds lines; /* by place */
    uint32_t count;
    const SwFunction *first_function;
} Places;

static uint32_t *place_of(SwArena *arena, Places *places, uint32_t symbol) {
    while (places->of_symbol.count <= symbol)
        SW_PUSH(arena, places->of_symbol, SW_NONE);
    return &places->of_symbol.at[symbol];
}

static SwFunction *parse_matching_function(SwParser *parser, Places *places, const char *name) {
    uint32_t line = parser->lexer.token.line;
    SwFunction *fn = sw_parse_function(parser, name);
    if (!places->first_function)
        places->first_function = fn;
    if (fn && fn->allocated != places->first_function->allocated)
        sw_lex_fail(&parser->lexer, line, "either every function is allocated, or none is");
    return fn;
}

static void parse_declaration(SwParser *parser, Places *places) {
    SwLexer *lexer = &parser->lexer;
    uint32_t line = lexer->token.line;
    SwSymbol symbol = {.local = sw_lex_accept(lexer, "local")};
    symbol.weak = !symbol.local && accept_linkage(parser, "weak");
    symbol.hidden = !symbol.local && accept_linkage(parser, "hidden");
    bool readonly = sw_lex_accept(lexer, "readonly");
    bool is_data = sw_lex_accept(lexer, "data");
    bool is_function = !is_data && !readonly && sw_lex_accept(lexer, "function");
    bool is_alias = !is_data && !is_function && !readonly && accept_linkage(parser, "alias");
    if (!is_data && !is_function && !is_alias &&
        (symbol.local || readonly || !sw_lex_accept(lexer, "extern")))
        sw_lex_expected(lexer, "function, data or extern");
    uint32_t id = sw_parse_symbol(parser);
    symbol.name = parser->builder.program->symbols[id].name;
    uint32_t *place = place_of(lexer->arena, places, id);
    if (*place != SW_NONE)
        sw_lex_fail(lexer, line, "@%s is declared twice", symbol.name);
    *place = places->count++;
    if (is_data)
        symbol.data = parse_data(parser, readonly);
    if (is_function)
        symbol.function = parse_matching_function(parser, places, symbol.name);
    if (is_alias) {
        sw_lex_expect(lexer, "=");
        symbol.alias = sw_parse_symbol(parser) + 1;
    }
    parser->builder.program->symbols[id] = symbol;
    SW_PUSH(lexer->arena, places->lines, line);
    sw_lex_end_line(lexer);
}

/* Symbols were numbered by first use. Numbering them by declaration makes text round-trip. */
static void sort_symbols(SwParser *parser, Places *places) {
    SwProgram *program = parser->builder.program;
    for (uint32_t id = 0; id < program->symbol_count; id++) {
        uint32_t *place = place_of(parser->lexer.arena, places, id);
        if (*place == SW_NONE)
            *place = places->count++;
    }
    SwSymbol *sorted = SW_NEW(parser->builder.arena, SwSymbol, program->symbol_count);
    for (uint32_t id = 0; id < program->symbol_count; id++) {
        sw_renumber_references(&program->symbols[id], places->of_symbol.at);
        sorted[places->of_symbol.at[id]] = program->symbols[id];
    }
    program->symbols = sorted;
}

static void validate_symbols(SwParser *parser, SwIds lines) {
    const SwProgram *program = parser->builder.program;
    SwError error;
    for (uint32_t i = 0; i < lines.count && !parser->lexer.failed; i++)
        if (!sw_validate_symbol(program, &program->symbols[i], &error))
            sw_lex_fail(&parser->lexer, lines.at[i], "%s", error.message);
}

SwProgram *sw_parse(SwArena *arena, const char *text, size_t length, const SwTarget *target,
                    SwError *error) {
    if (length > SW_MAX_FILE_BYTES) {
        sw_refuse(error, 0, "the text is larger than the limit of %u MiB", SW_MAX_FILE_BYTES >> 20);
        return NULL;
    }
    SW_SCRATCH(scratch, arena);
    SwParser parser = {.lexer = sw_lexer_new(scratch, text, length, error),
                       .builder = sw_build_program(arena, target ? target : &sw_sw1600)};
    for (uint32_t op = 0; op < SW_OP_COUNT; op++)
        *sw_map_at(scratch, &parser.opcodes, sw_ops[op].name, strlen(sw_ops[op].name)) = op;
    parse_header(&parser, target);
    Places places = {0};
    while (parser.lexer.token.kind != SW_TOKEN_END)
        parse_declaration(&parser, &places);
    if (!parser.lexer.failed)
        sort_symbols(&parser, &places);
    validate_symbols(&parser, places.lines);
    return parser.lexer.failed ? NULL : parser.builder.program;
}
