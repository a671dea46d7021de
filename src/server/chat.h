// Chat, `say`, and the commands that a player types and the server carries out.
#pragma once

#include "kernel/module.h"

extern const FrayModuleDef fray_chat_module;
