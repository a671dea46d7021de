// Reads a script in Lua 5.4 or Luau's syntax, and writes plain Lua 5.4 with every token on its own line number.
#pragma once

#include "base/bytes.h"
#include "base/text.h"
#include "fray/types.h"

enum { FRAY_MAX_SCRIPT_BYTES = 4 << 20, FRAY_MAX_SYNTAX_DEPTH = 150 };

/// Appends a chunk that takes the environment, the iterator for `for ... in` and the joiner for backtick strings,
/// and returns the file as a function. Otherwise `problem` is `path:line: cause`; if `discreet`, it quotes nothing.
bool fray_translate(const FrayFile *file, bool discreet, FrayBuffer *out, FrayProblem *problem);
