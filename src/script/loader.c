// Which files run, in what order, and in which environment: modules, `needs` and `require`.
#include <stdio.h>

#include "script/vm.h"

enum { MAX_PATH_BYTES = 256 };

typedef struct Path {
    char text[MAX_PATH_BYTES];
} Path;

static int by_path(const void *path, const void *file)
{
    return strcmp(path, ((const FrayFile *)file)->path);
}

static const FrayFile *file_at(const FrayScript *script, const char *format, const char *first, const char *second)
{
    char path[2 * MAX_PATH_BYTES];
    size_t length = (size_t)snprintf(path, MAX_PATH_BYTES, format, first, second);
    const FrayFile *file = NULL;
    for (int i = 0; i < 2 && !file && length < MAX_PATH_BYTES; i++) {
        snprintf(path + length, sizeof path - length, "%s", i ? ".luau" : ".lua");
        file = bsearch(path, script->def.files, script->def.file_count, sizeof *file, by_path);
    }
    return file && file->data ? file : NULL;
}

const FrayFile *fray_script_file(const FrayScript *script, const char *path)
{
    return file_at(script, "%s%s", path, "");
}

static Path without_extension(const char *path)
{
    Path stem;
    const char *dot = strrchr(path, '.');
    snprintf(stem.text, sizeof stem.text, "%.*s", (int)(dot ? dot - path : 0), path);
    return stem;
}

// The name that follows `folder` at the start of a path: "ranks", in "modules/ranks/ranks.server.lua".
static Path name_inside(const char *folder, const char *path)
{
    Path name = {""};
    if (fray_starts_with(path, folder))
        snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(path + strlen(folder), "/"),
                 path + strlen(folder));
    return name;
}

static bool is_script(const FrayFile *file)
{
    return file->data && (fray_ends_with(file->path, ".lua") || fray_ends_with(file->path, ".luau"));
}

bool fray_file_is_for_clients(const char *path, const char *gametype)
{
    Path stem = without_extension(path), layer = name_inside("gametypes/", path);
    if (fray_starts_with(path, "tests/") || fray_starts_with(path, "assets/") ||
        (*layer.text && strcmp(layer.text, gametype) != 0))
        return false;
    return fray_ends_with(stem.text, ".client") || fray_ends_with(stem.text, ".shared");
}

static const char *side_of(const FrayScript *script)
{
    return script->binding.kernel->def.is_client ? "client" : "server";
}

// The file that a module starts from on this side.
static const FrayFile *entry_of(const FrayScript *script, const char *name)
{
    char within[MAX_PATH_BYTES];
    snprintf(within, sizeof within, "%.64s.%s", name, side_of(script));
    if (strcmp(name, "main") == 0) return fray_script_file(script, within);
    if (strcmp(name, script->gametype) != 0) return file_at(script, "modules/%s/%s", name, within);
    const FrayFile *file = file_at(script, "gametypes/%s/%s", name, within);
    return file ? file : file_at(script, "gametypes/%s/main.%s", name, side_of(script));
}

static int require(lua_State *L);

// `require` remembers what each file gave in the table at `loaded`.
static void give_require(lua_State *L, int loaded)
{
    lua_pushvalue(L, loaded);
    lua_pushcclosure(L, require, 1);
    lua_setfield(L, -2, "require");
}

void fray_lua_new_environment(lua_State *L)
{
    lua_rawgeti(L, LUA_REGISTRYINDEX, FRAY_REGISTRY_GLOBALS);
    lua_createtable(L, 0, 96);
    // A copy, rather than a metatable, so that a global costs one lookup.
    for (lua_pushnil(L); lua_next(L, -3);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "_G");
    if (lua_getmetatable(L, -2)) lua_setmetatable(L, -2);
    lua_remove(L, -2);
}

static void run_as(lua_State *L, const FrayFile *file, int environment, FrayLoading loading)
{
    FrayScript *script = fray_script_of(L);
    FrayKernel *kernel = script->binding.kernel;
    if (!fray_lua_compile(L, file, environment)) fray_lua_raise(L, "%s", kernel->error.text);
    loading.outer = script->loading;
    loading.path = fray_arena_text(&kernel->arena, file->path);
    script->loading = &loading;
    int status = lua_pcall(L, 0, 1, 0);
    script->loading = loading.outer;
    if (status == LUA_OK) return;
    if (lua_type(L, -1) == LUA_TSTRING && fray_text_has_location(lua_tostring(L, -1))) lua_error(L);
    fray_lua_raise(L, "%s:1: %s", file->path,
                   lua_isstring(L, -1) ? lua_tostring(L, -1) : "error was called without a message");
}

void fray_lua_run_file(lua_State *L, const FrayFile *file, int environment, FrayModule *module)
{
    run_as(L, file, environment, (FrayLoading){.module = module});
}

// Raises an error if `file` is already running, showing the chain that led back to it.
static void refuse_cycle(lua_State *L, const FrayFile *file, bool of_modules)
{
    FrayProblem chain;
    const FrayLoading *link = fray_script_of(L)->loading, *first = link;
    while (first && strcmp(first->path, file->path) != 0) first = first->outer;
    if (!first) return;
    fray_problem(&chain, "%s", of_modules ? first->module->name : file->path);
    for (; link != first->outer; link = link->outer)
        if (!of_modules || link->is_module)
            fray_problem(&chain, "%s -> %s", of_modules ? link->module->name : link->path, chain.text);
    fray_lua_raise(L, of_modules ? "modules need each other in a cycle: %s" : "a file requires itself: %s",
                   chain.text);
}

static const FrayFile *required_file(lua_State *L, const char *path)
{
    const FrayScript *script = fray_script_of(L);
    bool is_client = script->binding.kernel->def.is_client;
    const char *dot = strrchr(path, '.');
    size_t stem = strspn(path, "abcdefghijklmnopqrstuvwxyz0123456789_/");
    if (dot != path + stem || !stem || *path == '/' || dot[-1] == '/' || strstr(path, "//") ||
        !fray_word_in(dot + 1, "server client shared"))
        fray_lua_raise(L,
                       "require: \"%.100s\" is not a script's path: write it like \"modules/ranks/ranks.shared\", "
                       "in lowercase "
                       "letters, digits and _, with its side and without .lua",
                       path);
    if (strcmp(dot + 1, is_client ? "server" : "client") == 0)
        fray_lua_raise(L, "require: %s is a %s file, which the %s cannot run", path, dot + 1, side_of(script));
    const FrayFile *file = file_at(script, "gametypes/%s/%s", script->gametype, path);
    if (!file) file = fray_script_file(script, path);
    if (file) return file;
    FraySuggestion suggestion = {.typed = path};
    for (size_t i = 0; i < script->def.file_count; i++)
        fray_suggest(&suggestion, without_extension(script->def.files[i].path).text);
    fray_lua_raise(L, "require: there is no file %s%s", path, suggestion.text);
}

static int require(lua_State *L)
{
    FrayScript *script = fray_script_of(L);
    FrayKernel *kernel = script->binding.kernel;
    const FrayFile *file = required_file(L, fray_as_text(fray_lua_argument(L, 1, &fray_type_string, "require")));
    int loaded = lua_upvalueindex(1);
    if (lua_getfield(L, loaded, file->path) != LUA_TNIL) return lua_rawgeti(L, -1, 1), 1;
    refuse_cycle(L, file, false);

    // On the server a file belongs to the module whose folder it is in; on a client, to the script requiring it.
    Path folder = name_inside("modules/", file->path);
    FrayModule *module = script->loading ? script->loading->module : fray_module(kernel, "main");
    if (kernel->def.is_client) {
        fray_lua_new_environment(L);
        give_require(L, loaded);
    } else {
        if (*folder.text) module = fray_module(kernel, folder.text);
        lua_rawgeti(L, LUA_REGISTRYINDEX, FRAY_REGISTRY_MAIN);
    }
    fray_lua_run_file(L, file, -1, module);
    lua_createtable(L, 1, 0); // In a box, since a file may give nil.
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, 1);
    lua_setfield(L, loaded, file->path);
    return 1;
}

static void run_module(lua_State *L, const char *name, const FrayFile *entry)
{
    FrayScript *script = fray_script_of(L);
    FrayKernel *kernel = script->binding.kernel;
    refuse_cycle(L, entry, true);
    if (fray_names_find(&script->modules_run, entry->path)) return;
    fray_names_put(&script->modules_run, entry->path, script);
    FrayModule *module = fray_module(kernel, name);
    if (kernel->def.is_client) {
        lua_newtable(L);
        fray_lua_new_environment(L);
        give_require(L, -2);
    } else if (strcmp(name, "main") == 0) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, FRAY_REGISTRY_MAIN);
    } else {
        fray_lua_new_environment(L);
    }
    run_as(L, entry, -1, (FrayLoading){.module = module, .is_module = true});
    fray_module_loaded(module);
}

int fray_lua_needs(lua_State *L)
{
    FrayScript *script = fray_script_of(L);
    const char *name = fray_as_text(fray_lua_argument(L, 1, &fray_type_string, "needs"));
    if (!script->loading || !script->binding.kernel->loading)
        return fray_lua_raise(L, "needs belongs at a module's top, as it loads");
    const FrayFile *entry = entry_of(script, name);
    if (!entry) {
        FraySuggestion suggestion = {.typed = name};
        for (size_t i = 0; i < script->def.file_count; i++)
            fray_suggest(&suggestion, name_inside("modules/", script->def.files[i].path).text);
        return fray_lua_raise(L, "needs: there is no module \"%.64s\"%s", name, suggestion.text);
    }
    run_module(L, name, entry);
    return 0;
}

typedef struct Entry {
    const char *module;
    const FrayFile *file;
} Entry;

static int run_entry(lua_State *L)
{
    const Entry *entry = lua_touserdata(L, 1);
    run_module(L, entry->module, entry->file);
    return 0;
}

static void load(FrayScript *script, const char *module, const FrayFile *file)
{
    if (file && fray_run_protected(script, run_entry, &(Entry){module, file}) == FRAY_FAILED)
        fray_report(script->binding.kernel);
}

static int prepare_server(lua_State *L)
{
    lua_newtable(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, FRAY_REGISTRY_GLOBALS);
    give_require(L, -2);
    fray_lua_new_environment(L);
    lua_rawseti(L, LUA_REGISTRYINDEX, FRAY_REGISTRY_MAIN);
    return 0;
}

void fray_script_load_modules(FrayScript *script, const char *map, const char *gametype)
{
    FrayKernel *kernel = script->binding.kernel;
    script->gametype = fray_arena_text(&kernel->arena, gametype);
    if (kernel->def.is_client) {
        fray_module(kernel, "engine_ui")->qualifies_names = true;
        load(script, "engine_ui", fray_script_file(script, "std/main.client"));
    } else {
        fray_run_protected(script, prepare_server, NULL);
    }
    if (*gametype) load(script, gametype, entry_of(script, gametype));
    load(script, "main", entry_of(script, "main"));
    for (size_t i = 0; i < script->def.file_count; i++) {
        Path name = name_inside("modules/", script->def.files[i].path);
        if (*name.text && entry_of(script, name.text) == &script->def.files[i])
            load(script, name.text, &script->def.files[i]);
    }
    if (*map && !kernel->def.is_client) load(script, "map", file_at(script, "maps/%s%s", map, ""));
}

void fray_script_load_file(FrayScript *script, const char *path)
{
    load(script, "main", fray_script_file(script, without_extension(path).text));
}

void fray_script_define_places(FrayScript *script)
{
    FrayModule *engine = script->binding.kernel->modules.items[0];
    for (size_t i = 0; i < script->def.file_count; i++) {
        const FrayFile *file = &script->def.files[i];
        Path gametype = name_inside("gametypes/", file->path),
             map = name_inside("maps/", without_extension(file->path).text);
        const char *catalogue = *gametype.text ? "gametype" : "map",
                   *name = *gametype.text ? gametype.text : map.text;
        bool is_place = *gametype.text ? strchr(file->path + strlen("gametypes/"), '/') != NULL
                                       : file == file_at(script, "maps/%s%s", name, "");
        if (is_script(file) && is_place && fray_is_nil(fray_definition(engine->kernel, catalogue, name)))
            fray_define(engine, catalogue, name, fray_bool(true));
    }
}

// A file that could never run is a mistake worth naming, since nothing else would show it.
static void check_path(FrayScript *script, const FrayFile *file)
{
    FrayKernel *kernel = script->binding.kernel;
    Path stem = without_extension(file->path), module = name_inside("modules/", file->path),
         gametype = name_inside("gametypes/", file->path);
    const char *name = *module.text ? module.text : gametype.text, *side = strrchr(stem.text, '.');
    if (fray_script_file(script, stem.text) != file)
        fray_declaration_fault(kernel, "there is also a %s.lua: keep one of the two", stem.text);
    else if (strcmp(stem.text, "main") == 0 ||
             (*name && !(side && fray_word_in(side + 1, "server client shared test"))))
        fray_declaration_fault(
            kernel, "a script's name says where it runs: call this %s.server.lua, .client.lua or .shared.lua",
            stem.text);
    else if (*name && !strchr(strchr(file->path, '/') + 1, '/'))
        fray_declaration_fault(
            kernel, "each module and gametype has a folder of its own, as in modules/ranks/ranks.server.lua");
    else if (*name && fray_word_in(name, "main engine engine_move engine_ui map test"))
        fray_declaration_fault(kernel, "a module cannot be named %s", name);
    else if (*name && fray_check_name(kernel, "a module", name) && *module.text &&
             !fray_is_nil(fray_definition(kernel, "gametype", name)))
        fray_declaration_fault(kernel, "a module and a gametype are both named %s", name);
    if (fray_declarations_sound(kernel)) return;
    fray_fail(kernel, "%s:1: %s", file->path, kernel->error.text);
    fray_report(kernel);
}

static int compile_only(lua_State *L)
{
    lua_pushnil(L);
    return fray_lua_compile(L, lua_touserdata(L, 1), -1) ? 0
                                                         : fray_lua_raise(L, "%s", fray_kernel_of(L)->error.text);
}

void fray_script_check_files(FrayScript *script, bool of_tests)
{
    for (size_t i = 0; i < script->def.file_count; i++) {
        const FrayFile *file = &script->def.files[i];
        if (!is_script(file) || fray_starts_with(file->path, "std/") ||
            fray_starts_with(file->path, "tests/") != of_tests)
            continue;
        check_path(script, file);
        if (fray_run_protected(script, compile_only, (void *)file) == FRAY_FAILED)
            fray_report(script->binding.kernel);
    }
}
