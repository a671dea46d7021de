#include "script/lexer.h"

#include <ctype.h>

static const char keywords[] = "end local function if then return not and or nil else elseif for in do true false "
                               "while break repeat until";

bool fray_token_in(FrayToken token, const char *words)
{
    char word[12] = "";
    if (token.kind == FRAY_TOKEN_STRING || fray_token_length(token) >= sizeof word) return false;
    memcpy(word, token.start, fray_token_length(token));
    return fray_word_in(word, words);
}

static bool is_name_byte(char byte)
{
    return byte == '_' || (byte > 0 && isalnum(byte));
}

static void go_bad(FrayToken *token, const char *fault)
{
    token->kind = FRAY_TOKEN_BAD;
    token->fault = fault;
}

// The number of `=` in the long bracket that opens here, or -1 if none does.
static int long_bracket_level(const char *at)
{
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    return *at == '[' && at[level + 1] == '[' ? (int)level : -1;
}

static bool skip_long_bracket(FrayToken *token, int level)
{
    for (token->end += level + 2; *token->end; token->end++) {
        token->end_line += *token->end == '\n';
        if (*token->end != ']' || strspn(token->end + 1, "=") != (size_t)level || token->end[level + 1] != ']')
            continue;
        token->end += level + 2;
        return true;
    }
    return false;
}

static bool skip_space(FrayToken *token)
{
    for (;;) {
        while (*token->end > 0 && isspace(*token->end)) token->end_line += *token->end++ == '\n';
        token->start = token->end;
        token->line = token->end_line;
        if (!fray_starts_with(token->end, "--")) return true;
        token->end += 2;
        int level = long_bracket_level(token->end);
        if (level < 0)
            token->end += strcspn(token->end, "\n");
        else if (!skip_long_bracket(token, level))
            return false;
    }
}

static void read_quoted(FrayToken *token)
{
    char quote = *token->end++;
    while (*token->end != quote) {
        if (!*token->end || *token->end == '\n') {
            go_bad(token, "this string is never closed");
            return;
        }
        if (*token->end++ != '\\' || !*token->end) continue;
        bool skips_space = *token->end == 'z';
        token->end_line += *token->end++ == '\n';
        while (skips_space && isspace((uint8_t)*token->end)) token->end_line += *token->end++ == '\n';
    }
    token->end++;
}

static void read_number(FrayToken *token)
{
    const char *exponents = *token->start == '0' && tolower((uint8_t)token->start[1]) == 'x' ? "pP" : "eE";
    while (is_name_byte(*token->end) || *token->end == '.' ||
           ((*token->end == '+' || *token->end == '-') && strchr(exponents, token->end[-1])))
        token->end++;
}

static void read_symbol(FrayToken *token)
{
    static const char *const long_symbols[] = {"...", "..=", "//=", "..", "//", "::", "->", "==", "~=", "<=",
                                               ">=",  "<<",  ">>",  "+=", "-=", "*=", "/=", "%=", "^="};
    for (size_t i = 0; i < FRAY_COUNT(long_symbols); i++) {
        if (*long_symbols[i] != *token->end || !fray_starts_with(token->end, long_symbols[i])) continue;
        token->end += strlen(long_symbols[i]);
        return;
    }
    const char *at = token->end++;
    if (fray_starts_with(at, "!="))
        go_bad(token, "\"not equal\" is written ~=");
    else if (fray_starts_with(at, "\xc2\xa0"))
        go_bad(token, "this is a non-breaking space, as pasted text often has: type an ordinary one");
    else if (fray_starts_with(at, "\xe2\x80") && at[2] && strchr("\x98\x99\x9c\x9d", at[2]))
        go_bad(token, "this is a curly quote: type a straight one");
    else if (!strchr("+-*/%^#&~|<>=(){}[];:,.?@`", *at))
        go_bad(token, "this character cannot stand outside a string or a comment");
}

FrayToken fray_token_after(FrayToken previous)
{
    FrayToken token = {.kind = FRAY_TOKEN_STRING, .end = previous.end, .end_line = previous.end_line};
    if (!skip_space(&token)) {
        go_bad(&token, "this comment is never closed");
        return token;
    }
    const char *at = token.start;
    int level = long_bracket_level(at);
    if (!*at) {
        token.kind = FRAY_TOKEN_END;
    } else if (isdigit((uint8_t)*at) || (*at == '.' && isdigit((uint8_t)at[1]))) {
        token.kind = FRAY_TOKEN_NUMBER;
        read_number(&token);
    } else if (is_name_byte(*at)) {
        while (is_name_byte(*token.end)) token.end++;
        token.kind = FRAY_TOKEN_NAME;
        if (fray_token_in(token, keywords)) token.kind = FRAY_TOKEN_KEYWORD;
    } else if (*at == '"' || *at == '\'') {
        read_quoted(&token);
    } else if (level >= 0) {
        if (!skip_long_bracket(&token, level)) go_bad(&token, "this string is never closed");
    } else {
        token.kind = FRAY_TOKEN_SYMBOL;
        read_symbol(&token);
    }
    return token;
}
