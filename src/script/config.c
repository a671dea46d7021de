// `config.lua`, the server's settings file. It may hold secrets, so no message here quotes it.
#include "script/vm.h"

static int refuse_global(lua_State *L)
{
    return fray_lua_raise(L, "a word here is neither a local nor in quotes");
}

static int run_config(lua_State *L)
{
    static const char *const offered[] = {"string", "math",     "table",    "pairs",
                                          "ipairs", "tostring", "tonumber", "vector"};
    const FrayFile *file = lua_touserdata(L, 1);
    lua_newtable(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, FRAY_REGISTRY_GLOBALS);
    for (size_t i = 0; i < FRAY_COUNT(offered); i++) {
        lua_getfield(L, -1, offered[i]);
        lua_setfield(L, 2, offered[i]);
    }
    lua_newtable(L);
    lua_pushcfunction(L, refuse_global);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, 2);
    fray_kernel_of(L)->only_reading = "config.lua";
    fray_lua_run_file(L, file, 2, NULL);
    if (lua_isnil(L, -1) && fray_file_is_blank(file)) return 0;
    bool is_table = lua_istable(L, -1);
    for (lua_pushnil(L); is_table && lua_next(L, -2); lua_pop(L, 1)) is_table = lua_type(L, -2) == LUA_TSTRING;
    if (!is_table)
        return fray_lua_raise(L, "%s:1: it must return a table of settings, as in return { score_limit = 30 }",
                              file->path);
    lua_rawseti(L, LUA_REGISTRYINDEX, FRAY_REGISTRY_CONFIG);
    return 0;
}

void fray_script_read_config(FrayScript *script)
{
    FrayKernel *kernel = script->binding.kernel;
    const FrayFile *file = fray_script_file(script, "config");
    if (file && fray_run_protected(script, run_config, (void *)file) == FRAY_FAILED) fray_report(kernel);
    kernel->only_reading = NULL;
}

static const char *place_of(FrayScript *script, const char *name)
{
    const FrayFile *file = fray_script_file(script, "config");
    return fray_arena_format(&script->binding.kernel->arena, "%s:%u", file->path, fray_line_of_key(file, name));
}

typedef struct Lookup {
    const FrayMember *setting;
    FrayValue *value;
} Lookup;

static int look_up(lua_State *L)
{
    const Lookup *lookup = lua_touserdata(L, 1);
    const char *names[] = {lookup->setting->name, lookup->setting->qualified};
    lua_rawgeti(L, LUA_REGISTRYINDEX, FRAY_REGISTRY_CONFIG);
    lua_rawgeti(L, LUA_REGISTRYINDEX, FRAY_REGISTRY_CONFIG_READ);
    for (size_t i = 0; i < FRAY_COUNT(names); i++) {
        lua_pushboolean(L, true);
        lua_setfield(L, 3, names[i]);
        FrayChecker checker = fray_checker(fray_kernel_of(L));
        checker.secret = fray_type_holds_secret(lookup->setting->field->type);
        if (lua_getfield(L, 2, names[i]) == LUA_TNIL) continue;
        const char *source = lookup->setting->setting->source = place_of(fray_script_of(L), names[i]);
        if (fray_lua_take(L, -1, &checker, lookup->setting->field->type, lookup->value)) continue;
        fray_problem_inside(checker.problem, "%s", names[i]);
        return fray_lua_raise(L, "%s: %s", source, checker.problem->text);
    }
    return 0;
}

bool fray_config_read(void *script, const FrayMember *setting, FrayValue *value)
{
    FrayValue read = *value;
    if (fray_run_protected(script, look_up, &(Lookup){setting, &read}) != FRAY_OK) return false;
    *value = read;
    return true;
}

void fray_script_each_unread_setting(FrayScript *script, FrayUnreadFn visit, void *context)
{
    lua_State *L = script->L;
    lua_rawgeti(L, LUA_REGISTRYINDEX, FRAY_REGISTRY_CONFIG_READ);
    lua_rawgeti(L, LUA_REGISTRYINDEX, FRAY_REGISTRY_CONFIG);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 2)) {
        const char *name = lua_tostring(L, -2);
        if (lua_getfield(L, -4, name) == LUA_TNIL) visit(context, name, place_of(script, name));
    }
    lua_pop(L, 2);
}
