// Luau's type annotations: read in full, so that their end is known, and ignored.
#include "script/parser.h"

static void parse_type(FrayParser *parser);

static bool at_name(const FrayParser *parser)
{
    return parser->token.kind == FRAY_TOKEN_NAME;
}

// `>>`, `>=` and `<<` are single tokens to the lexer, and two here.
static bool accept_angle(FrayParser *parser, char angle)
{
    if (parser->token.kind != FRAY_TOKEN_SYMBOL || *parser->token.start != angle) return false;
    parser->token.end = parser->token.start + 1;
    fray_parse_skip(parser);
    return true;
}

// Parameters and arguments alike: `<T, U... = ...any>`, `<string, {number}>`.
static void parse_angle_list(FrayParser *parser)
{
    if (!accept_angle(parser, '<') || accept_angle(parser, '>')) return;
    do {
        parse_type(parser);
        if (fray_parse_accept(parser, "=")) parse_type(parser);
    } while (fray_parse_accept(parser, ","));
    if (!accept_angle(parser, '>')) fray_parse_expected(parser, "'>'");
}

static void skip_label(FrayParser *parser)
{
    if (!at_name(parser) || !fray_token_is(fray_token_after(parser->token), ":")) return;
    fray_parse_skip(parser);
    fray_parse_skip(parser);
}

static void parse_table_type(FrayParser *parser)
{
    FrayToken opener = parser->token;
    fray_parse_skip(parser);
    while (!fray_parse_at(parser, "}")) {
        FrayToken next = fray_token_after(parser->token);
        if (fray_token_in(parser->token, "read write") &&
            (next.kind == FRAY_TOKEN_NAME || fray_token_is(next, "[")))
            fray_parse_skip(parser);
        if (fray_parse_accept(parser, "[")) {
            parse_type(parser);
            fray_parse_expect(parser, "]");
            fray_parse_expect(parser, ":");
        } else {
            skip_label(parser);
        }
        parse_type(parser);
        if (!fray_parse_accept(parser, ",") && !fray_parse_accept(parser, ";")) break;
    }
    fray_parse_close(parser, "}", opener);
}

// A function's type, a list of types, or one in brackets.
static void parse_bracketed_types(FrayParser *parser)
{
    parse_angle_list(parser);
    fray_parse_expect(parser, "(");
    while (!fray_parse_at(parser, ")")) {
        skip_label(parser);
        parse_type(parser);
        if (!fray_parse_accept(parser, ",")) break;
    }
    fray_parse_expect(parser, ")");
    if (fray_parse_accept(parser, "->")) parse_type(parser);
}

static void parse_simple_type(FrayParser *parser)
{
    if (parser->token.kind == FRAY_TOKEN_STRING || fray_token_in(parser->token, "nil true false")) {
        fray_parse_skip(parser);
    } else if (fray_parse_accept(parser, "...")) {
        parse_type(parser);
    } else if (fray_parse_at(parser, "{")) {
        parse_table_type(parser);
    } else if (fray_token_in(parser->token, "( <")) {
        parse_bracketed_types(parser);
    } else if (fray_parse_accept(parser, "typeof")) {
        fray_parse_expect(parser, "(");
        fray_parse_expression(parser);
        fray_parse_expect(parser, ")");
    } else if (at_name(parser)) {
        fray_parse_skip(parser);
        if (fray_parse_accept(parser, ".")) fray_parse_name(parser);
        if (!fray_parse_accept(parser, "...") && fray_token_in(parser->token, "< <<")) parse_angle_list(parser);
    } else {
        fray_parse_expected(parser, "a type");
    }
}

static void parse_type(FrayParser *parser)
{
    fray_parse_descend(parser);
    if (fray_token_in(parser->token, "| &")) fray_parse_skip(parser);
    do {
        parse_simple_type(parser);
        while (fray_parse_at(parser, "?")) fray_parse_skip(parser);
    } while (fray_parse_accept(parser, "|") || fray_parse_accept(parser, "&"));
    parser->depth--;
}

void fray_parse_annotation(FrayParser *parser, const char *introducer)
{
    parser->muted++;
    if (fray_parse_accept(parser, introducer)) parse_type(parser);
    parser->muted--;
}

void fray_parse_generics(FrayParser *parser)
{
    parser->muted++;
    parse_angle_list(parser);
    parser->muted--;
}

void fray_parse_attributes(FrayParser *parser)
{
    parser->muted++;
    while (fray_parse_accept(parser, "@")) {
        if (!fray_parse_accept(parser, "[")) {
            fray_parse_name(parser);
            continue;
        }
        fray_parse_expressions(parser); // Each is a name, with arguments or without.
        fray_parse_expect(parser, "]");
    }
    parser->muted--;
}

bool fray_parse_type_declaration(FrayParser *parser)
{
    if (!fray_token_in(parser->token, "type export")) return false;
    FrayToken next = fray_token_after(parser->token);
    bool exported = fray_parse_at(parser, "export");
    if (exported ? !fray_token_is(next, "type") : next.kind != FRAY_TOKEN_NAME && !fray_token_is(next, "function"))
        return false;
    parser->muted++;
    if (exported) fray_parse_skip(parser);
    fray_parse_skip(parser);
    FrayToken opener = parser->token;
    bool is_function = fray_parse_accept(parser, "function");
    fray_parse_name(parser);
    if (is_function) {
        fray_parse_function_body(parser, opener);
    } else {
        parse_angle_list(parser);
        fray_parse_expect(parser, "=");
        parse_type(parser);
    }
    parser->muted--;
    return true;
}
