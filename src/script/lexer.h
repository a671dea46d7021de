// Splits Lua 5.4 and Luau into tokens. The source has only LF line ends, and is terminated.
#pragma once

#include "base/text.h"

typedef enum FrayTokenKind {
    FRAY_TOKEN_END,
    FRAY_TOKEN_NAME,
    FRAY_TOKEN_KEYWORD,
    FRAY_TOKEN_NUMBER,
    FRAY_TOKEN_STRING,
    FRAY_TOKEN_SYMBOL, ///< A backtick is one: what follows it is the parser's to read.
    FRAY_TOKEN_BAD,
} FrayTokenKind;

typedef struct FrayToken {
    FrayTokenKind kind;
    const char *start, *end;
    uint32_t line, end_line;
    const char *fault; ///< Why it is bad.
} FrayToken;

/// The token that follows `previous`, of which only `end` and `end_line` are read.
FrayToken fray_token_after(FrayToken previous);

static inline size_t fray_token_length(FrayToken token)
{
    return (size_t)(token.end - token.start);
}

static inline bool fray_token_is(FrayToken token, const char *text)
{
    return token.kind != FRAY_TOKEN_STRING && *token.start == *text && fray_token_length(token) == strlen(text) &&
           memcmp(token.start, text, strlen(text)) == 0;
}

/// Whether the token is one of `words`, which are separated by single spaces.
bool fray_token_in(FrayToken token, const char *words);
