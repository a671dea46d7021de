// What a script's path says about it.
#pragma once

#include "script/vm.h"

enum { FRAY_MAX_PATH_BYTES = 256 };

typedef struct FrayPath {
    char text[FRAY_MAX_PATH_BYTES];
} FrayPath;

/// The script at a formatted path plus `.lua` or `.luau`, or NULL.
const FrayFile *fray_file_at(const FrayScript *script, const char *format, const char *first, const char *second);
/// A path without its `.lua`.
FrayPath fray_path_stem(const char *path);
/// The name that follows `folder` at the start of a path: "ranks", in "modules/ranks/ranks.server.lua".
FrayPath fray_name_inside(const char *folder, const char *path);
bool fray_file_is_script(const FrayFile *file);
/// Whether a stem is one that `require` takes.
bool fray_stem_is_plain(const char *stem);
/// The function that takes a data file at this path, or NULL.
const FrayFunction *fray_data_reader(const FrayKernel *kernel, const char *path);
