/* What the two halves of the `.sir` reader share. */
#ifndef SW_TEXT_PARSER_H
#define SW_TEXT_PARSER_H

#include "core/ir/build.h"
#include "core/text/lexer.h"

typedef struct {
    SwLexer lexer; /* its arena lasts only as long as the reading */
    SwProgramBuilder builder;
    SwMap opcodes;
} SwParser;

/* Reads a symbol's name, and returns its id. */
uint32_t sw_parse_symbol(SwParser *parser);

/* Reads and validates a function, from just after its name. NULL on failure. */
SwFunction *sw_parse_function(SwParser *parser, const char *name);

#endif
