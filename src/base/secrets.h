// Finding secrets in text. Only a whole secret counts: were its start enough, a player whose words are echoed could
// learn it a letter at a time.
#pragma once

#include "base/bytes.h"

/// Anything shorter turns up in ordinary text too often to be searched for.
enum { FRAY_SHORTEST_SECRET = 4 };

typedef struct FraySecret {
    const char *text; ///< Borrowed.
    size_t length;
} FraySecret;

typedef FRAY_ARRAY(FraySecret) FraySecrets;

/// Appends `text` with `[secret]` for each secret in it, and returns whether it had any. One of under 8 bytes
/// counts only where it is not part of a longer word or number. With `may_be_cut`, so do 8 bytes or more of the
/// start of one, where a quotation ends: that is only for text which no player sees.
bool fray_secrets_strike(const FraySecrets *secrets, const char *text, size_t length, bool may_be_cut,
                         FrayBuffer *out);
/// Copies as much as fits of `text` as a terminated string. It strikes before it cuts, so no secret is left in
/// part. `secrets` may be NULL.
void fray_secrets_quote(const FraySecrets *secrets, char *quote, size_t size, const char *text, size_t length);
