// Reading the names that a maker gives to a file's nodes.
#include "world/baked.h"

static const char SEPARATORS[] = " _-.", DIGITS[] = "0123456789";

// Latin, Greek and Cyrillic capitals, whose small letters also take two bytes.
static unsigned small_letter(unsigned code)
{
    if ((code >= 0xC0 && code <= 0xDE && code != 0xD7) || (code >= 0x391 && code <= 0x3AB) ||
        (code >= 0x410 && code <= 0x42F))
        return code + 0x20;
    if (code >= 0x400 && code <= 0x40F) return code + 0x50;
    if ((code >= 0x100 && code <= 0x137 && code != 0x130) || (code >= 0x14A && code <= 0x177)) return code | 1;
    if ((code >= 0x139 && code <= 0x148) || (code >= 0x179 && code <= 0x17E)) return code + (code & 1);
    return code;
}

static void lower(char *text)
{
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        if (*at >= 'A' && *at <= 'Z') *at += 'a' - 'A';
        if ((at[0] & 0xE0) != 0xC0 || !at[1]) continue;
        unsigned code = small_letter((at[0] & 0x1FU) << 6 | (at[1] & 0x3FU));
        at[0] = (unsigned char)(0xC0 | code >> 6);
        at[1] = (unsigned char)(0x80 | (code & 0x3F));
    }
}

// Takes off Blender's `.001` and the suffixes that give a role, in whatever order they come.
static unsigned strip_suffixes(char *text)
{
    unsigned roles = 0;
    for (size_t start = strlen(text); start--;) {
        if (!strchr(SEPARATORS, text[start])) continue;
        const char *word = text + start + 1;
        if (strcmp(word, "nocol") == 0)
            roles |= FRAY_NODE_PASSABLE;
        else if (strcmp(word, "colonly") == 0)
            roles |= FRAY_NODE_UNSEEN;
        else if (*word && (text[start] != '.' || strlen(word) < 3 || word[strspn(word, DIGITS)]))
            break;
        text[start] = 0;
    }
    return roles;
}

static FrayPhrase key_of(const char *plain)
{
    FrayPhrase key = {0};
    for (char *to = key.text; *plain; plain++)
        if (!strchr(SEPARATORS, *plain))
            *to++ = *plain;
        else if (to > key.text && to[-1] != ' ')
            *to++ = ' ';
    return key;
}

static bool skip_word(const char **text, const char *word)
{
    if (!fray_starts_with(*text, word)) return false;
    *text += strlen(word);
    *text += **text == ' ';
    return true;
}

// A mesh such as "Spawn room" is part of the level, so a mesh's name may say no more than its team and number.
static void read_spawn(FrayNodeName *name, bool has_mesh)
{
    const char *rest = name->key.text;
    if (!skip_word(&rest, "spawn")) return;
    skip_word(&rest, "point");
    bool is_word_apart = rest[-1] == ' ';
    size_t digits = skip_word(&rest, "team") ? strspn(rest, DIGITS) : 0;
    if (digits && digits < 10) name->team = (int)strtol(rest, NULL, 10);
    if (!rest[strspn(rest, "0123456789 ")] || (is_word_apart && !has_mesh)) name->roles |= FRAY_NODE_SPAWN;
}

FrayNodeName fray_node_name(const char *name, bool has_mesh)
{
    FrayNodeName read = {.team = -1};
    name += strspn(name, SEPARATORS);
    memcpy(read.plain.text, name, fray_utf8_fit(name, strlen(name), 128));
    lower(read.plain.text);
    read.roles = strip_suffixes(read.plain.text);
    read.key = key_of(read.plain.text);
    read_spawn(&read, has_mesh);
    if (fray_starts_with(read.key.text, "zone ")) {
        read.roles |= FRAY_NODE_ZONE;
        read.zone_name = strlen("zone") + strspn(read.plain.text + strlen("zone"), SEPARATORS);
    }
    return read;
}
