// Reads a script in Lua 5.4 or Luau's syntax, and writes plain Lua 5.4 with every token on its own line number.
#pragma once

#include "base/bytes.h"
#include "base/text.h"
#include "fray/types.h"

enum { FRAY_MAX_SCRIPT_BYTES = 4 << 20, FRAY_MAX_SYNTAX_DEPTH = 150 };

/// What errors call a file.
static inline const char *fray_file_name(const FrayFile *file)
{
    return file->lone_name ? file->lone_name : file->path;
}

/// Appends a chunk that takes the environment, the iterator for `for ... in` and the joiner for backtick strings,
/// and returns the file as a function. Otherwise `problem` is `path:line: cause`; if `discreet`, it quotes nothing.
bool fray_translate(const FrayFile *file, bool discreet, FrayBuffer *out, FrayProblem *problem);
/// Whether a file that translates holds nothing but comments.
bool fray_file_is_blank(const FrayFile *file);
/// The line on which a file that translates gives a value to this key of its outermost table; 1 if none plainly
/// does.
uint32_t fray_line_of_key(const FrayFile *file, const char *key);
