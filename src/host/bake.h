// Baking a game's .glb files into the triangles and named nodes that the core takes.
#pragma once

#include "base/bytes.h"
#include "host/folder.h"

struct aiScene;

/// Gives each of the folder's .glb assets a FrayBaked as its `data`. False at the first that is broken.
bool fray_folder_bake(FrayFolder *folder, FrayProblem *problem);
/// Appends the FrayBaked of an imported scene.
bool fray_bake_scene(const struct aiScene *scene, uint64_t fingerprint, FrayBuffer *out, FrayProblem *problem);
