// Making, dressing and removing things.
#include "world/world.h"

#include <math.h>

const FrayType fray_type_position = {
    .kind = FRAY_TYPE_VECTOR, .has_min = true, .min = -1e6, .has_max = true, .max = 1e6};
const FrayType fray_type_colour = {.kind = FRAY_TYPE_STRING, .has_max = true, .max = 32};
const FrayType fray_type_amount = {.kind = FRAY_TYPE_NUMBER, .has_min = true, .min = 0};
static const FrayType model_name = {.kind = FRAY_TYPE_NAME, .name = "model"};
static const FrayType spin_rate = {
    .kind = FRAY_TYPE_NUMBER, .has_min = true, .min = -3600, .has_max = true, .max = 3600};

static const FrayValue white = FRAY_TEXT("white");
static const char *const models[] = {"box",  "sphere", "cylinder", "cone",   "capsule", "ring",
                                     "coin", "crate",  "flag",     "rocket", "tree"};

static const FrayField place_fields[] = {
    {FRAY_FIELD(FrayPlace, position, &fray_type_position), .read_by = FRAY_EVERYONE, .coarse = true}};
static const FrayField facing_fields[] = {
    {FRAY_FIELD(FrayFacing, facing, FRAY_INT_IN(0, 359)), .read_by = FRAY_EVERYONE, .read_only = true,
     .help = "set_look { facing = 90 } turns it"},
};
static const FrayField look_fields[] = {
    {FRAY_FIELD(FrayLook, model, FRAY_OPTIONAL(&model_name)), .read_by = FRAY_EVERYONE, .hidden = true},
    {FRAY_FIELD(FrayLook, colour, FRAY_OPTIONAL(&fray_type_colour)), .read_by = FRAY_EVERYONE, .hidden = true},
    {FRAY_FIELD(FrayLook, outline, FRAY_OPTIONAL(&fray_type_colour)), .read_by = FRAY_EVERYONE, .hidden = true},
    {FRAY_FIELD(FrayLook, size, &fray_type_vector), .read_by = FRAY_EVERYONE, .hidden = true},
    {FRAY_FIELD(FrayLook, spin, &spin_rate), .read_by = FRAY_EVERYONE, .hidden = true},
    {FRAY_FIELD(FrayLook, name_tag, &fray_type_bool), .read_by = FRAY_EVERYONE, .hidden = true},
    {FRAY_FIELD(FrayLook, health_bar, &fray_type_bool), .read_by = FRAY_EVERYONE, .hidden = true},
};

static const FrayType place_row = {FRAY_RECORD_OF(FrayPlace, place_fields)};
static const FrayType facing_row = {FRAY_RECORD_OF(FrayFacing, facing_fields)};
static const FrayType look_row = {FRAY_RECORD_OF(FrayLook, look_fields),
                                  .defaults =
                                      &(const FrayLook){.size = {1, 1, 1}, .name_tag = true, .health_bar = true}};

void fray_world_face(FrayWorld *world, FrayEntity entity, double degrees)
{
    ((FrayFacing *)fray_write(world->facing, entity))->facing = ((int32_t)lrint(fmod(degrees, 360)) + 360) % 360;
}

FrayEntity fray_world_spawn(FrayWorld *world, FrayKind *base, const FrayThingOptions *options)
{
    FrayKernel *kernel = world->kernel;
    FrayKind *kind = fray_is_nil(options->kind) ? base : fray_find_kind(kernel, fray_as_text(options->kind));
    if (!kind) return FRAY_NO_ENTITY;
    if (!fray_kind_is(kind, base) || kind == kernel->player_kind) {
        fray_fail(kernel, "the kind \"%s\" was not declared as a %s", kind->name, base->name);
        return FRAY_NO_ENTITY;
    }
    FrayEntity entity = fray_spawn(kernel, kind);
    if (!entity.index) return entity;
    ((FrayPlace *)fray_write(world->place, entity))->position = options->position;
    if (options->facing != 0) fray_world_face(world, entity, options->facing);
    if (options->owner.index)
        ((FrayOwnership *)fray_write(kernel->sight.ownership, entity))->owner = options->owner;
    if (!fray_is_nil(options->read_by))
        ((FrayVisibility *)fray_write(kernel->sight.visibility, entity))->read_by = options->read_by;
    return entity;
}

// Whatever is nil stays as it is.
typedef struct LookChanges {
    FrayValue model, colour, outline, size, spin, name_tag, health_bar, facing;
} LookChanges;

typedef struct ModelOptions {
    FrayThingOptions thing;
    LookChanges look;
} ModelOptions;

typedef struct ModelArgs {
    FrayValue name, options;
} ModelArgs;

typedef struct LookArgs {
    FrayEntity entity;
    FrayValue options;
} LookArgs;

static void change_look(FrayWorld *world, FrayEntity entity, const LookChanges *changes)
{
    if (!fray_is_nil(changes->facing)) fray_world_face(world, entity, changes->facing.number);
    FrayLook *look = fray_write(world->look, entity);
    if (!fray_is_nil(changes->model)) look->model = changes->model;
    if (!fray_is_nil(changes->colour)) look->colour = changes->colour;
    if (!fray_is_nil(changes->spin)) look->spin = (float)changes->spin.number;
    if (!fray_is_nil(changes->name_tag)) look->name_tag = changes->name_tag.integer;
    if (!fray_is_nil(changes->health_bar)) look->health_bar = changes->health_bar.integer;
    if (!fray_is_nil(changes->size)) {
        FrayValue size = fray_choice_value(changes->size);
        float side = (float)size.number;
        look->size = size.tag == FRAY_VECTOR ? fray_as_vector(size) : (FrayVec3){side, side, side};
    }
    if (!fray_is_nil(changes->outline)) {
        FrayValue outline = fray_choice_value(changes->outline);
        look->outline = outline.tag == FRAY_STRING ? outline : outline.integer ? white : FRAY_NIL_VALUE;
    }
}

static FrayStatus model(FrayCall *call)
{
    FrayWorld *world = call->self;
    const ModelArgs *args = call->args;
    ModelOptions options =
        fray_is_nil(args->options) ? (ModelOptions){0} : *(const ModelOptions *)fray_as_record(args->options);
    FrayEntity prop = fray_world_spawn(world, world->prop, &options.thing);
    if (!prop.index) return FRAY_FAILED;
    options.look.model = args->name;
    change_look(world, prop, &options.look);
    call->result = fray_entity(prop);
    return FRAY_OK;
}

static FrayStatus set_look(FrayCall *call)
{
    const LookArgs *args = call->args;
    change_look(call->self, args->entity, fray_as_record(args->options));
    return FRAY_OK;
}

static FrayStatus remove_thing(FrayCall *call)
{
    FrayEntity entity = ((const LookArgs *)call->args)->entity;
    if (fray_is_person(call->kernel, entity))
        return fray_fail(call->kernel, "a person cannot be removed: kick them");
    fray_store_remove(&call->kernel->store, entity);
    return FRAY_OK;
}

#define LOOK_FIELDS(Struct, prefix)                                                                                \
    {FRAY_FIELD_AS("colour", Struct, prefix colour, FRAY_OPTIONAL(&fray_type_colour))},                            \
        {FRAY_FIELD_AS("outline", Struct, prefix outline,                                                          \
                       FRAY_OPTIONAL(FRAY_UNION(&fray_type_bool, &fray_type_colour)))},                            \
        {FRAY_FIELD_AS("size", Struct, prefix size,                                                                \
                       FRAY_OPTIONAL(FRAY_UNION(FRAY_NUMBER_IN(0, 1e4), FRAY_RANGE(FRAY_TYPE_VECTOR, 0, 1e4))))},  \
    {                                                                                                              \
        FRAY_FIELD_AS("spin", Struct, prefix spin, FRAY_OPTIONAL(&spin_rate))                                      \
    }

static const FrayField model_option_fields[] = {FRAY_THING_FIELDS, LOOK_FIELDS(ModelOptions, look.)};
static const FrayField look_option_fields[] = {
    LOOK_FIELDS(LookChanges, ),
    {FRAY_FIELD(LookChanges, model, FRAY_OPTIONAL(&model_name))},
    {FRAY_FIELD(LookChanges, name_tag, FRAY_OPTIONAL(&fray_type_bool))},
    {FRAY_FIELD(LookChanges, health_bar, FRAY_OPTIONAL(&fray_type_bool))},
    {FRAY_FIELD(LookChanges, facing, FRAY_OPTIONAL(&fray_type_number))},
};

static const FrayType model_options = {FRAY_RECORD_OF(ModelOptions, model_option_fields),
                                       .defaults = &(const ModelOptions){.thing.facing = 0}};
static const FrayField model_parameters[] = {
    {FRAY_FIELD(ModelArgs, name, &model_name)},
    {FRAY_FIELD(ModelArgs, options, FRAY_OPTIONAL(&model_options))},
};
static const FrayField look_parameters[] = {
    {FRAY_FIELD(LookArgs, entity, &fray_type_entity)},
    {FRAY_FIELD(LookArgs, options, FRAY_TYPE(FRAY_RECORD_OF(LookChanges, look_option_fields)))},
};
static const FrayField remove_parameters[] = {{FRAY_FIELD(LookArgs, entity, &fray_type_entity)}};

static const FrayFunctionDef functions[] = {
    {.name = "model",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(ModelArgs, model_parameters), .element = &fray_type_entity),
     .fn = model,
     .help = "Makes a prop"},
    {.name = "set_look",
     .method_of = "entity",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(LookArgs, look_parameters)),
     .fn = set_look,
     .help = "Changes how it looks"},
    {.name = "remove",
     .method_of = "entity",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(LookArgs, remove_parameters)),
     .fn = remove_thing,
     .accepts_gone = true,
     .help = "Takes it out of the match"},
};

static void declare(FrayModule *module, const void *options)
{
    (void)options;
    FrayWorld *world = module->self;
    FrayKernel *kernel = world->kernel = module->kernel;
    world->prop = fray_declare_kind(module, "prop", kernel->entity_kind);
    world->sound = fray_declare_kind(module, "sound", kernel->entity_kind);
    world->effect = fray_declare_kind(module, "effect", kernel->entity_kind);
    world->place = fray_declare_table(module, &(FrayTableDef){.kind = "entity", .row = &place_row});
    world->facing = fray_declare_table(module, &(FrayTableDef){.kind = "entity", .row = &facing_row});
    world->look = fray_declare_table(module, &(FrayTableDef){.kind = "entity", .row = &look_row});
    fray_cues_declare(module);
    fray_space_declare(module);
    fray_queries_declare(module);
    if (kernel->def.is_client) return;
    for (size_t i = 0; i < FRAY_COUNT(models); i++) fray_define(module, "model", models[i], fray_bool(true));
    FRAY_DECLARE_FUNCTIONS(module, functions);
    fray_mover_declare(module);
    fray_attachments_declare(module);
}

static void destroy(void *self)
{
    fray_space_destroy(((FrayWorld *)self)->space);
}

const FrayModuleDef fray_world_module = {
    .name = "world", .size = sizeof(FrayWorld), .declare = declare, .destroy = destroy};
