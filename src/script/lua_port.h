// Lua's configuration, which lua.h includes. cmake/lua.cmake makes the edits that these macros serve.
#pragma once

#undef LUA_IDSIZE
#define LUA_IDSIZE 256 // Errors name the whole path.

// Nothing may depend on an address or a clock: not the string hash, the sort's pivot, or which strings are cached.
#define luai_makeseed(L) 0x66726179U
#define l_randomizePivot() 0x9e3779b9U
#define STRCACHE_N 1
#define STRCACHE_M 2

#define LUA_COMPAT_MATHLIB // Luau kept `math.pow` and its fellows.

#undef lua_number2str
#define lua_number2str(text, size, number) fray_lua_write_number(text, size, number)
int fray_lua_write_number(char *text, size_t size, double number);

#ifdef __wasm__
// WebAssembly has no longjmp, so errors unwind as JavaScript exceptions.
__attribute__((import_module("fray"), import_name("throw"), noreturn)) void fray_wasm_throw(void);
void fray_wasm_protect(void (*body)(struct lua_State *L, void *data), struct lua_State *L, void *data);
#define LUAI_THROW(L, jump) fray_wasm_throw()
#define LUAI_TRY(L, jump, body) fray_wasm_protect(f, L, ud)
#define luai_jmpbuf int
#define l_signalT int
#else
// The plain forms also save the signal mask on some systems, which is a system call.
#define LUAI_THROW(L, jump) _longjmp((jump)->b, 1)
#define LUAI_TRY(L, jump, body)                                                                                    \
    if (_setjmp((jump)->b) == 0) {                                                                                 \
        body                                                                                                       \
    }
#define luai_jmpbuf jmp_buf
#endif

#define FRAY_LUA_FROZEN (1 << 6) // The one bit of a table's flags that Lua leaves free.
#define FRAY_LUA_NOTE_LINE (void)0
int fray_lua_frozen_error(struct lua_State *L);
#define fray_lua_refuse_frozen(L, table)                                                                           \
    if (__builtin_expect((table)->flags & FRAY_LUA_FROZEN, 0)) {                                                   \
        FRAY_LUA_NOTE_LINE;                                                                                        \
        fray_lua_frozen_error(L);                                                                                  \
    }

/// Counts work done in C, in instructions. Every thread's extra space points at its script, which begins with
/// the credit that is left until the next look at the budget.
void fray_lua_credit_spent(struct lua_State *L);
#define fray_lua_spend(L, instructions) (fray_lua_owe(L, instructions) < 0 ? fray_lua_credit_spent(L) : (void)0)
/// The same where no error may be raised. The budget is looked at by the next hook or `fray_lua_spend`.
#define fray_lua_owe(L, instructions) (**(long long **)((char *)(L)-LUA_EXTRASPACE) -= (long long)(instructions))
/// For a value that is about to be compared, or looked up as a key.
#define fray_lua_owe_text(L, value) (ttislngstring(value) ? fray_lua_owe(L, tsvalue(value)->u.lnglen / 128) : 0)
