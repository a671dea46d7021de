#include "script/lua_internals.h"

#include <lgc.h>
#include <lobject.h>
#include <lstate.h>

// Lua 5.4.5 made the stack pointer a union, whose first member is what the field used to be.
static GCObject *object_at(lua_State *L, int index)
{
    lua_pushvalue(L, index);
    GCObject *object = gcvalue(s2v(*(StkId *)&L->top - 1));
    lua_pop(L, 1);
    return object;
}

void fray_lua_set_frozen(lua_State *L, int table, bool frozen)
{
    Table *fields = gco2t(object_at(L, table));
    fields->flags = (lu_byte)((fields->flags & ~FRAY_LUA_FROZEN) | (frozen ? FRAY_LUA_FROZEN : 0));
}

bool fray_lua_is_frozen(lua_State *L, int table)
{
    return gco2t(object_at(L, table))->flags & FRAY_LUA_FROZEN;
}

void fray_lua_set_hash(lua_State *L, int userdata, unsigned hash)
{
    object_at(L, userdata)->serial = hash;
}

unsigned fray_lua_origin(lua_State *L, int function)
{
    return lua_iscfunction(L, function) ? 0 : gco2lcl(object_at(L, function))->p->serial;
}

void fray_lua_prepare_close(lua_State *L, lua_State *coroutine)
{
    if (coroutine->status == LUA_OK) return; // It is running, or has nothing to close.
    coroutine->allowhook = 1;                // An error raised by the hook left this off.
    coroutine->nCcalls = getCcalls(L);
}

void fray_lua_collect(lua_State *L, long granted, long headroom)
{
    global_State *shared = G(L);
    luaE_setdebt(shared, shared->GCdebt + granted);
    if (shared->GCdebt > 0) luaC_step(L);
    luaE_setdebt(shared, shared->GCdebt - headroom);
}
