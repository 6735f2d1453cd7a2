#include "oracles/driver/cc/job.h"

#include "core/host/file.h"
#include "core/import/import.h"
#include "core/llvm/run.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <glib.h>
#include <string.h>

enum { MOST_RESPONSE_FILES = 1000 };

/* Who hears an option. */
enum { NOBODY = 0, COMPILER = 1, ASSEMBLER = 2, LINKER = 4, OWN = 8, REFUSED = 16 };
enum { PREPROCESSORS = COMPILER | ASSEMBLER, ALL = PREPROCESSORS | LINKER };

typedef enum {
    EXACT,
    PREFIX,
    VALUE, /* joined to it, or the next argument */
    LONG   /* after '=', or the next argument */
} Form;

typedef struct {
    const char *name;
    Form form;
    unsigned hearers;
} Rule;

/* The first that matches holds. Any other option is clang's to know. */
/* clang-format off */
static const Rule RULES[] = {
    {"--allocator", LONG, OWN}, {"--regs", LONG, OWN}, {"--target", LONG, OWN}, {"--llvm", LONG, OWN},
    {"--cost", LONG, OWN}, {"--spill-heuristic", LONG, OWN}, {"--hang", LONG, OWN},
    {"--timeout", LONG, OWN}, {"--no-optimism", EXACT, OWN}, {"--help", EXACT, OWN},

    {"-o", VALUE, NOBODY}, {"-x", VALUE, NOBODY}, {"-c", EXACT, NOBODY}, {"-S", EXACT, NOBODY},
    {"--version", EXACT, NOBODY}, {"-v", EXACT, LINKER}, {"-pipe", EXACT, NOBODY},
    {"-dumpmachine", EXACT, LINKER}, {"-dumpversion", EXACT, LINKER}, {"-dumpfullversion", EXACT, LINKER},
    {"-print-", PREFIX, LINKER}, {"--print-", PREFIX, LINKER},

    {"-E", EXACT, PREPROCESSORS}, {"-D", VALUE, PREPROCESSORS}, {"-U", VALUE, PREPROCESSORS},
    {"-I", VALUE, PREPROCESSORS}, {"-include", VALUE, PREPROCESSORS}, {"-imacros", VALUE, PREPROCESSORS},
    {"-isystem", VALUE, PREPROCESSORS}, {"-iquote", VALUE, PREPROCESSORS}, {"-idirafter", VALUE, PREPROCESSORS},
    {"-MF", VALUE, PREPROCESSORS}, {"-MT", VALUE, PREPROCESSORS}, {"-MQ", VALUE, PREPROCESSORS},
    {"-M", PREFIX, PREPROCESSORS}, {"-P", EXACT, PREPROCESSORS}, {"-Wp,", PREFIX, PREPROCESSORS},
    {"-nostdinc", EXACT, PREPROCESSORS}, {"-undef", EXACT, PREPROCESSORS},
    {"-Xpreprocessor", LONG, PREPROCESSORS}, {"-Xclang", LONG, COMPILER}, {"-mllvm", LONG, COMPILER},
    {"--param", LONG, NOBODY}, {"-Wa,", PREFIX, ASSEMBLER}, {"-Xassembler", LONG, ASSEMBLER},
    {"-pthread", EXACT, COMPILER | LINKER},

    {"-l", VALUE, LINKER}, {"-L", VALUE, LINKER}, {"-Wl,", PREFIX, LINKER}, {"-Xlinker", LONG, LINKER},
    {"-u", VALUE, LINKER}, {"-T", VALUE, LINKER}, {"-z", VALUE, LINKER}, {"-e", LONG, LINKER},
    {"-B", VALUE, ASSEMBLER | LINKER}, {"-shared", PREFIX, LINKER}, {"-static", PREFIX, LINKER},
    {"-rdynamic", EXACT, LINKER}, {"-r", EXACT, LINKER}, {"-s", EXACT, LINKER}, {"-pie", EXACT, LINKER},
    {"-no-pie", EXACT, LINKER}, {"-nostdlib", EXACT, LINKER}, {"-nostartfiles", EXACT, LINKER},
    {"-nodefaultlibs", EXACT, LINKER}, {"-fuse-ld=", PREFIX, LINKER},

    /* The code is the same whatever these say. */
    {"-g", PREFIX, NOBODY}, {"-flto", PREFIX, NOBODY}, {"-ffat-lto-objects", EXACT, NOBODY},
    {"-m64", EXACT, NOBODY}, {"-mieee", PREFIX, ASSEMBLER}, {"-mcpu=", PREFIX, ASSEMBLER},
    {"-mtune=", PREFIX, NOBODY},

    /* These would be silently ignored, or need a library that Alpha lacks. */
    {"-m", PREFIX, REFUSED}, {"-fsanitize=", PREFIX, REFUSED}, {"-fprofile-", PREFIX, REFUSED},
    {"-ftest-coverage", EXACT, REFUSED}, {"--coverage", EXACT, REFUSED}, {"-pg", EXACT, REFUSED},
    {"-fopenmp", PREFIX, REFUSED}, {"-emit-llvm", EXACT, REFUSED}, {"--sysroot", PREFIX, REFUSED},
    {"-target", EXACT, REFUSED}, {"-###", EXACT, REFUSED},
    {"", PREFIX, COMPILER}};

/* On LLVM's machines these come first, and clang also assembles and links. */
static const Rule LLVM_RULES[] = {
    {"-mllvm", LONG, COMPILER}, {"-gsplit-dwarf", PREFIX, REFUSED}, {"-g", PREFIX, PREPROCESSORS},
    {"-flto", PREFIX, NOBODY}, {"-ffat-lto-objects", EXACT, NOBODY},
    {"-m32", EXACT, REFUSED}, {"-mx32", EXACT, REFUSED}, {"-m16", EXACT, REFUSED},
    {"-m", PREFIX, ALL}, {"-f", PREFIX, ALL}, {"--coverage", EXACT, ALL}, {"-pg", EXACT, ALL},
    {"--sysroot", LONG, ALL}, {"-stdlib=", PREFIX, ALL}, {"--driver-mode=", PREFIX, LINKER}};
/* clang-format on */

static bool matches(const Rule *rule, const char *word) {
    if (!g_str_has_prefix(word, rule->name))
        return false;
    char next = word[strlen(rule->name)];
    return !next || rule->form == PREFIX || rule->form == VALUE ||
           (rule->form == LONG && next == '=');
}

static const Rule *rule_for(const SwCcJob *job, const char *word) {
    for (size_t i = 0; job->triple && i < SW_COUNT(LLVM_RULES); i++)
        if (matches(&LLVM_RULES[i], word))
            return &LLVM_RULES[i];
    const Rule *rule = RULES;
    while (!matches(rule, word))
        rule++;
    return rule;
}

typedef struct {
    SwArena *arena;
    SwCcJob *job;
    SwStrings words;
    const char *language;
    uint32_t response_files;
    SwError *error;
} Parser;

/* As with GCC, @FILE stands for the words in the file, if there is such a file. */
static bool add_word(Parser *parser, const char *word) {
    size_t length = 0;
    SwError absent;
    const char *text =
        word[0] == '@' ? sw_file_read(parser->arena, word + 1, &length, &absent) : NULL;
    if (!text) {
        SW_PUSH(parser->arena, parser->words, word);
        return true;
    }
    if (++parser->response_files > MOST_RESPONSE_FILES)
        return sw_refuse(parser->error, 0, "%s: more than the limit of %d files of arguments", word,
                         MOST_RESPONSE_FILES);
    g_auto(GStrv) parts = NULL;
    g_autofree char *line = g_strdelimit(g_strdup(text), "\r", ' ');
    if (*g_strstrip(line) && !g_shell_parse_argv(line, NULL, &parts, NULL))
        return sw_refuse(parser->error, 0, "%s has a quote that is not closed", word + 1);
    for (char **part = parts; part && *part; part++)
        if (!add_word(parser, sw_format(parser->arena, "%s", *part)))
            return false;
    return true;
}

#define IS_AMONG(word, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, word)

static const char *language_of(const char *path) {
    const char *extension = strrchr(path, '.');
    if (!strcmp(path, "-") || (extension && !strcmp(extension, ".i")))
        return "c";
    if (extension && IS_AMONG(extension, ".s", ".S", ".sx"))
        return "assembler";
    if (extension && IS_AMONG(extension, ".ll", ".bc"))
        return "ir";
    return extension && IS_AMONG(extension, ".C", ".ii") ? "c++" : sw_language_of(path);
}

static bool add_input(Parser *parser, const char *path) {
    SwCcJob *job = parser->job;
    const char *language = parser->language ? parser->language : language_of(path);
    SwCcInput input = {path, SW_CC_LINKED, parser->language, job->linker.count};
    bool is_plus_plus = language && IS_AMONG(language, "c++", "c++-cpp-output");
    job->has_plus_plus |= is_plus_plus;
    if (job->triple && (is_plus_plus || !g_strcmp0(language, "ir")))
        input = (SwCcInput){path, SW_CC_C, language, input.place};
    else if (language && IS_AMONG(language, "c", "c-header", "cpp-output"))
        input.kind = SW_CC_C;
    else if (language && IS_AMONG(language, "assembler", "assembler-with-cpp"))
        input.kind = SW_CC_ASSEMBLER;
    else if (language)
        return sw_refuse(parser->error, 0, "%s: the language %s is not supported", path, language);
    SW_PUSH(parser->arena, job->inputs, input);
    SW_PUSH(parser->arena, job->linker, path);
    return true;
}

static SwCcStage stage_of(const char *word) {
    if (IS_AMONG(word, "-dumpmachine", "-dumpversion", "-dumpfullversion") ||
        g_str_has_prefix(word + (word[1] == '-'), "-print-"))
        return SW_CC_QUESTION;
    if (!strcmp(word, "-fsyntax-only"))
        return SW_CC_SYNTAX;
    if (IS_AMONG(word, "-E", "-M", "-MM"))
        return SW_CC_PREPROCESS;
    if (!strcmp(word, "-S"))
        return SW_CC_ASSEMBLY;
    return strcmp(word, "-c") ? SW_CC_LINK : SW_CC_OBJECT;
}

/* What the job itself must know of an option. */
static void heed(Parser *parser, const Rule *rule, const char *word, const char *value) {
    SwCcJob *job = parser->job;
    const char *name = rule->name;
    job->stage = SW_MIN(job->stage, stage_of(word));
    if (!strcmp(name, "-o"))
        job->output = value;
    if (!strcmp(name, "-x"))
        parser->language = strcmp(value, "none") ? value : NULL;
    job->shared |= IS_AMONG(word, "-fPIC", "-fpic", "-shared");
    job->shows_version |= !strcmp(word, "--version");
    job->is_verbose |= !strcmp(word, "-v");
    job->lists_dependencies |= IS_AMONG(word, "-MD", "-MMD");
    job->names_list |= !strcmp(name, "-MF");
    job->names_target |= IS_AMONG(name, "-MT", "-MQ");
    /* Relaxed, glibc's own start-up code for Alpha crashes. */
    if (!job->triple && g_str_has_prefix(word, "-static") && !g_str_has_prefix(word, "-static-lib"))
        SW_PUSH(parser->arena, job->linker, "-Wl,--no-relax");
}

static void tell(Parser *parser, unsigned hearers, const char *word) {
    SwCcJob *job = parser->job;
    SwStrings *const lists[] = {&job->compiler, &job->assembler, &job->linker, &job->own};
    for (size_t i = 0; i < SW_COUNT(lists); i++)
        if (hearers >> i & 1)
            SW_PUSH(parser->arena, *lists[i], word);
}

/* Takes the option at `*at`, and moves that to its last word. */
static bool add_option(Parser *parser, uint32_t *at) {
    const char *word = parser->words.at[*at];
    const Rule *rule = rule_for(parser->job, word);
    const char *value = word + strlen(rule->name);
    if (rule->hearers == REFUSED)
        return sw_refuse(parser->error, 0, "the option %s is not supported", word);
    tell(parser, rule->hearers, word);
    if (rule->form >= VALUE && !*value) {
        if (++*at == parser->words.count)
            return sw_refuse(parser->error, 0, "%s needs an argument", word);
        value = parser->words.at[*at];
        tell(parser, rule->hearers, value);
    }
    heed(parser, rule, word, value);
    return true;
}

static bool has_one_output(const SwCcJob *job, SwError *error) {
    uint32_t sources = 0;
    for (uint32_t i = 0; i < job->inputs.count; i++)
        sources += job->inputs.at[i].kind != SW_CC_LINKED;
    return !job->output || sources < 2 || job->stage == SW_CC_LINK || job->stage <= SW_CC_SYNTAX ||
           sw_refuse(error, 0, "with -c, -S or -E, -o takes only one source file");
}

/* The last --target decides who hears the other options. */
static const char *find_triple(SwArena *arena, SwStrings words) {
    const char *target = NULL;
    for (uint32_t i = 0; i < words.count; i++) {
        if (g_str_has_prefix(words.at[i], "--target="))
            target = strchr(words.at[i], '=') + 1;
        else if (i && !strcmp(words.at[i - 1], "--target"))
            target = words.at[i];
    }
    return target && !g_str_has_prefix(target, "alpha") ? sw_llvm_triple(arena, target) : NULL;
}

bool sw_cc_parse(SwArena *arena, int count, char *const *arguments, SwCcJob *job, SwError *error) {
    *job = (SwCcJob){.stage = SW_CC_LINK};
    Parser parser = {arena, job, .error = error};
    for (int i = 0; i < count; i++)
        if (!add_word(&parser, arguments[i]))
            return false;
    job->triple = find_triple(arena, parser.words);
    for (uint32_t at = 0; at < parser.words.count; at++) {
        const char *word = parser.words.at[at];
        if (!(word[0] == '-' && word[1] ? add_option(&parser, &at) : add_input(&parser, word)))
            return false;
    }
    return has_one_output(job, error);
}

static const char *with_extension(SwArena *arena, const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    int length = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
    return sw_format(arena, "%.*s%s", length, path, extension);
}

const char *sw_cc_output(SwArena *arena, const SwCcJob *job, const SwCcInput *input) {
    if (job->output)
        return job->output;
    if (job->stage <= SW_CC_PREPROCESS)
        return "-";
    g_autofree char *name = g_path_get_basename(input->path);
    return with_extension(arena, name, job->stage == SW_CC_ASSEMBLY ? ".s" : ".o");
}

/* Clang writes to a pipe, so it cannot work out these names as cc does. */
static void name_dependencies(SwArena *arena, const SwCcJob *job, const SwCcInput *input,
                              SwStrings *flags) {
    SwCcJob compiling = {.stage = SW_CC_OBJECT, .output = job->output};
    const char *target = sw_cc_output(arena, &compiling, input);
    if (!job->names_list) {
        SW_PUSH(arena, *flags, "-MF");
        SW_PUSH(arena, *flags, with_extension(arena, target, ".d"));
    }
    if (!job->names_target) {
        SW_PUSH(arena, *flags, "-MQ");
        SW_PUSH(arena, *flags, target);
    }
}

SwStrings sw_cc_flags(SwArena *arena, const SwCcJob *job, const SwCcInput *input) {
    /* The makefile was written for GCC. */
    static const char *const FIRST[] = {"-O0", "-Qunused-arguments", "-Wno-unknown-warning-option",
                                        "-Wno-ignored-optimization-argument"};
    /* The program is for Alpha, whichever front end reads it. */
    static const char *const ALPHA[] = {"-U__riscv", "-U__riscv_xlen", "-D__alpha__", "-D__alpha"};
    SwStrings flags = {0};
    for (size_t i = 0; i < SW_COUNT(FIRST); i++)
        SW_PUSH(arena, flags, FIRST[i]);
    for (size_t i = 0; !job->triple && i < SW_COUNT(ALPHA); i++)
        SW_PUSH(arena, flags, ALPHA[i]);
    if (job->triple)
        SW_PUSH(arena, flags, "-g0");
    if (job->triple && sw_is_riscv64(job->triple))
        SW_PUSH(arena, flags, "-march=rv64gc");
    for (uint32_t i = 0; i < job->compiler.count; i++)
        SW_PUSH(arena, flags, job->compiler.at[i]);
    if (job->lists_dependencies)
        name_dependencies(arena, job, input, &flags);
    return flags;
}
