#include "view/keys.h"

#include <ctype.h>
#include <stdio.h>

static const char names[] =
    "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 "
    "f12 "
    "space enter tab escape backspace shift control alt capslock up down left right insert delete home end pageup "
    "pagedown minus equal comma period slash backslash semicolon quote backquote bracketleft bracketright "
    "numpad0 numpad1 numpad2 numpad3 numpad4 numpad5 numpad6 numpad7 numpad8 numpad9 "
    "mouse1 mouse2 mouse3 mouse4 mouse5 "
    "pad_a pad_b pad_x pad_y pad_lb pad_rb pad_lt pad_rt pad_back pad_start pad_ls pad_rs pad_up pad_down pad_left "
    "pad_right";

static const struct {
    const char *spelling, *name;
} spellings[] = {
    {"shiftleft", "shift"},
    {"shiftright", "shift"},
    {"controlleft", "control"},
    {"controlright", "control"},
    {"ctrl", "control"},
    {"altleft", "alt"},
    {"altright", "alt"},
    {"numpadenter", "enter"},
    {"return", "enter"},
    {"esc", "escape"},
    {" ", "space"},
    {"-", "minus"},
    {"=", "equal"},
    {",", "comma"},
    {".", "period"},
    {"/", "slash"},
    {"\\", "backslash"},
    {";", "semicolon"},
    {"'", "quote"},
    {"`", "backquote"},
    {"[", "bracketleft"},
    {"]", "bracketright"},
};

int fray_key_named(const char *name)
{
    static const char *const prefixes[] = {"key", "digit", "arrow"};
    char lower[24] = "";
    for (size_t i = 0; name[i] && i < sizeof lower - 1; i++) lower[i] = (char)tolower((uint8_t)name[i]);
    const char *wanted = lower, *rest = names;
    for (size_t i = 0; i < FRAY_COUNT(prefixes); i++)
        if (fray_starts_with(lower, prefixes[i])) wanted += strlen(prefixes[i]);
    for (size_t i = 0; i < FRAY_COUNT(spellings); i++)
        if (strcmp(lower, spellings[i].spelling) == 0) wanted = spellings[i].name;
    for (int key = 0; *rest; key++)
        if (strcmp(fray_take_word(&rest).text, wanted) == 0) return key;
    return -1;
}

FrayPhrase fray_key_name(int key)
{
    const char *rest = names;
    while (key--) fray_take_word(&rest);
    return fray_take_word(&rest);
}

bool fray_key_unknown(FrayProblem *problem, const char *name)
{
    FraySuggestion suggestion = {.typed = name};
    for (const char *rest = names; *rest;) fray_suggest(&suggestion, fray_take_word(&rest).text);
    return fray_problem(problem, "there is no key \"%.40s\"%s", name, suggestion.text);
}
