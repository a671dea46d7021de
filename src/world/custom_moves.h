// `define_move`: movement that a maker writes in a shared file, which the server runs and its player predicts.
#pragma once

#include "world/mover.h"

typedef struct FrayCustomMove {
    const FrayType *state_type;
    const FrayMember *state; ///< Of each body: nil unless the move has it.
    const FrayType *signature;
    FrayValue step;
    const char *where;
} FrayCustomMove;

FrayMoveOutcome fray_custom_move_step(FrayStep *step, const char *name);
/// On a client: the paths of the shared files in which the server's moves are defined, as a list.
FrayValue fray_custom_move_files(const FrayWorld *world);
/// Whether a script has already run the file at this path and so defined its moves.
bool fray_custom_move_file_has_run(const FrayWorld *world, const char *path);
void fray_custom_moves_declare(FrayModule *module);
