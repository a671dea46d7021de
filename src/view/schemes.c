// Schemes: sets of actions that are switched on and off together. The one switched on last is the highest.
#include "view/actions.h"

static const char *const built_in[] = {[FRAY_SCHEME_INTERFACE] = "interface",
                                       [FRAY_SCHEME_GAME] = "game",
                                       [FRAY_SCHEME_FLYING] = "flying",
                                       [FRAY_SCHEME_SPECTATING] = "spectating"};

uint32_t fray_scheme_named(FrayActions *actions, const char *name)
{
    FrayKernel *kernel = actions->kernel;
    for (uint32_t i = 0; i < actions->schemes.count; i++)
        if (strcmp(actions->schemes.items[i].name, name) == 0) return i;
    fray_journal_bytes(&kernel->store, &actions->schemes.count, sizeof actions->schemes.count);
    FRAY_PUSH(actions->schemes, (FrayScheme){fray_arena_text(&kernel->arena, name),
                                             fray_arena_text(&kernel->arena, fray_name_in_words(name).text)});
    return actions->schemes.count - 1;
}

int fray_scheme_rank(const FrayActions *actions, uint32_t scheme)
{
    if (scheme == FRAY_SCHEME_INTERFACE) return 0;
    FrayValue on = fray_get(actions->kernel, FRAY_CLIENT, actions->schemes_on);
    for (uint32_t i = fray_list_count(on); i--;) {
        int64_t other = fray_list_item(on, i).integer;
        if (other == scheme) return (int)i + 2;
        if (actions->schemes.items[other].exclusive) return -1;
    }
    return scheme == FRAY_SCHEME_GAME ? 1 : -1;
}

static bool is_on(const FrayActions *actions, uint32_t scheme)
{
    FrayValue on = fray_get(actions->kernel, FRAY_CLIENT, actions->schemes_on);
    for (uint32_t i = 0; i < fray_list_count(on); i++)
        if (fray_list_item(on, i).integer == scheme) return true;
    return scheme <= FRAY_SCHEME_GAME;
}

void fray_scheme_switch(FrayActions *actions, uint32_t scheme, bool on)
{
    if (is_on(actions, scheme) == on) return;
    FrayValue before = fray_setting_value(actions->schemes_on);
    FrayList *after = fray_list_create(&actions->kernel->heap, fray_list_count(before) + 1);
    after->count = 0;
    // Flying is a part of moving, so it goes where an exclusive scheme shuts it out with the rest.
    if (on && scheme == FRAY_SCHEME_FLYING) after->items[after->count++] = fray_int(scheme);
    for (uint32_t i = 0; i < fray_list_count(before); i++)
        if (fray_list_item(before, i).integer != scheme) after->items[after->count++] = fray_list_item(before, i);
    if (on && scheme != FRAY_SCHEME_FLYING) after->items[after->count++] = fray_int(scheme);
    fray_set(FRAY_CLIENT, actions->schemes_on, fray_object(after));
}

typedef struct SchemeOptions {
    FrayValue label, exclusive;
} SchemeOptions;

typedef struct SchemeArgs {
    FrayValue name, options;
    bool on;
} SchemeArgs;

static FrayStatus declare_scheme(FrayCall *call)
{
    FrayActions *actions = call->self;
    const SchemeArgs *args = call->args;
    const SchemeOptions *options = fray_as_record(args->options);
    uint32_t position = fray_scheme_named(actions, fray_as_text(args->name));
    FrayScheme *scheme = &actions->schemes.items[position];
    if (!options) return FRAY_OK;
    if (options->exclusive.integer && position <= FRAY_SCHEME_GAME)
        return fray_fail(call->kernel, "%s is always on, so it cannot be exclusive", scheme->name);
    if (!fray_is_nil(options->exclusive)) scheme->exclusive = options->exclusive.integer;
    if (!fray_is_nil(options->label))
        scheme->label = fray_arena_text(&call->kernel->arena, fray_as_text(options->label));
    return FRAY_OK;
}

static bool find_scheme(const FrayCall *call, uint32_t *scheme)
{
    const FrayActions *actions = call->self;
    FraySuggestion suggestion = {.typed = fray_as_text(((const SchemeArgs *)call->args)->name)};
    for (*scheme = 0; *scheme < actions->schemes.count; ++*scheme)
        if (strcmp(actions->schemes.items[*scheme].name, suggestion.typed) == 0) return true;
    FRAY_EACH (known, actions->schemes) fray_suggest(&suggestion, known->name);
    return fray_problem(&call->kernel->error, "there is no scheme \"%s\"%s", suggestion.typed, suggestion.text);
}

static FrayStatus set_scheme(FrayCall *call)
{
    const SchemeArgs *args = call->args;
    uint32_t scheme;
    if (!find_scheme(call, &scheme)) return FRAY_FAILED;
    if (scheme < FRAY_COUNT(built_in))
        return fray_fail(call->kernel, "the engine switches %s; to shut it out, switch on an exclusive scheme",
                         built_in[scheme]);
    fray_scheme_switch(call->self, scheme, args->on);
    return FRAY_OK;
}

static FrayStatus scheme_is_on(FrayCall *call)
{
    uint32_t scheme;
    if (!find_scheme(call, &scheme)) return FRAY_FAILED;
    call->result = fray_bool(is_on(call->self, scheme));
    return FRAY_OK;
}

static const FrayType scheme_name = {.kind = FRAY_TYPE_STRING, .has_max = true, .max = FRAY_MAX_NAME};
static const FrayType positions = {.kind = FRAY_TYPE_LIST, .element = &fray_type_int};
static const FrayField option_fields[] = {
    {FRAY_FIELD(SchemeOptions, label, FRAY_OPTIONAL(FRAY_STRING_UP_TO(64)))},
    {FRAY_FIELD(SchemeOptions, exclusive, FRAY_OPTIONAL(&fray_type_bool))},
};
static const FrayField scheme_parameters[] = {
    {FRAY_FIELD(SchemeArgs, name, &scheme_name)},
    {FRAY_FIELD(SchemeArgs, options, FRAY_OPTIONAL(FRAY_TYPE(FRAY_RECORD_OF(SchemeOptions, option_fields))))},
};
static const FrayField set_parameters[] = {{FRAY_FIELD(SchemeArgs, name, &scheme_name)},
                                           {FRAY_FIELD(SchemeArgs, on, &fray_type_bool)}};
static const FrayField ask_parameters[] = {{FRAY_FIELD(SchemeArgs, name, &scheme_name)}};

static const FrayFunctionDef functions[] = {
    {.name = "scheme",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(SchemeArgs, scheme_parameters)),
     .fn = declare_scheme,
     .at_load = true,
     .help = "Declares a set of actions that are switched on and off together"},
    {.name = "set_scheme",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(SchemeArgs, set_parameters)),
     .fn = set_scheme,
     .help = "Switches a scheme on, above the others, or off"},
    {.name = "scheme_is_on",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(SchemeArgs, ask_parameters), .element = &fray_type_bool),
     .fn = scheme_is_on,
     .reads_only = true,
     .help = "Whether a scheme is switched on"},
};

void fray_schemes_declare(FrayModule *module)
{
    FrayActions *actions = module->self;
    actions->schemes_on = fray_declare_state(module, &(FrayStateDef){.name = "schemes_on",
                                                                     .kind = module->kernel->client_kind,
                                                                     .type = &positions,
                                                                     .initial = FRAY_EMPTY,
                                                                     .hidden = true});
    for (size_t i = 0; i < FRAY_COUNT(built_in); i++) fray_scheme_named(actions, built_in[i]);
    FRAY_DECLARE_FUNCTIONS(module, functions);
}
