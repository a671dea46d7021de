// What client scripts can ask about their connection, and about where things are drawn.
#include "client/parts.h"

typedef struct Gauges {
    FrayClient *client;
} Gauges;

static const FrayField stats_fields[] = {
    {FRAY_FIELD(FrayClientStats, round_trip, &fray_type_number)},
    {FRAY_FIELD(FrayClientStats, delay, &fray_type_number)},
    {FRAY_FIELD(FrayClientStats, corrections, &fray_type_number)},
    {FRAY_FIELD(FrayClientStats, largest_correction, &fray_type_number)},
    {FRAY_FIELD(FrayClientStats, bytes_received, &fray_type_number)},
};
static const FrayType stats_type = {FRAY_RECORD_OF(FrayClientStats, stats_fields)};

static FrayStatus network(FrayCall *call)
{
    FrayClient *client = ((Gauges *)call->self)->client;
    fray_observe_counter(call->kernel, &client->load->replica->tick);
    call->result = fray_object(fray_record_create(&call->kernel->heap, &stats_type, fray_client_stats(client)));
    return FRAY_OK;
}

static FrayStatus drawn_position(FrayCall *call)
{
    FrayClient *client = ((Gauges *)call->self)->client;
    FrayEntity entity = ((const FrayValue *)call->args)->entity;
    fray_observe_counter(call->kernel, &call->kernel->tick);
    if (!fray_world_is_placed(client->load->world, entity)) return FRAY_OK;
    FraySceneItem item = {0};
    fray_playback_pose(client, entity, &item);
    call->result = fray_vector(item.position);
    return FRAY_OK;
}

static const FrayField entity_parameters[] = {{.name = "entity", .type = &fray_type_entity}};

static const FrayFunctionDef functions[] = {
    {.name = "network",
     .signature = FRAY_TYPE(.kind = FRAY_TYPE_CALLBACK, .element = &stats_type),
     .fn = network,
     .reads_only = true,
     .help = "How the connection has fared"},
    {.name = "drawn_position",
     .signature =
         FRAY_TYPE(FRAY_CALLBACK_OF(FrayValue, entity_parameters), .element = FRAY_OPTIONAL(&fray_type_vector)),
     .fn = drawn_position,
     .reads_only = true,
     .help = "Where an entity is drawn in this frame"},
};

static void declare(FrayModule *module, const void *options)
{
    (void)options;
    FRAY_DECLARE_FUNCTIONS(module, functions);
}

void fray_gauges_install(FrayClient *client, FrayKernel *kernel)
{
    static const FrayModuleDef def = {.name = "gauges", .size = sizeof(Gauges), .declare = declare};
    ((Gauges *)fray_module_install(kernel, &def))->client = client;
}
