// What the parts of the translator share. After a fault every token reads as the end, so all loops stop.
#pragma once

#include "script/lexer.h"
#include "script/syntax.h"

typedef struct FrayLoop {
    struct FrayLoop *outer;
    uint32_t label; ///< Zero until a `continue` needs one.
} FrayLoop;

typedef struct FrayParser {
    const char *path;
    FrayToken token;
    FrayBuffer *out;
    uint32_t out_line;
    uint32_t muted; ///< Inside a type, of which nothing is written.
    uint32_t depth, labels;
    FrayLoop *loop;
    /// The locals that a `continue` may have jumped over, while their `until` condition is read.
    const FrayToken *skipped;
    size_t skipped_count;
    bool discreet, failed;
    FrayProblem *problem;
} FrayParser;

FRAY_PRINTF(3, 4) void fray_parse_fault(FrayParser *parser, uint32_t line, const char *format, ...);
void fray_parse_expected(FrayParser *parser, const char *what);
/// Moves past the token without writing it.
void fray_parse_skip(FrayParser *parser);
/// Writes the token on its line, and moves past it.
void fray_parse_copy(FrayParser *parser);
void fray_parse_write(FrayParser *parser, const char *text);
/// Writes line ends until the output has reached `line`.
void fray_parse_reach(FrayParser *parser, uint32_t line);
bool fray_parse_accept(FrayParser *parser, const char *text);
void fray_parse_expect(FrayParser *parser, const char *text);
/// Expects what closes `opener`, and names that if it is missing.
void fray_parse_close(FrayParser *parser, const char *text, FrayToken opener);
void fray_parse_name(FrayParser *parser);
/// Counts a level of nesting. Follow it with `parser->depth--`.
void fray_parse_descend(FrayParser *parser);

static inline bool fray_parse_at(const FrayParser *parser, const char *text)
{
    return fray_token_is(parser->token, text);
}

/// Where a suffixed expression was written, so that a compound assignment can take it apart.
typedef struct FrayTarget {
    enum { FRAY_TARGET_NAME, FRAY_TARGET_FIELD, FRAY_TARGET_INDEX, FRAY_TARGET_CALL, FRAY_TARGET_VALUE } form;
    FrayToken first, field;
    size_t start, last_suffix;
    uint32_t suffixes;
} FrayTarget;

void fray_parse_block(FrayParser *parser);
void fray_parse_function_body(FrayParser *parser, FrayToken opener);
void fray_parse_expression(FrayParser *parser);
void fray_parse_expressions(FrayParser *parser);
FrayTarget fray_parse_suffixed(FrayParser *parser);

// Each of these reads something of Luau's types, if it is there, and writes nothing.
void fray_parse_annotation(FrayParser *parser, const char *introducer);
void fray_parse_generics(FrayParser *parser);
void fray_parse_attributes(FrayParser *parser);
bool fray_parse_type_declaration(FrayParser *parser);
