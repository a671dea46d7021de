// Luau's `bit32`: any number is cut to a whole one, and wraps to 32 bits without a sign.
#include <math.h>

#include "script/vm.h"

static uint32_t bits_at(lua_State *L, int index)
{
    if (lua_isinteger(L, index)) return (uint32_t)lua_tointeger(L, index);
    double number = luaL_checknumber(L, index);
    return isfinite(number) ? (uint32_t)(int64_t)fmod(number, 0x1p32) : 0;
}

static int64_t count_at(lua_State *L, int index)
{
    return (int32_t)bits_at(L, index);
}

static int give(lua_State *L, uint32_t bits)
{
    lua_pushinteger(L, bits);
    return 1;
}

static uint32_t in_all(lua_State *L)
{
    uint32_t bits = UINT32_MAX;
    for (int i = 1; i <= lua_gettop(L); i++) bits &= bits_at(L, i);
    return bits;
}

static int band(lua_State *L)
{
    return give(L, in_all(L));
}

static int btest(lua_State *L)
{
    lua_pushboolean(L, in_all(L) != 0);
    return 1;
}

static int bor(lua_State *L)
{
    uint32_t bits = 0;
    for (int i = 1; i <= lua_gettop(L); i++) bits |= bits_at(L, i);
    return give(L, bits);
}

static int bxor(lua_State *L)
{
    uint32_t bits = 0;
    for (int i = 1; i <= lua_gettop(L); i++) bits ^= bits_at(L, i);
    return give(L, bits);
}

static int bnot(lua_State *L)
{
    return give(L, ~bits_at(L, 1));
}

static uint32_t shifted_left(uint32_t bits, int64_t by)
{
    return by <= -32 || by >= 32 ? 0 : by < 0 ? bits >> -by : bits << by;
}

static int lshift(lua_State *L)
{
    return give(L, shifted_left(bits_at(L, 1), count_at(L, 2)));
}

static int rshift(lua_State *L)
{
    return give(L, shifted_left(bits_at(L, 1), -count_at(L, 2)));
}

static int arshift(lua_State *L)
{
    uint32_t bits = bits_at(L, 1);
    int64_t by = count_at(L, 2);
    return give(L, by > 0 && bits >> 31 ? ~shifted_left(~bits, -by) : shifted_left(bits, -by));
}

static uint32_t rotated_left(uint32_t bits, int64_t by)
{
    return shifted_left(bits, by & 31) | shifted_left(bits, (by & 31) - 32);
}

static int lrotate(lua_State *L)
{
    return give(L, rotated_left(bits_at(L, 1), count_at(L, 2)));
}

static int rrotate(lua_State *L)
{
    return give(L, rotated_left(bits_at(L, 1), -count_at(L, 2)));
}

// The bits that a position at `index`, and a width after it, pick out.
static uint32_t mask_at(lua_State *L, int index)
{
    int64_t first = count_at(L, index), width = lua_isnoneornil(L, index + 1) ? 1 : count_at(L, index + 1);
    luaL_argcheck(L, first >= 0 && width > 0 && first + width <= 32, index, "the bits must lie from 0 to 31");
    return shifted_left(shifted_left(UINT32_MAX, width - 32), first);
}

static int extract(lua_State *L)
{
    return give(L, shifted_left(bits_at(L, 1) & mask_at(L, 2), -count_at(L, 2)));
}

static int replace(lua_State *L)
{
    uint32_t mask = mask_at(L, 3);
    return give(L, (bits_at(L, 1) & ~mask) | (shifted_left(bits_at(L, 2), count_at(L, 3)) & mask));
}

static int countlz(lua_State *L)
{
    uint32_t bits = bits_at(L, 1);
    return give(L, bits ? (uint32_t)__builtin_clz(bits) : 32);
}

static int countrz(lua_State *L)
{
    uint32_t bits = bits_at(L, 1);
    return give(L, bits ? (uint32_t)__builtin_ctz(bits) : 32);
}

static int byteswap(lua_State *L)
{
    return give(L, __builtin_bswap32(bits_at(L, 1)));
}

int fray_bit32_open(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"band", band},       {"btest", btest},     {"bor", bor},           {"bxor", bxor},
        {"bnot", bnot},       {"lshift", lshift},   {"rshift", rshift},     {"arshift", arshift},
        {"lrotate", lrotate}, {"rrotate", rrotate}, {"extract", extract},   {"replace", replace},
        {"countlz", countlz}, {"countrz", countrz}, {"byteswap", byteswap}, {0}};
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    return 1;
}
