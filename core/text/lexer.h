/* The tokens of `.sir` text. After the first error every token is SW_TOKEN_END, so that a reader's
 * loops stop by themselves and it need test for failure only once. */
#ifndef SW_TEXT_LEXER_H
#define SW_TEXT_LEXER_H

#include "core/support/error.h"

typedef enum {
    SW_TOKEN_END,
    SW_TOKEN_NEWLINE,
    SW_TOKEN_WORD,
    SW_TOKEN_NUMBER, /* anything that starts with a digit */
    SW_TOKEN_STRING,
    SW_TOKEN_VAR,
    SW_TOKEN_SYMBOL,
    SW_TOKEN_REG,
    SW_TOKEN_OBJECT,
    SW_TOKEN_MARK /* one character of punctuation */
} SwTokenKind;

typedef struct {
    SwTokenKind kind;
    const char *chars; /* without its sigil; with any quotes undone */
    size_t length;
    uint32_t line;
} SwToken;

typedef struct {
    SwArena *arena;
    const char *at, *end;
    uint32_t line;
    SwToken token, next;
    SwError *error;
    bool failed;
} SwLexer;

SwLexer sw_lexer_new(SwArena *arena, const char *text, size_t length, SwError *error);

/* Records an error, unless there is one already. */
SW_PRINTF(3) void sw_lex_fail(SwLexer *lexer, uint32_t line, const char *format, ...);

/* Fails with "expected WHAT", and says what stands there. */
void sw_lex_expected(SwLexer *lexer, const char *what);

/* Whether the token is this mark, or this keyword in either letter case. */
bool sw_token_is(SwToken token, const char *text);

/* Each `accept` moves on only if the token matches. The others fail if it does not. */
bool sw_lex_accept(SwLexer *lexer, const char *text);
void sw_lex_expect(SwLexer *lexer, const char *text);
SwToken sw_lex_take(SwLexer *lexer, SwTokenKind kind, const char *what);

bool sw_lex_at_line_end(const SwLexer *lexer);

/* Requires the end of a line, and passes any blank ones. */
void sw_lex_end_line(SwLexer *lexer);

/* An optional sign and a number within the bounds. The full range also takes unsigned numbers. */
int64_t sw_lex_integer(SwLexer *lexer, int64_t least, int64_t most, const char *what);

/* The same, but 0 unless a sign comes next. */
int64_t sw_lex_offset(SwLexer *lexer);

/* The bits of a double, written in decimal or as those bits in hexadecimal. */
int64_t sw_lex_double(SwLexer *lexer);

bool sw_is_name_char(char c);

#endif
