// Expressions. Operators are copied in the order written, so their precedence is left to Lua.
#include <ctype.h>

#include "script/parser.h"

static void parse_number(FrayParser *parser)
{
    FrayToken token = parser->token;
    FrayBuffer digits = {0};
    for (const char *at = token.start; at < token.end; at++)
        if (*at != '_') fray_put_byte(&digits, (uint8_t)*at);
    const char *text = fray_buffer_text(&digits);
    if (text[0] == '0' && tolower((uint8_t)text[1]) == 'b' && text[2] &&
        strspn(text + 2, "01") == digits.size - 2) {
        unsigned long long value = strtoull(text + 2, NULL, 2);
        digits.size = 0;
        fray_put_format(&digits, "0x%llx", value);
    }
    fray_parse_reach(parser, token.line);
    fray_parse_write(parser, " ");
    fray_parse_write(parser, fray_buffer_text(&digits));
    free(digits.data);
    fray_parse_skip(parser);
}

static void parse_table(FrayParser *parser)
{
    FrayToken opener = parser->token;
    fray_parse_copy(parser);
    while (!fray_parse_at(parser, "}")) {
        if (fray_parse_accept(parser, "[")) {
            fray_parse_expression(parser);
            fray_parse_expect(parser, "]");
            fray_parse_expect(parser, "=");
        } else if (parser->token.kind == FRAY_TOKEN_NAME && fray_token_is(fray_token_after(parser->token), "=")) {
            fray_parse_copy(parser);
            fray_parse_copy(parser);
        }
        fray_parse_expression(parser);
        if (!fray_parse_accept(parser, ",") && !fray_parse_accept(parser, ";")) break;
    }
    fray_parse_close(parser, "}", opener);
}

// Copies an escape into a quoted string, and returns what follows it.
static const char *copy_escape(const char *at, FrayBuffer *text, uint32_t *line)
{
    if (at[1] && strchr("`{}", at[1])) {
        fray_put_byte(text, (uint8_t)at[1]);
        return at + 2;
    }
    size_t length = at[1] ? 2 : 1;
    if (at[1] == 'u' && at[2] == '{') length = 3 + strspn(at + 3, "0123456789abcdefABCDEF");
    if (at[1] == 'z') length += strspn(at + 2, " \t\n");
    for (size_t i = 0; i < length; i++) *line += at[i] == '\n';
    fray_put(text, at, length);
    return at + length;
}

// Writes the text that follows the current token as a quoted string. Returns whether an expression comes next.
static bool parse_interpolated_text(FrayParser *parser)
{
    FrayBuffer text = {0};
    const char *at = parser->token.end;
    uint32_t line = parser->token.line;
    fray_parse_reach(parser, line);
    fray_put_byte(&text, '"');
    while (*at && !strchr("`{\n", *at)) {
        if (*at == '"') fray_put_byte(&text, '\\');
        if (*at == '\\')
            at = copy_escape(at, &text, &line);
        else
            fray_put_byte(&text, (uint8_t)*at++);
    }
    fray_put_byte(&text, '"');
    fray_parse_write(parser, fray_buffer_text(&text));
    if (!parser->muted) parser->out_line = line;
    if (*at != '`' && *at != '{') fray_parse_fault(parser, line, "this string is never closed");
    if (fray_starts_with(at, "{{"))
        fray_parse_fault(parser, line, "to put a brace in a backtick string, write \\{");
    if (!fray_utf8_valid((const char *)text.data, text.size))
        fray_parse_fault(parser, line, "this string is not UTF-8: save the file with that encoding");
    free(text.data);
    if (parser->failed) return false;
    parser->token.end = at + 1;
    parser->token.end_line = line;
    fray_parse_skip(parser);
    return *at == '{';
}

static void parse_interpolation(FrayParser *parser)
{
    fray_parse_reach(parser, parser->token.line);
    fray_parse_write(parser, " __text(");
    while (parse_interpolated_text(parser)) {
        fray_parse_write(parser, ",");
        fray_parse_expression(parser);
        fray_parse_write(parser, ",");
        if (!fray_parse_at(parser, "}")) fray_parse_expected(parser, "'}'");
    }
    fray_parse_write(parser, ")");
}

static void skip_keyword(FrayParser *parser, const char *keyword)
{
    parser->muted++;
    fray_parse_expect(parser, keyword);
    parser->muted--;
}

// Each value goes in a table, so that a false or nil one does not fall through to the next branch.
static void parse_if_expression(FrayParser *parser)
{
    fray_parse_reach(parser, parser->token.line);
    fray_parse_write(parser, " (");
    do {
        fray_parse_skip(parser);
        fray_parse_write(parser, "(");
        fray_parse_expression(parser);
        skip_keyword(parser, "then");
        fray_parse_write(parser, ")and{(");
        fray_parse_expression(parser);
        fray_parse_write(parser, ")}or");
    } while (fray_parse_at(parser, "elseif"));
    skip_keyword(parser, "else");
    fray_parse_write(parser, "{(");
    fray_parse_expression(parser);
    fray_parse_write(parser, ")})[1]");
}

static bool parse_arguments(FrayParser *parser)
{
    FrayToken opener = parser->token;
    if (opener.kind == FRAY_TOKEN_STRING) {
        fray_parse_copy(parser);
    } else if (fray_parse_at(parser, "{")) {
        parse_table(parser);
    } else if (fray_parse_accept(parser, "(")) {
        if (!fray_parse_at(parser, ")")) fray_parse_expressions(parser);
        fray_parse_close(parser, ")", opener);
    } else {
        return false;
    }
    return true;
}

// A test's `expect` goes by how many arguments it has, so each one that is written gives it one value. Otherwise
// the second result of `text:find(...)` would be taken for what the first should equal.
static bool parse_expectation(FrayParser *parser, const FrayTarget *target)
{
    FrayToken opener = parser->token;
    if (target->suffixes || !fray_token_is(target->first, "expect") || !fray_starts_with(parser->path, "tests/") ||
        fray_token_is(fray_token_after(opener), ")") || !fray_parse_accept(parser, "("))
        return false;
    do {
        bool spreads = fray_token_in(parser->token, "... unpack") ||
                       (fray_parse_at(parser, "table") &&
                        fray_token_is(fray_token_after(fray_token_after(parser->token)), "unpack"));
        fray_parse_write(parser, spreads ? "" : "(");
        fray_parse_expression(parser);
        fray_parse_write(parser, spreads ? "" : ")");
    } while (fray_parse_accept(parser, ","));
    fray_parse_close(parser, ")", opener);
    return true;
}

static void refuse_skipped_local(FrayParser *parser)
{
    FrayToken name = parser->token;
    for (size_t i = 0; i < parser->skipped_count; i++)
        if (fray_token_length(parser->skipped[i]) == fray_token_length(name) &&
            memcmp(parser->skipped[i].start, name.start, fray_token_length(name)) == 0)
            fray_parse_fault(parser, name.line,
                             "this condition reads the local '%.*s', which a continue jumps over",
                             (int)fray_token_length(name), name.start);
}

FrayTarget fray_parse_suffixed(FrayParser *parser)
{
    fray_parse_reach(parser, parser->token.line);
    FrayTarget target = {.form = FRAY_TARGET_NAME, .first = parser->token, .start = parser->out->size};
    if (fray_parse_accept(parser, "(")) {
        target.form = FRAY_TARGET_VALUE;
        fray_parse_expression(parser);
        fray_parse_close(parser, ")", target.first);
    } else if (parser->token.kind == FRAY_TOKEN_NAME) {
        refuse_skipped_local(parser);
        fray_parse_copy(parser);
    } else {
        fray_parse_expected(parser, "an expression");
    }
    for (;; target.suffixes++) {
        size_t suffix = parser->out->size;
        FrayToken opener = parser->token;
        if (fray_parse_accept(parser, ".")) {
            target.form = FRAY_TARGET_FIELD;
            target.field = parser->token;
            fray_parse_name(parser);
        } else if (fray_parse_accept(parser, "[")) {
            target.form = FRAY_TARGET_INDEX;
            fray_parse_expression(parser);
            fray_parse_close(parser, "]", opener);
        } else if (fray_parse_accept(parser, ":")) {
            target.form = FRAY_TARGET_CALL;
            fray_parse_name(parser);
            if (!parse_arguments(parser)) fray_parse_expected(parser, "the method's arguments");
        } else if (parse_expectation(parser, &target) || parse_arguments(parser)) {
            target.form = FRAY_TARGET_CALL;
        } else {
            return target;
        }
        target.last_suffix = suffix;
    }
}

static void parse_operand(FrayParser *parser)
{
    while (fray_token_in(parser->token, "not - # ~")) fray_parse_copy(parser);
    fray_parse_attributes(parser);
    FrayToken token = parser->token;
    if (token.kind == FRAY_TOKEN_NUMBER)
        parse_number(parser);
    else if (token.kind == FRAY_TOKEN_STRING || fray_token_in(token, "nil true false ..."))
        fray_parse_copy(parser);
    else if (fray_parse_at(parser, "{"))
        parse_table(parser);
    else if (fray_parse_at(parser, "`"))
        parse_interpolation(parser);
    else if (fray_parse_at(parser, "if"))
        parse_if_expression(parser);
    else if (fray_parse_accept(parser, "function"))
        fray_parse_function_body(parser, token);
    else
        fray_parse_suffixed(parser);

    // `::name::` is a label that begins the next statement; anything else after `::` is a cast.
    if (fray_parse_at(parser, "::") && !fray_token_is(fray_token_after(fray_token_after(parser->token)), "::"))
        fray_parse_annotation(parser, "::");
}

void fray_parse_expression(FrayParser *parser)
{
    fray_parse_descend(parser);
    parse_operand(parser);
    while (fray_token_in(parser->token, "+ - * / // % ^ .. == ~= < <= > >= and or & | ~ << >>")) {
        fray_parse_copy(parser);
        parse_operand(parser);
    }
    parser->depth--;
}

void fray_parse_expressions(FrayParser *parser)
{
    do fray_parse_expression(parser);
    while (fray_parse_accept(parser, ","));
}
