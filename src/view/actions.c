#include "view/actions.h"

#include "schema/literal.h"

// The engine's own come first in the list, in this order.
enum { FORWARD, BACK, LEFT, RIGHT, JUMP, SPRINT, BUILT_IN };

static const struct {
    const char *name, *key, *second;
} built_in[BUILT_IN] = {
    {"forward", "w", "up"},  {"back", "s", "down"},      {"left", "a", "left"},
    {"right", "d", "right"}, {"jump", "space", "pad_a"}, {"sprint", "shift", "pad_ls"},
};

static FrayValue find_player(FrayChecker *checker, const char *name)
{
    const FrayKernel *kernel = checker->context;
    FRAY_EACH (player, kernel->players.list)
        if (strcmp(fray_name_of(kernel, *player), name) == 0) return fray_entity(*player);
    return FRAY_NIL_VALUE;
}

static const FrayEvent *read_request(FrayKernel *kernel, const char *line, FrayValue *payload)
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
    const FrayEvent *request = read_request(kernel, line, &payload);
    return request && fray_send(request, fray_as_record(payload), NULL) == FRAY_OK;
}

static void fire(FrayActions *actions, FrayAction *action, bool down)
{
    FrayKernel *kernel = actions->kernel;
    action->pressed |= down;
    if (down && !fray_is_nil(action->request) && !fray_request_typed(kernel, fray_as_text(action->request)))
        fray_report(kernel);
    FrayValue handler = down ? action->on_press : action->on_release;
    if (!fray_is_nil(handler)) fray_run_task(kernel, handler, &fray_type_action, NULL, (FrayDuty){0});
}

bool fray_actions_trigger(FrayActions *actions, const char *name, bool down)
{
    bool found = false;
    FRAY_EACH (action, actions->list) {
        if (strcmp(action->name, name) != 0) continue;
        fire(actions, action, down);
        found = true;
    }
    return found;
}

// What the player has bound a key to; empty if nothing.
static const char *binding_of(const FrayActions *actions, int key)
{
    FrayValue bindings = fray_setting_value(actions->bindings);
    for (uint32_t i = 0; i < fray_list_count(bindings); i += 2)
        if (fray_key_named(fray_as_text(fray_list_item(bindings, i))) == key)
            return fray_as_text(fray_list_item(bindings, i + 1));
    return "";
}

void fray_actions_key(FrayActions *actions, int key, bool down)
{
    const char *bound = binding_of(actions, key);
    if (*bound && !fray_actions_trigger(actions, bound, down) && down &&
        !fray_request_typed(actions->kernel, bound))
        fray_log(actions->kernel, FRAY_LOG_WARNING, "%s is bound to %s", fray_key_name(key).text,
                 actions->kernel->error.text);
    FRAY_EACH (action, actions->list)
        if (!*bound && (action->key == key || action->pad == key)) fire(actions, action, down);
}

FrayInput fray_actions_input(const FrayActions *actions, const FrayDevices *devices)
{
    float on[BUILT_IN];
    for (int i = 0; i < BUILT_IN; i++) on[i] = actions->list.items[i].pressed;
    for (int key = 0; key < FRAY_KEY_COUNT; key++) {
        if (!devices->held[key]) continue;
        const char *bound = binding_of(actions, key);
        for (int i = 0; i < BUILT_IN; i++) {
            const FrayAction *action = &actions->list.items[i];
            if (*bound ? strcmp(bound, action->name) == 0 : action->key == key || action->pad == key) on[i] = 1;
        }
    }
    FrayVec3 move = fray_camera_heading(&devices->camera, on[RIGHT] - on[LEFT] + devices->stick_right,
                                        on[FORWARD] - on[BACK] + devices->stick_forward);
    return (FrayInput){.move_x = move.x, .move_z = move.z, .jump = on[JUMP] > 0, .sprint = on[SPRINT] > 0};
}

void fray_actions_settle(FrayActions *actions)
{
    FRAY_EACH (action, actions->list) action->pressed = false;
}

bool fray_actions_bind(FrayActions *actions, const char *key_name, const char *to)
{
    FrayKernel *kernel = actions->kernel;
    int key = fray_key_named(key_name);
    if (key < 0) return fray_key_unknown(&kernel->error, key_name);
    bool is_action = false;
    FRAY_EACH (action, actions->list) is_action |= to && strcmp(action->name, to) == 0;
    if (to && !is_action && !read_request(kernel, to, &(FrayValue){0})) return false;

    FrayValue before = fray_setting_value(actions->bindings),
              name = fray_text(&kernel->heap, fray_key_name(key).text);
    FrayList *pairs = fray_list_create(&kernel->heap, fray_list_count(before) + 2);
    pairs->count = 0;
    for (uint32_t i = 0; i < fray_list_count(before); i++)
        if (!fray_equal(fray_list_item(before, i & ~1U), name))
            pairs->items[pairs->count++] = fray_list_item(before, i);
    if (to) {
        pairs->items[pairs->count++] = name;
        pairs->items[pairs->count++] = fray_text(&kernel->heap, to);
    }
    fray_map_sort(pairs);
    fray_set(FRAY_CLIENT, actions->bindings, fray_object(pairs));
    return true;
}

typedef struct ActionOptions {
    FrayValue key, pad, touch, request, on_press, on_release;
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
                         .touch = options->touch,
                         .request = options->request,
                         .on_press = options->on_press,
                         .on_release = options->on_release};
    if (!take_key(kernel, "", options->key, &action.key) || !take_key(kernel, "pad_", options->pad, &action.pad))
        return FRAY_FAILED;
    if (!fray_is_nil(action.request) && !read_request(kernel, fray_as_text(action.request), &(FrayValue){0}))
        return FRAY_FAILED;
    fray_journal_bytes(&kernel->store, &actions->list.count, sizeof actions->list.count);
    FRAY_PUSH(actions->list, action);
    return FRAY_OK;
}

static const FrayField option_fields[] = {
    {FRAY_FIELD(ActionOptions, key, FRAY_OPTIONAL(&fray_type_string))},
    {FRAY_FIELD(ActionOptions, pad, FRAY_OPTIONAL(&fray_type_string))},
    {FRAY_FIELD(ActionOptions, touch, FRAY_OPTIONAL(FRAY_UNION(&fray_type_bool, FRAY_STRING_UP_TO(32))))},
    {FRAY_FIELD(ActionOptions, request, FRAY_OPTIONAL(&fray_type_string))},
    {FRAY_FIELD_AS("onPress", ActionOptions, on_press, FRAY_OPTIONAL(&fray_type_action))},
    {FRAY_FIELD_AS("onRelease", ActionOptions, on_release, FRAY_OPTIONAL(&fray_type_action))},
};
static const FrayField action_parameters[] = {
    {FRAY_FIELD(ActionArgs, name, FRAY_STRING_UP_TO(FRAY_MAX_NAME))},
    {FRAY_FIELD(ActionArgs, options, FRAY_TYPE(FRAY_RECORD_OF(ActionOptions, option_fields)))},
};

static const FrayFunctionDef action_def = {
    .name = "action",
    .signature = FRAY_TYPE(FRAY_CALLBACK_OF(ActionArgs, action_parameters)),
    .fn = declare_action,
    .at_load = true,
    .help = "Has a key or a button send a request, or call a function",
};

static const FrayType *const binding_maps = FRAY_MAP_OF(&fray_type_string, &fray_type_string);

static void declare(FrayModule *module, const void *options)
{
    (void)options;
    FrayActions *actions = module->self;
    actions->kernel = module->kernel;
    module->qualifies_names = true;
    actions->bindings = fray_declare_state(module, &(FrayStateDef){.name = "bindings",
                                                                   .kind = module->kernel->client_kind,
                                                                   .type = binding_maps,
                                                                   .initial = FRAY_EMPTY,
                                                                   .saved = true});
    for (int i = 0; i < BUILT_IN; i++)
        FRAY_PUSH(actions->list, (FrayAction){built_in[i].name, fray_key_named(built_in[i].key),
                                              fray_key_named(built_in[i].second)});
    fray_declare_function(module, &action_def);
}

static void destroy(void *self)
{
    free(((FrayActions *)self)->list.items);
}

const FrayModuleDef fray_actions_module = {
    .name = "actions", .size = sizeof(FrayActions), .declare = declare, .destroy = destroy};
