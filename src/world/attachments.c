// Things that a body carries.
#include "base/vec3.h"
#include "world/world.h"

typedef struct Attachment {
    FrayEntity carrier;
    FrayVec3 offset;
} Attachment;

typedef struct AttachArgs {
    FrayEntity entity, body;
    FrayValue options;
} AttachArgs;

static const FrayField attachment_fields[] = {
    {FRAY_FIELD(Attachment, carrier, FRAY_OPTIONAL(&fray_type_player)), .hidden = true},
    {FRAY_FIELD(Attachment, offset, &fray_type_vector), .hidden = true},
};
static const FrayType attachment_row = {FRAY_RECORD_OF(Attachment, attachment_fields)};

static void follow(FrayWorld *world, FrayEntity entity)
{
    const Attachment *attachment = fray_read(world->attachment, entity);
    if (!fray_exists(world->kernel, attachment->carrier)) return;
    FrayVec3 position = fray_vec3_add(fray_world_position(world, attachment->carrier), attachment->offset);
    if (!fray_vec3_equal(position, fray_world_position(world, entity)))
        ((FrayPlace *)fray_write(world->place, entity))->position = position;
}

static void follow_carriers(void *self)
{
    FrayWorld *world = self;
    FRAY_EACH (slot, world->attachment->users) {
        FrayEntity entity = fray_store_at(&world->kernel->store, *slot);
        if (entity.index) follow(world, entity);
    }
}

static FrayStatus attach(FrayCall *call)
{
    FrayWorld *world = call->self;
    const AttachArgs *args = call->args;
    if (fray_kind_is(fray_kind_of(call->kernel, args->entity), call->kernel->body_kind))
        return fray_fail(call->kernel, "a player cannot be attached to another");
    const Attachment *options = fray_as_record(args->options);
    *(Attachment *)fray_write(world->attachment, args->entity) =
        (Attachment){args->body, options ? options->offset : (FrayVec3){0}};
    follow(world, args->entity);
    return FRAY_OK;
}

static FrayStatus detach(FrayCall *call)
{
    *(Attachment *)fray_write(((FrayWorld *)call->self)->attachment, ((const AttachArgs *)call->args)->entity) =
        (Attachment){0};
    return FRAY_OK;
}

static const FrayField option_fields[] = {
    {FRAY_FIELD(Attachment, offset, FRAY_RANGE(FRAY_TYPE_VECTOR, -1000, 1000))}};
static const FrayField attach_parameters[] = {
    {FRAY_FIELD(AttachArgs, entity, &fray_type_entity)},
    {FRAY_FIELD(AttachArgs, body, &fray_type_player)},
    {FRAY_FIELD(AttachArgs, options,
                FRAY_OPTIONAL(FRAY_TYPE(FRAY_RECORD_OF(Attachment, option_fields),
                                        .defaults = &(const Attachment){.offset.x = 0})))},
};
static const FrayField detach_parameters[] = {{FRAY_FIELD(AttachArgs, entity, &fray_type_entity)}};

static const FrayFunctionDef functions[] = {
    {.name = "attach",
     .method_of = "entity",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(AttachArgs, attach_parameters)),
     .fn = attach,
     .help = "Has it follow a player"},
    {.name = "detach",
     .method_of = "entity",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(AttachArgs, detach_parameters)),
     .fn = detach,
     .help = "Leaves it where it is"},
};

void fray_attachments_declare(FrayModule *module)
{
    ((FrayWorld *)module->self)->attachment =
        fray_declare_table(module, &(FrayTableDef){.kind = "entity", .row = &attachment_row});
    FRAY_DECLARE_FUNCTIONS(module, functions);
    fray_declare_system(module, FRAY_STAGE_MOVE, follow_carriers);
}
