#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

#include "script/parser.h"

void fray_parse_fault(FrayParser *parser, uint32_t line, const char *format, ...)
{
    if (parser->failed) return;
    char cause[320];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fray_problem(parser->problem, "%s:%u: %s", parser->path, line, cause);
    parser->failed = true;
    parser->token = (FrayToken){.kind = FRAY_TOKEN_END, .start = "", .line = line, .end_line = line};
    parser->token.end = parser->token.start;
}

void fray_parse_expected(FrayParser *parser, const char *what)
{
    FrayToken token = parser->token;
    if (token.kind == FRAY_TOKEN_END || parser->discreet)
        fray_parse_fault(parser, token.line, "expected %s%s", what,
                         token.kind == FRAY_TOKEN_END ? ", but the file ends" : "");
    else
        fray_parse_fault(parser, token.line, "expected %s, found '%.*s'", what,
                         (int)fray_utf8_fit(token.start, fray_token_length(token), 32), token.start);
}

void fray_parse_skip(FrayParser *parser)
{
    FrayToken token = parser->token = fray_token_after(parser->token);
    if (token.kind == FRAY_TOKEN_BAD) fray_parse_fault(parser, token.line, "%s", token.fault);
    if (token.kind == FRAY_TOKEN_STRING && !fray_utf8_valid(token.start, fray_token_length(token)))
        fray_parse_fault(parser, token.line, "this string is not UTF-8: save the file with that encoding");
}

void fray_parse_write(FrayParser *parser, const char *text)
{
    if (!parser->muted) fray_put_text(parser->out, text);
}

void fray_parse_reach(FrayParser *parser, uint32_t line)
{
    for (; !parser->muted && parser->out_line < line; parser->out_line++) fray_put_byte(parser->out, '\n');
}

void fray_parse_copy(FrayParser *parser)
{
    if (!parser->muted) {
        fray_parse_reach(parser, parser->token.line);
        fray_put_byte(parser->out, ' ');
        fray_put(parser->out, parser->token.start, fray_token_length(parser->token));
        parser->out_line = parser->token.end_line;
    }
    fray_parse_skip(parser);
}

bool fray_parse_accept(FrayParser *parser, const char *text)
{
    if (!fray_parse_at(parser, text)) return false;
    fray_parse_copy(parser);
    return true;
}

void fray_parse_expect(FrayParser *parser, const char *text)
{
    if (fray_parse_accept(parser, text)) return;
    char quoted[16];
    snprintf(quoted, sizeof quoted, "'%s'", text);
    fray_parse_expected(parser, quoted);
}

void fray_parse_close(FrayParser *parser, const char *text, FrayToken opener)
{
    if (fray_parse_accept(parser, text)) return;
    char what[80];
    snprintf(what, sizeof what, "'%s' to close the '%.*s' of line %u", text, (int)fray_token_length(opener),
             opener.start, opener.line);
    fray_parse_expected(parser, what);
}

void fray_parse_name(FrayParser *parser)
{
    if (parser->token.kind == FRAY_TOKEN_NAME)
        fray_parse_copy(parser);
    else
        fray_parse_expected(parser, "a name");
}

void fray_parse_descend(FrayParser *parser)
{
    if (++parser->depth > FRAY_MAX_SYNTAX_DEPTH)
        fray_parse_fault(parser, parser->token.line, "this is nested more than %d deep", FRAY_MAX_SYNTAX_DEPTH);
}

// The file as a terminated string with LF line ends, and without a byte order mark or a `#!` line.
static char *plain_source(const FrayFile *file)
{
    char *source = fray_alloc(file->size + 1), *to = source;
    size_t at = file->size >= 3 && memcmp(file->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (file->size >= at + 2 && memcmp(file->data + at, "#!", 2) == 0)
        while (at < file->size && file->data[at] != '\n' && file->data[at] != '\r') at++;
    for (; at < file->size; at++) {
        if (file->data[at] == '\r' && at + 1 < file->size && file->data[at + 1] == '\n') continue;
        *to++ = (char)(file->data[at] == '\r' ? '\n' : file->data[at]);
    }
    return source;
}

bool fray_translate(const FrayFile *file, bool discreet, FrayBuffer *out, FrayProblem *problem)
{
    if (file->size > FRAY_MAX_SCRIPT_BYTES)
        return fray_problem(problem, "%s:1: a script is at most %d MiB", fray_file_name(file),
                            FRAY_MAX_SCRIPT_BYTES >> 20);
    if (memchr(file->data, 0, file->size))
        return fray_problem(problem, "%s:1: this is not UTF-8 text (it may be UTF-16): save the file as UTF-8",
                            fray_file_name(file));
    char *source = plain_source(file);
    FrayParser parser = {.path = fray_file_name(file),
                         .token = {.end = source, .end_line = 1},
                         .out = out,
                         .out_line = 1,
                         .discreet = discreet,
                         .problem = problem};
    fray_put_text(out, "local _ENV,__each,__text=...;return function(...)");
    fray_parse_skip(&parser);
    fray_parse_block(&parser);
    if (parser.token.kind != FRAY_TOKEN_END) fray_parse_expected(&parser, "a statement");
    fray_put_text(out, " end");
    free(source);
    return !parser.failed;
}

bool fray_file_is_blank(const FrayFile *file)
{
    char *source = plain_source(file);
    bool is_blank = fray_token_after((FrayToken){.end = source}).kind == FRAY_TOKEN_END;
    free(source);
    return is_blank;
}

// Whether `key =` or `"key"]` starts at this token.
static bool is_key(FrayToken token, const char *key)
{
    if (token.kind != FRAY_TOKEN_STRING)
        return fray_token_is(token, key) && fray_token_is(fray_token_after(token), "=");
    return fray_token_length(token) == strlen(key) + 2 && fray_starts_with(token.start + 1, key) &&
           fray_token_is(fray_token_after(token), "]");
}

uint32_t fray_line_of_key(const FrayFile *file, const char *key)
{
    char *source = plain_source(file);
    uint32_t line = 1;
    int depth = 0, least = INT_MAX;
    FrayToken previous = {.start = source, .end = source, .end_line = 1};
    for (FrayToken token; (token = fray_token_after(previous)).kind != FRAY_TOKEN_END; previous = token) {
        depth += fray_token_is(token, "{") - fray_token_is(token, "}");
        int level = depth + (!depth && fray_token_in(previous, ". ["));
        if (!level || level > least || !is_key(token, key)) continue;
        least = level;
        line = token.line;
    }
    free(source);
    return line;
}
