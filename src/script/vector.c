// `vector`: three single-precision parts, immutable.
#include "base/vec3.h"
#include "script/vm.h"

void fray_lua_push_vector(lua_State *L, FrayVec3 vector)
{
    ((FrayLuaVector *)fray_lua_new_userdata(L, FRAY_LUA_VECTOR, sizeof(FrayLuaVector)))->vector = vector;
}

static int give(lua_State *L, FrayVec3 vector)
{
    fray_lua_push_vector(L, vector);
    return 1;
}

static int give_number(lua_State *L, float number)
{
    lua_pushnumber(L, number);
    return 1;
}

static FrayVec3 vector_at(lua_State *L, int index)
{
    const FrayLuaVector *vector = fray_lua_userdata(L, index, FRAY_LUA_VECTOR);
    if (!vector)
        fray_lua_raise(L, "expected a vector, got a %s", lua_isnone(L, index) ? "nil" : luaL_typename(L, index));
    return vector->vector;
}

// A number stands for a vector of three such parts, in products and quotients.
static FrayVec3 factor_at(lua_State *L, int index)
{
    if (lua_type(L, index) != LUA_TNUMBER) return vector_at(L, index);
    float part = (float)lua_tonumber(L, index);
    return (FrayVec3){part, part, part};
}

static int create(lua_State *L)
{
    if (lua_gettop(L) == 0) return give(L, (FrayVec3){0});
    return give(
        L, (FrayVec3){(float)luaL_checknumber(L, 1), (float)luaL_checknumber(L, 2), (float)luaL_checknumber(L, 3)});
}

static int add(lua_State *L)
{
    return give(L, fray_vec3_add(vector_at(L, 1), vector_at(L, 2)));
}

static int subtract(lua_State *L)
{
    return give(L, fray_vec3_sub(vector_at(L, 1), vector_at(L, 2)));
}

static int multiply(lua_State *L)
{
    FrayVec3 a = factor_at(L, 1), b = factor_at(L, 2);
    return give(L, (FrayVec3){a.x * b.x, a.y * b.y, a.z * b.z});
}

static int divide(lua_State *L)
{
    FrayVec3 a = factor_at(L, 1), b = factor_at(L, 2);
    return give(L, (FrayVec3){a.x / b.x, a.y / b.y, a.z / b.z});
}

static int negate(lua_State *L)
{
    return give(L, fray_vec3_sub((FrayVec3){0}, vector_at(L, 1)));
}

static int equal(lua_State *L)
{
    const FrayLuaVector *a = fray_lua_userdata(L, 1, FRAY_LUA_VECTOR),
                        *b = fray_lua_userdata(L, 2, FRAY_LUA_VECTOR);
    lua_pushboolean(L, a && b && fray_vec3_equal(a->vector, b->vector));
    return 1;
}

static int to_string(lua_State *L)
{
    FrayVec3 vector = vector_at(L, 1);
    char parts[3][32];
    for (int i = 0; i < 3; i++)
        fray_format_number(parts[i], sizeof parts[i], (float[]){vector.x, vector.y, vector.z}[i], true);
    lua_pushfstring(L, "%s, %s, %s", parts[0], parts[1], parts[2]);
    return 1;
}

static int length(lua_State *L)
{
    return give_number(L, fray_vec3_length(vector_at(L, 1)));
}

static int unit(lua_State *L)
{
    return give(L, fray_vec3_unit(vector_at(L, 1)));
}

static int dot(lua_State *L)
{
    return give_number(L, fray_vec3_dot(vector_at(L, 1), vector_at(L, 2)));
}

static int cross(lua_State *L)
{
    return give(L, fray_vec3_cross(vector_at(L, 1), vector_at(L, 2)));
}

static int lerp(lua_State *L)
{
    return give(L, fray_vec3_lerp(vector_at(L, 1), vector_at(L, 2), (float)luaL_checknumber(L, 3)));
}

static int index_vector(lua_State *L)
{
    const FrayVec3 *vector = &((const FrayLuaVector *)lua_touserdata(L, 1))->vector;
    size_t size;
    const char *key = lua_tolstring(L, 2, &size);
    if (size == 1 && *key >= 'x' && *key <= 'z')
        return give_number(L, *key == 'x' ? vector->x : *key == 'y' ? vector->y : vector->z);
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL)
        return fray_lua_raise(L, "a vector has x, y and z, and no such field or method");
    return 1;
}

static int refuse_write(lua_State *L)
{
    return fray_lua_raise(L, "a vector cannot be changed: make a new one, as in p + vector(0, 1, 0)");
}

void fray_vectors_open(lua_State *L)
{
    static const luaL_Reg operators[] = {{"__add", add},
                                         {"__sub", subtract},
                                         {"__mul", multiply},
                                         {"__div", divide},
                                         {"__unm", negate},
                                         {"__eq", equal},
                                         {"__tostring", to_string},
                                         {"__newindex", refuse_write},
                                         {0}};
    static const luaL_Reg methods[] = {{"length", length}, {"unit", unit}, {"dot", dot},
                                       {"cross", cross},   {"lerp", lerp}, {0}};
    fray_lua_new_metatable(L, FRAY_LUA_VECTOR, "vector", operators);
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    lua_pushcclosure(L, index_vector, 1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    lua_pushcfunction(L, create);
    lua_setfield(L, -2, "vector");
}
