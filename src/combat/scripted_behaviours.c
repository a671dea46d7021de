// `define_behaviour`, and the methods of the `ctx` that a maker's behaviour is given.
#include "combat/performances.h"

static const FrayField step_parameters[] = {{FRAY_FIELD(FrayBehaviourArgs, ctx, &fray_type_cast)},
                                            {FRAY_FIELD(FrayBehaviourArgs, number, FRAY_OPTIONAL(&fray_type_int))}};
const FrayType fray_type_behaviour_step = {FRAY_CALLBACK_OF(FrayBehaviourArgs, step_parameters)};

typedef struct Args {
    FrayEntity ctx, body;
    FrayValue first, second;
} Args;

static FrayCast cast_of(const FrayCall *call)
{
    return *(const FrayCast *)fray_read(((FrayCombat *)call->self)->casting->casts,
                                        ((const Args *)call->args)->ctx);
}

static FrayStatus damage(FrayCall *call)
{
    FrayCombat *combat = call->self;
    const Args *args = call->args;
    FrayCast cast = cast_of(call);
    if (!fray_cast_may_harm(combat, &cast, args->body))
        return fray_decline(call->kernel, fray_health_is_alive(combat->health, args->body) ? "protected" : "dead");
    return fray_health_hurt(combat->health, args->body, cast.caster,
                            fray_is_nil(args->first) ? fray_cast_def(&cast)->damage : args->first.number);
}

static FrayStatus heal(FrayCall *call)
{
    const Args *args = call->args;
    FrayCast cast = cast_of(call);
    return fray_health_heal(((FrayCombat *)call->self)->health, args->body,
                            fray_is_nil(args->first) ? fray_cast_def(&cast)->heal : args->first.number);
}

static FrayStatus effects(FrayCall *call)
{
    FrayCast cast = cast_of(call);
    FrayValue given = fray_choice_value(((const Args *)call->args)->first);
    FrayValue bodies = given.tag == FRAY_ENTITY ? fray_list(&call->kernel->heap, &given, 1) : given;
    for (uint32_t i = 0; i < fray_list_count(bodies); i++)
        if (fray_cast_apply_effects(call->self, &cast, fray_list_item(bodies, i).entity, false, FRAY_NIL_VALUE) !=
            FRAY_OK)
            return FRAY_FAILED;
    return FRAY_OK;
}

static FrayStatus find(FrayCall *call, bool allies)
{
    const Args *args = call->args;
    FrayCast cast = cast_of(call);
    call->result =
        fray_cast_find(call->self, &cast, fray_is_nil(args->first) ? cast.point : fray_as_vector(args->first),
                       fray_is_nil(args->second) ? fray_cast_def(&cast)->radius : args->second.number, allies);
    return FRAY_OK;
}

static FrayStatus enemies(FrayCall *call)
{
    return find(call, false);
}

static FrayStatus allies(FrayCall *call)
{
    return find(call, true);
}

typedef struct Throw {
    FrayLaunch launch;
    FrayValue from, direction, speed;
} Throw;

static const Throw usual_throw = {.launch = {.flight.lifetime = 0, .warhead.radius = 0.25F}};

static FrayStatus projectile(FrayCall *call)
{
    FrayCombat *combat = call->self;
    FrayValue given = ((const Args *)call->args)->first;
    Throw throw = fray_is_nil(given) ? usual_throw : *(const Throw *)fray_as_record(given);
    FrayCast cast = cast_of(call);
    const FrayAbilityDef *def = fray_cast_def(&cast);
    if (!fray_exists(call->kernel, cast.caster)) return fray_fail(call->kernel, "its caster has gone");
    double speed = fray_is_nil(throw.speed) ? def->speed : throw.speed.number;
    throw.launch.thing.position =
        fray_is_nil(throw.from) ? fray_cast_hand(combat, &cast) : fray_as_vector(throw.from);
    throw.launch.flight.velocity = fray_vec3_scale(
        fray_vec3_unit(fray_is_nil(throw.direction) ? cast.direction : fray_as_vector(throw.direction)),
        (float)speed);
    if (throw.launch.flight.lifetime == 0) throw.launch.flight.lifetime = fray_flight_seconds(def->range, speed);
    call->result = fray_entity(fray_cast_launch(combat, &cast, throw.launch));
    return fray_is_nil(call->result) ? FRAY_FAILED : FRAY_OK;
}

static FrayStatus keep(FrayCall *call)
{
    const Args *args = call->args;
    if (fray_is_person(call->kernel, args->first.entity)) return fray_fail(call->kernel, "a person cannot be kept");
    fray_work_keep(call->kernel, args->ctx, args->first.entity);
    call->result = args->first;
    return FRAY_OK;
}

static FrayStatus finish(FrayCall *call)
{
    FrayCombat *combat = call->self;
    FrayCast cast = cast_of(call);
    if (fray_exists(call->kernel, cast.caster) && fray_cast_is_channelled(combat, cast.caster, cast.handle))
        fray_cast_let_go(combat, cast.caster);
    fray_cast_close(combat, cast.handle);
    return FRAY_OK;
}

static FrayStatus define_behaviour(FrayCall *call)
{
    FrayKernel *kernel = call->kernel;
    const Args *args = call->args;
    const char *name = fray_as_text(args->first);
    if (!fray_is_nil(fray_definition(kernel, "behaviour", name)))
        return fray_fail(kernel, "there is already a behaviour \"%.64s\"", name);
    if (!fray_check_name(kernel, "a behaviour", name))
        return fray_declarations_sound(kernel) ? FRAY_OK : FRAY_FAILED;
    fray_define(kernel->modules.items[0], "behaviour", name, args->second);
    return fray_skill_declare(call->self, name, fray_as_record(args->second));
}

#define CTX                                                                                                        \
    {                                                                                                              \
        FRAY_FIELD(Args, ctx, &fray_type_cast)                                                                     \
    }
#define GIVEN(part, member, type) FRAY_FIELD_AS(#member, Throw, launch.part.member, type)

static const FrayField throw_fields[] = {
    {FRAY_FIELD_AS("position", Throw, from, FRAY_OPTIONAL(&fray_type_position))},
    {FRAY_FIELD(Throw, direction, FRAY_OPTIONAL(&fray_type_position))},
    {FRAY_FIELD(Throw, speed, FRAY_OPTIONAL(FRAY_NUMBER_IN(0, 2000)))},
    {GIVEN(flight, gravity, FRAY_NUMBER_IN(-1000, 1000))},
    {GIVEN(flight, lifetime, FRAY_NUMBER_IN(0, 600))},
    {GIVEN(warhead, radius, FRAY_NUMBER_IN(0, 100))},
    {GIVEN(warhead, pierce, FRAY_INT_IN(0, 1000))},
    {GIVEN(warhead, on_hit, FRAY_OPTIONAL(&fray_type_on_hit))},
    {GIVEN(look, model, FRAY_OPTIONAL(&fray_type_model))},
    {GIVEN(look, colour, FRAY_OPTIONAL(&fray_type_colour))},
    {GIVEN(look, size, FRAY_OPTIONAL(&fray_type_size))},
};
static const FrayField behaviour_fields[] = {
    {FRAY_FIELD(FrayScriptedBehaviour, check, FRAY_OPTIONAL(&fray_type_behaviour_step))},
    {FRAY_FIELD(FrayScriptedBehaviour, run, FRAY_OPTIONAL(&fray_type_behaviour_step))},
    {FRAY_FIELD(FrayScriptedBehaviour, tick, FRAY_OPTIONAL(&fray_type_behaviour_step))},
    {FRAY_FIELD(FrayScriptedBehaviour, state, FRAY_OPTIONAL(&fray_type_any))},
    {FRAY_FIELD(FrayScriptedBehaviour, to_client, FRAY_OPTIONAL(FRAY_MAP_OF(&fray_type_string, &fray_type_any)))},
    {FRAY_FIELD(FrayScriptedBehaviour, to_server, FRAY_OPTIONAL(FRAY_MAP_OF(&fray_type_string, &fray_type_any)))},
    {FRAY_FIELD(FrayScriptedBehaviour, on, FRAY_OPTIONAL(FRAY_MAP_OF(&fray_type_string, &fray_type_action)))},
};
static const FrayType bodies = {.kind = FRAY_TYPE_LIST, .element = &fray_type_player};
static const FrayField amount_parameters[] = {
    CTX,
    {FRAY_FIELD_AS("who", Args, body, &fray_type_player)},
    {FRAY_FIELD_AS("amount", Args, first, FRAY_OPTIONAL(&fray_type_amount))}};
static const FrayField effects_parameters[] = {
    CTX, {FRAY_FIELD_AS("who", Args, first, FRAY_UNION(&fray_type_player, &bodies))}};
static const FrayField find_parameters[] = {
    CTX,
    {FRAY_FIELD_AS("centre", Args, first, FRAY_OPTIONAL(&fray_type_position))},
    {FRAY_FIELD_AS("radius", Args, second, FRAY_OPTIONAL(FRAY_NUMBER_IN(0, 1e7)))}};
static const FrayField throw_parameters[] = {
    CTX,
    {FRAY_FIELD_AS("options", Args, first,
                   FRAY_OPTIONAL(FRAY_TYPE(FRAY_RECORD_OF(Throw, throw_fields), .defaults = &usual_throw)))}};
static const FrayField keep_parameters[] = {CTX, {FRAY_FIELD_AS("entity", Args, first, &fray_type_entity)}};
static const FrayField ctx_parameters[] = {CTX};
static const FrayField define_parameters[] = {
    {FRAY_FIELD_AS("name", Args, first, &fray_type_string)},
    {FRAY_FIELD_AS("options", Args, second, FRAY_TYPE(FRAY_RECORD_OF(FrayScriptedBehaviour, behaviour_fields)))}};

#define METHOD(function, ...)                                                                                      \
    .name = #function, .method_of = "engine.cast", .fn = function, .signature = FRAY_TYPE(__VA_ARGS__)
static const FrayFunctionDef functions[] = {
    {METHOD(damage, FRAY_CALLBACK_OF(Args, amount_parameters)), .may_refuse = true,
     .help = "Hurts a player, unless they are protected from the caster"},
    {METHOD(heal, FRAY_CALLBACK_OF(Args, amount_parameters)), .may_refuse = true, .help = "Heals a player"},
    {METHOD(effects, FRAY_CALLBACK_OF(Args, effects_parameters)),
     .help = "Applies the ability's effects to a player, or to several"},
    {METHOD(enemies, FRAY_CALLBACK_OF(Args, find_parameters), .element = &bodies), .reads_only = true,
     .help = "The living enemies in a ball, nearest first"},
    {METHOD(allies, FRAY_CALLBACK_OF(Args, find_parameters), .element = &bodies), .reads_only = true,
     .help = "The living allies in a ball, the caster too"},
    {METHOD(projectile, FRAY_CALLBACK_OF(Args, throw_parameters), .element = &fray_type_entity),
     .help = "Launches a projectile from the caster"},
    {METHOD(keep, FRAY_CALLBACK_OF(Args, keep_parameters), .element = &fray_type_entity),
     .help = "Has an entity last as long as the cast, and the cast as long as it"},
    {METHOD(finish, FRAY_CALLBACK_OF(Args, ctx_parameters)), .help = "Ends the cast now, with whatever it keeps"},
    {.name = "define_behaviour",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(Args, define_parameters)),
     .fn = define_behaviour,
     .at_load = true,
     .help = "Defines what abilities that name it do"},
};

void fray_scripted_behaviours_declare(FrayModule *module)
{
    FRAY_DECLARE_FUNCTIONS(module, functions);
}
