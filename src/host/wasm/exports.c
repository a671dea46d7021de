// What the browser needs beyond include/fray/client.h, whose functions the linker exports as they are.
#include <stdlib.h>

#include "fray/client.h"

#define IMPORT(name) __attribute__((import_module("fray"), import_name(name)))
#define EXPORT(name) __attribute__((export_name(name)))

struct lua_State;
typedef void (*Body)(struct lua_State *L, void *data);

IMPORT("send") void fray_wasm_send(void *context, const uint8_t *bytes, size_t size);
IMPORT("log") void fray_wasm_log(void *context, FrayLogLevel level, const char *text);
/// Calls `body` inside a JavaScript `try`, and restores the stack pointer if it throws.
IMPORT("protect") void fray_wasm_try(Body body, struct lua_State *L, void *data);

void fray_wasm_protect(Body body, struct lua_State *L, void *data)
{
    fray_wasm_try(body, L, data);
}

EXPORT("fray_wasm_create") FrayClient *fray_wasm_create(const char *name, const char *saved, uint32_t seed)
{
    return fray_client_create(&(FrayClientDef){
        .name = name, .saved = saved, .seed = seed, .log.write = fray_wasm_log, .send = fray_wasm_send});
}
