#include "view/actions.h"

#include "schema/literal.h"

static const struct {
    const char *name, *label, *key, *spare_key, *pad, *touch;
} built_in[] = {
    [FRAY_ACTION_FORWARD] = {"forward", "Forward", "w", "up", ""},
    [FRAY_ACTION_BACK] = {"back", "Back", "s", "down", ""},
    [FRAY_ACTION_LEFT] = {"left", "Left", "a", "left", ""},
    [FRAY_ACTION_RIGHT] = {"right", "Right", "d", "right", ""},
    [FRAY_ACTION_JUMP] = {"jump", "Jump", "space", "", "pad_a", "Jump"},
    [FRAY_ACTION_SPRINT] = {"sprint", "Sprint", "shift", "", "pad_ls"},
    [FRAY_ACTION_DESCEND] = {"descend", "Fly down", "c", "", "pad_b", "Down"},
};

static FrayValue find_player(FrayChecker *checker, const char *name)
{
    const FrayKernel *kernel = checker->context;
    FRAY_EACH (player, kernel->players.list)
        if (strcmp(fray_name_of(kernel, *player), name) == 0) return fray_entity(*player);
    return FRAY_NIL_VALUE;
}

const FrayEvent *fray_request_read(FrayKernel *kernel, const char *line, FrayValue *payload)
{
    const FrayEvent *request = fray_find_event(kernel, fray_take_word(&line).text, true);
    FrayChecker checker = fray_checker(kernel);
    checker.find_player = find_player;
    if (!request || fray_literal_read_typed(&checker, request->payload, line, payload)) return request;
    fray_problem_inside(&kernel->error, "%s", request->name);
    return NULL;
}

bool fray_request_typed(FrayKernel *kernel, const char *line)
{
    FrayValue payload;
    const FrayEvent *request = fray_request_read(kernel, line, &payload);
    return request && fray_send(request, fray_as_record(payload), NULL) == FRAY_OK;
}

FrayAction *fray_action_find(const FrayActions *actions, const char *name)
{
    FrayAction *found = NULL;
    FRAY_EACH (action, actions->list)
        if (fray_action_is_named(action, name) &&
            (!found || fray_scheme_rank(actions, action->scheme) > fray_scheme_rank(actions, found->scheme)))
            found = action;
    if (found) return found;
    FraySuggestion suggestion = {.typed = name};
    FRAY_EACH (action, actions->list) fray_suggest(&suggestion, action->name);
    fray_problem(&actions->kernel->error, "there is no action \"%.64s\"%s", name, suggestion.text);
    return NULL;
}

// The scheme that a key goes to, or -1.
static int64_t scheme_taking(const FrayActions *actions, int key)
{
    int64_t scheme = -1;
    int highest = -1;
    FRAY_EACH (action, actions->list) {
        int rank = fray_scheme_rank(actions, action->scheme);
        if (rank > highest && fray_action_has_key(actions, action, key)) scheme = action->scheme, highest = rank;
    }
    return scheme;
}

static void fire(FrayActions *actions, FrayAction *action, int presser, bool down)
{
    FrayKernel *kernel = actions->kernel;
    if (fray_bit(action->pressers, (uint32_t)presser) == down) return;
    fray_bit_set(action->pressers, (uint32_t)presser, down);
    actions->devices->changes++;
    action->tapped |= down;
    if (down && !fray_is_nil(action->request) && !fray_request_typed(kernel, fray_as_text(action->request)))
        fray_report(kernel);
    FrayValue handler = down ? action->on_press : action->on_release;
    if (!fray_is_nil(handler)) fray_run_task(kernel, handler, &fray_type_action, NULL, (FrayDuty){0});
}

// A handler may switch schemes, so the scheme is chosen before any runs: one press never enters and leaves.
bool fray_actions_trigger(FrayActions *actions, const char *name, bool down)
{
    const FrayAction *found = fray_action_find(actions, name);
    if (!found || (down && fray_scheme_rank(actions, found->scheme) < 0)) return found != NULL;
    FRAY_EACH (action, actions->list)
        if (fray_action_is_named(action, name) && (!down || action->scheme == found->scheme))
            fire(actions, action, FRAY_FINGER, down);
    return true;
}

bool fray_actions_key(FrayActions *actions, int key, bool down)
{
    const char *bound = fray_binding_of(actions, key);
    if (down && *bound && !fray_action_find(actions, bound)) {
        if (!fray_request_typed(actions->kernel, bound))
            fray_log(actions->kernel, FRAY_LOG_WARNING, "%s is bound to %s", fray_key_name(key),
                     actions->kernel->error.text);
        return true;
    }
    int64_t scheme = scheme_taking(actions, key);
    FRAY_EACH (action, actions->list)
        if (!down || (action->scheme == scheme && fray_action_has_key(actions, action, key)))
            fire(actions, action, key, down);
    return scheme >= 0;
}

// It goes by where the keys lead now, so one that was down before its scheme came on counts.
static bool is_held(const FrayActions *actions, const FrayAction *action)
{
    if (fray_scheme_rank(actions, action->scheme) < 0) return false;
    const bool *held = actions->devices->held, *key = held;
    for (; (key = memchr(key, true, (size_t)(held + FRAY_KEY_COUNT - key))); key++)
        if (fray_action_has_key(actions, action, (int)(key - held)) &&
            scheme_taking(actions, (int)(key - held)) == action->scheme)
            return true;
    return fray_bit(action->pressers, FRAY_FINGER);
}

FrayIntent fray_actions_intent(const FrayActions *actions)
{
    if (fray_scheme_rank(actions, FRAY_SCHEME_GAME) < 0) return (FrayIntent){.jump = false};
    float on[FRAY_COUNT(built_in)];
    for (size_t i = 0; i < FRAY_COUNT(built_in); i++)
        on[i] = actions->list.items[i].tapped || is_held(actions, &actions->list.items[i]) ? 1 : 0;
    FrayTilt stick = fray_devices_move(actions->devices);
    return (FrayIntent){.move = {on[FRAY_ACTION_RIGHT] - on[FRAY_ACTION_LEFT] + stick.right,
                                 on[FRAY_ACTION_FORWARD] - on[FRAY_ACTION_BACK] + stick.up},
                        .jump = on[FRAY_ACTION_JUMP] > 0,
                        .sprint = on[FRAY_ACTION_SPRINT] > 0 || actions->devices->touch_sprints,
                        .descend = on[FRAY_ACTION_DESCEND] > 0};
}

void fray_actions_settle(FrayActions *actions)
{
    for (size_t i = 0; i < FRAY_COUNT(built_in); i++) actions->list.items[i].tapped = false;
}

static void add_action(FrayActions *actions, FrayAction action)
{
    FrayKernel *kernel = actions->kernel;
    action.id = fray_arena_format(&kernel->arena, "%s.%s", actions->schemes.items[action.scheme].name, action.name);
    fray_journal_bytes(&kernel->store, &actions->list.count, sizeof actions->list.count);
    FRAY_PUSH(actions->list, action);
}

typedef struct ActionOptions {
    FrayValue key, pad, touch, label, scheme, request, on_press, on_release;
} ActionOptions;

typedef struct ActionArgs {
    FrayValue name, options;
} ActionArgs;

static bool take_key(FrayKernel *kernel, const char *prefix, FrayValue given, int *key)
{
    FrayProblem name;
    fray_problem(&name, "%s%s", fray_starts_with(fray_as_text(given), prefix) ? "" : prefix, fray_as_text(given));
    *key = fray_is_nil(given) ? -1 : fray_key_named(name.text);
    return fray_is_nil(given) || *key >= 0 || fray_key_unknown(&kernel->error, name.text);
}

static FrayStatus declare_action(FrayCall *call)
{
    FrayActions *actions = call->self;
    FrayKernel *kernel = call->kernel;
    const ActionArgs *args = call->args;
    const ActionOptions *options = fray_as_record(fray_heap_keep(&kernel->heap, args->options));
    FrayAction action = {.name = fray_arena_text(&kernel->arena, fray_as_text(args->name)),
                         .label = fray_as_text(options->label),
                         .scheme = fray_is_nil(options->scheme)
                                       ? FRAY_SCHEME_GAME
                                       : fray_scheme_named(actions, fray_as_text(options->scheme)),
                         .spare_key = -1,
                         .request = options->request,
                         .on_press = options->on_press,
                         .on_release = options->on_release};
    if (!*action.label) action.label = fray_arena_text(&kernel->arena, fray_name_in_words(action.name).text);
    FrayValue touch = fray_is_nil(options->touch) ? fray_bool(false) : fray_choice_value(options->touch);
    action.touch = touch.tag == FRAY_STRING ? fray_as_text(touch) : touch.integer ? action.label : NULL;
    if (!take_key(kernel, "", options->key, &action.key) || !take_key(kernel, "pad_", options->pad, &action.pad))
        return FRAY_FAILED;
    if (!fray_is_nil(action.request) && !fray_request_read(kernel, fray_as_text(action.request), &(FrayValue){0}))
        return FRAY_FAILED;
    add_action(actions, action);
    return FRAY_OK;
}

static FrayStatus ask_held(FrayCall *call)
{
    const FrayActions *actions = call->self;
    const char *name = fray_as_text(((const ActionArgs *)call->args)->name);
    if (!fray_action_find(actions, name)) return FRAY_FAILED;
    fray_observe_counter(call->kernel, &actions->devices->changes);
    call->result = fray_bool(false);
    FRAY_EACH (action, actions->list)
        if (fray_action_is_named(action, name) && is_held(actions, action)) call->result = fray_bool(true);
    return FRAY_OK;
}

static FrayStatus ask_device(FrayCall *call)
{
    const FrayDevices *devices = ((const FrayActions *)call->self)->devices;
    fray_observe_counter(call->kernel, &devices->swaps);
    call->result = fray_int(devices->in_hand);
    return FRAY_OK;
}

static const FrayField tilt_fields[] = {{FRAY_FIELD(FrayTilt, right, &fray_type_number)},
                                        {FRAY_FIELD_AS("forward", FrayTilt, up, &fray_type_number)}};
static const FrayType tilt_type = {FRAY_RECORD_OF(FrayTilt, tilt_fields)};

static FrayStatus ask_stick(FrayCall *call)
{
    FrayTilt tilt = fray_devices_move(((const FrayActions *)call->self)->devices);
    fray_observe_counter(call->kernel, &call->kernel->tick);
    call->result = fray_object(fray_record_create(&call->kernel->heap, &tilt_type, &tilt));
    return FRAY_OK;
}

static const FrayField option_fields[] = {
    {FRAY_FIELD(ActionOptions, key, FRAY_OPTIONAL(&fray_type_string))},
    {FRAY_FIELD(ActionOptions, pad, FRAY_OPTIONAL(&fray_type_string))},
    {FRAY_FIELD(ActionOptions, touch, FRAY_OPTIONAL(FRAY_UNION(&fray_type_bool, FRAY_STRING_UP_TO(32))))},
    {FRAY_FIELD(ActionOptions, label, FRAY_OPTIONAL(FRAY_STRING_UP_TO(64)))},
    {FRAY_FIELD(ActionOptions, scheme, FRAY_OPTIONAL(FRAY_STRING_UP_TO(FRAY_MAX_NAME)))},
    {FRAY_FIELD(ActionOptions, request, FRAY_OPTIONAL(&fray_type_string))},
    {FRAY_FIELD_AS("onPress", ActionOptions, on_press, FRAY_OPTIONAL(&fray_type_action))},
    {FRAY_FIELD_AS("onRelease", ActionOptions, on_release, FRAY_OPTIONAL(&fray_type_action))},
};
static const FrayField action_parameters[] = {
    {FRAY_FIELD(ActionArgs, name, FRAY_STRING_UP_TO(FRAY_MAX_NAME))},
    {FRAY_FIELD(ActionArgs, options, FRAY_TYPE(FRAY_RECORD_OF(ActionOptions, option_fields)))},
};
static const FrayField held_parameters[] = {{FRAY_FIELD_AS("action", ActionArgs, name, &fray_type_string)}};

static const FrayFunctionDef functions[] = {
    {.name = "action",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(ActionArgs, action_parameters)),
     .fn = declare_action,
     .at_load = true,
     .help = "Has a key or a button send a request, or call a function"},
    {.name = "is_held",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(ActionArgs, held_parameters), .element = &fray_type_bool),
     .fn = ask_held,
     .reads_only = true,
     .help = "Whether the player is holding an action down"},
    {.name = "device",
     .signature = FRAY_TYPE(.kind = FRAY_TYPE_CALLBACK, .element = FRAY_ENUM(FRAY_DEVICE_NAMES)),
     .fn = ask_device,
     .reads_only = true,
     .help = "The device that the player last used"},
    {.name = "stick",
     .signature = FRAY_TYPE(.kind = FRAY_TYPE_CALLBACK, .element = &tilt_type),
     .fn = ask_stick,
     .reads_only = true,
     .help = "How far the stick that moves the player is pushed"},
};

static void declare(FrayModule *module, const void *options)
{
    (void)options;
    FrayActions *actions = module->self;
    actions->kernel = module->kernel;
    module->qualifies_names = true;
    fray_schemes_declare(module);
    fray_bindings_declare(module);
    for (size_t i = 0; i < FRAY_COUNT(built_in); i++)
        add_action(actions, (FrayAction){.name = built_in[i].name,
                                         .label = built_in[i].label,
                                         .scheme = i == FRAY_ACTION_DESCEND ? FRAY_SCHEME_FLYING : FRAY_SCHEME_GAME,
                                         .key = fray_key_named(built_in[i].key),
                                         .spare_key = fray_key_named(built_in[i].spare_key),
                                         .pad = fray_key_named(built_in[i].pad),
                                         .touch = built_in[i].touch});
    FRAY_DECLARE_FUNCTIONS(module, functions);
}

static void destroy(void *self)
{
    free(((FrayActions *)self)->list.items);
    free(((FrayActions *)self)->schemes.items);
}

const FrayModuleDef fray_actions_module = {
    .name = "actions", .size = sizeof(FrayActions), .declare = declare, .destroy = destroy};
