// Two kits that exist only here, and between them use every sort of declaration. The game in vault/ tests them.
#include "support.h"

typedef struct Vault {
    FrayKernel *kernel;
    int64_t limit;
    FrayKind *chest;
    FrayTable *purses, *chests, *clock;
    FrayEvent *paying;
    const FrayFunction *transfer, *expire;
} Vault;

typedef struct Count {
    int64_t count;
} Count;

typedef struct Payment {
    FrayEntity player, to;
    int64_t amount;
} Payment;

typedef struct ChestDef {
    FrayValue coins, leaves, on_open;
    double lasts;
} ChestDef;

typedef struct Chest {
    FrayValue sort;
} Chest;

typedef struct Opening {
    FrayEntity chest, player;
} Opening;

typedef struct Options {
    int64_t limit;
    FrayValue chests;
} Options;

static const FrayType amount = {.kind = FRAY_TYPE_INT, .has_min = true};

// A number, a function of the player, or a list of any of these three.
static const FrayField appraisal_fields[] = {{FRAY_FIELD(Opening, player, &fray_type_player)}};
static const FrayType appraisal = {FRAY_CALLBACK_OF(Opening, appraisal_fields), .element = &amount};
static const FrayType coins = {.kind = FRAY_TYPE_UNION,
                               .alternatives =
                                   FRAY_ITEMS(const FrayType *, &amount, &appraisal, FRAY_LIST_OF(&coins))};
enum { FIXED, APPRAISED, SEVERAL };

static const FrayField payment_fields[] = {
    {FRAY_FIELD(Payment, player, &fray_type_player)},
    {FRAY_FIELD(Payment, to, &fray_type_player)},
    {FRAY_FIELD(Payment, amount, &amount)},
};
static const FrayField opening_fields[] = {{FRAY_FIELD(Opening, chest, FRAY_ENTITY_OF("vault.chest"))},
                                           {FRAY_FIELD(Opening, player, &fray_type_player)}};
static const FrayType on_open = {FRAY_CALLBACK_OF(Opening, opening_fields)};
static const FrayField chest_def_fields[] = {
    {FRAY_FIELD(ChestDef, coins, &coins), .required = true},
    {FRAY_FIELD(ChestDef, leaves, FRAY_OPTIONAL(FRAY_NAME_IN("chest")))},
    {FRAY_FIELD(ChestDef, on_open, FRAY_OPTIONAL(&on_open))},
    {FRAY_FIELD(ChestDef, lasts, &fray_type_seconds)},
};
static const FrayType chest_def = {FRAY_RECORD_OF(ChestDef, chest_def_fields),
                                   .defaults = &(const ChestDef){.lasts = 60}};
static const FrayField option_fields[] = {
    {FRAY_FIELD(Options, limit, &amount), .read_by = FRAY_EVERYONE},
    {FRAY_FIELD(Options, chests, FRAY_MAP_OF(&fray_type_string, &chest_def))},
};
static const FrayField purse_fields[] = {{FRAY_FIELD_AS("coins", Count, count, &amount), .read_by = FRAY_OWNER}};
static const FrayField clock_fields[] = {{FRAY_FIELD_AS("ticks", Count, count, &amount), .read_only = true}};
static const FrayField chest_fields[] = {{FRAY_FIELD(Chest, sort, FRAY_NAME_IN("chest")), .read_only = true}};

static const FrayType purse_row = {FRAY_RECORD_OF(Count, purse_fields)};
static const FrayType clock_row = {FRAY_RECORD_OF(Count, clock_fields)};
static const FrayType chest_row = {FRAY_RECORD_OF(Chest, chest_fields), .defaults = &(const Chest){FRAY_TEXT("")}};
static const FrayType payment = {FRAY_RECORD_OF(Payment, payment_fields)};
static const FrayType gift = {.kind = FRAY_TYPE_RECORD, .fields = {payment_fields + 1, 2}, .size = sizeof(Payment)};

static FrayStatus pay(Vault *vault, FrayEntity player, int64_t change)
{
    Count *purse = fray_write(vault->purses, player);
    purse->count += change;
    if (purse->count < 0) return fray_refuse(vault->kernel, "poor");
    return purse->count > vault->limit ? fray_refuse(vault->kernel, "full") : FRAY_OK;
}

// Takes the coins and tells everyone before it finds out whether they fit, and has no code to put them back.
static FrayStatus transfer(FrayCall *call)
{
    Vault *vault = call->self;
    Payment asked = *(const Payment *)call->args;
    FrayStatus status = pay(vault, asked.player, -asked.amount);
    if (status != FRAY_OK) return status;
    status = fray_emit(vault->paying, &asked);
    if (status == FRAY_REFUSED) return fray_refuse(call->kernel, "vetoed");
    return status == FRAY_OK ? pay(vault, asked.to, asked.amount) : status;
}

static FrayStatus serve_gift(FrayCall *call)
{
    Payment asked = *(const Payment *)call->args;
    asked.player = call->duty.sender;
    return fray_call(((Vault *)call->self)->transfer, &asked, NULL);
}

static FrayStatus check_gift(FrayCall *call)
{
    return fray_same_entity(((const Payment *)call->args)->to, call->duty.sender)
               ? fray_refuse(call->kernel, "self")
               : FRAY_OK;
}

static const ChestDef *definition_of(const Vault *vault, FrayValue sort)
{
    return fray_as_record(fray_definition(vault->kernel, "chest", fray_as_text(sort)));
}

static FrayStatus make_chest(Vault *vault, FrayValue sort, FrayValue *result)
{
    FrayEntity chest = fray_spawn(vault->kernel, vault->chest);
    if (!chest.index) return FRAY_FAILED;
    ((Chest *)fray_write(vault->chests, chest))->sort = sort;
    *result = fray_entity(chest);
    return fray_timer_start(vault->expire, chest, definition_of(vault, sort)->lasts, 0).index ? FRAY_OK
                                                                                              : FRAY_FAILED;
}

static FrayStatus place(FrayCall *call)
{
    return make_chest(call->self, ((const Chest *)call->args)->sort, &call->result);
}

static FrayStatus expire(FrayCall *call)
{
    fray_store_remove(&call->kernel->store, ((const Opening *)call->args)->chest);
    return FRAY_OK;
}

static FrayStatus pay_out(Vault *vault, Opening opening, FrayValue choice)
{
    FrayValue value = fray_choice_value(choice);
    FrayStatus status = FRAY_OK;
    if (fray_choice_position(choice) == APPRAISED)
        status = fray_call_back(vault->kernel, value, &appraisal, &opening, &value);
    if (fray_choice_position(choice) != SEVERAL)
        return status == FRAY_OK ? pay(vault, opening.player, value.integer) : status;
    for (uint32_t i = 0; i < fray_list_count(value) && status == FRAY_OK; i++)
        status = pay_out(vault, opening, fray_list_item(value, i));
    return status;
}

static FrayStatus open_chest(FrayCall *call)
{
    Vault *vault = call->self;
    Opening opening = *(const Opening *)call->args;
    const ChestDef *def = definition_of(vault, ((const Chest *)fray_read(vault->chests, opening.chest))->sort);
    FrayStatus status = pay_out(vault, opening, def->coins);
    if (status == FRAY_OK && !fray_is_nil(def->on_open))
        status = fray_call_back(call->kernel, def->on_open, &on_open, &opening, NULL);
    fray_store_remove(&call->kernel->store, opening.chest);
    return status == FRAY_OK && !fray_is_nil(def->leaves) ? make_chest(vault, def->leaves, &call->result) : status;
}

static FrayStatus appraise_purse(FrayCall *call)
{
    FrayEntity player = ((const Opening *)call->args)->player;
    call->result = fray_int(((const Count *)fray_read(((Vault *)call->self)->purses, player))->count);
    return FRAY_OK;
}

static FrayStatus give_appraiser(FrayCall *call)
{
    call->result = fray_callable(call->kernel, appraise_purse, call->self, FRAY_NIL_VALUE);
    return FRAY_OK;
}

static FrayStatus give_limit(FrayCall *call)
{
    call->result = fray_int(((Vault *)call->self)->limit);
    return FRAY_OK;
}

static void count_ticks(void *self)
{
    ((Count *)fray_write(((Vault *)self)->clock, FRAY_MATCH))->count++;
}

static const FrayFunctionDef functions[] = {
    {.name = "place",
     .fn = place,
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(Chest, chest_fields), .element = FRAY_ENTITY_OF("vault.chest"))},
    {.name = "open",
     .method_of = "vault.chest",
     .fn = open_chest,
     .may_refuse = true,
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(Opening, opening_fields),
                            .element = FRAY_OPTIONAL(FRAY_ENTITY_OF("vault.chest")))},
    {.name = "appraiser",
     .fn = give_appraiser,
     .signature = FRAY_TYPE(.kind = FRAY_TYPE_CALLBACK, .element = &appraisal)},
};
static const FrayFunctionDef limit_def = {.name = "limit",
                                          .fn = give_limit,
                                          .reads_only = true,
                                          .signature = FRAY_TYPE(.kind = FRAY_TYPE_CALLBACK, .element = &amount)};
static const FrayFunctionDef transfer_def = {.name = "transfer",
                                             .fn = transfer,
                                             .may_refuse = true,
                                             .signature = FRAY_TYPE(FRAY_CALLBACK_OF(Payment, payment_fields))};
static const FrayFunctionDef expire_def = {
    .name = "expire",
    .fn = expire,
    .hidden = true,
    .signature = FRAY_TYPE(.kind = FRAY_TYPE_CALLBACK, .fields = {opening_fields, 1}, .size = sizeof(Opening))};

static void declare_vault(FrayModule *module, const void *given)
{
    const Options *options = given;
    Vault *vault = module->self;
    bool is_client = module->kernel->def.is_client;
    *vault = (Vault){.kernel = module->kernel, .limit = options->limit};
    vault->purses =
        fray_declare_table(module, &(FrayTableDef){.kind = "body", .row = &purse_row, .on_roster = true});
    vault->paying = fray_declare_event(
        module, &(FrayEventDef){.name = "paying", .payload = &payment, .read_by = FRAY_EVERYONE});
    fray_declare_request(module, &(FrayRequestDef){.name = "give", .payload = &gift},
                         is_client ? FRAY_NIL_VALUE : fray_module_callable(module, serve_gift));
    fray_declare_function(module, &limit_def);
    if (is_client) return;

    fray_check_request(module, "vault.give", check_gift, FRAY_KIT_CHECK_PRIORITY);
    vault->chest = fray_declare_kind(module, "chest", NULL);
    vault->chests = fray_declare_table(module, &(FrayTableDef){.kind = "vault.chest", .row = &chest_row});
    vault->clock = fray_declare_table(module, &(FrayTableDef){.kind = "engine.match", .row = &clock_row});
    FRAY_DECLARE_FUNCTIONS(module, functions);
    vault->transfer = fray_declare_function(module, &transfer_def);
    vault->expire = fray_declare_function(module, &expire_def);
    fray_declare_system(module, FRAY_STAGE_KITS, count_ticks);
    for (uint32_t i = 0; i < fray_list_count(options->chests); i += 2)
        fray_define(module, "chest", fray_as_text(fray_list_item(options->chests, i)),
                    fray_list_item(options->chests, i + 1));
}

static FrayStatus take_tithe(FrayCall *call)
{
    Payment *paid = call->args;
    paid->amount -= paid->amount / 10;
    return FRAY_OK;
}

static void declare_tax(FrayModule *module, const void *options)
{
    (void)options;
    if (module->kernel->def.is_client) return;
    fray_on(module, "vault.paying", take_tithe, FRAY_DEFAULT_PRIORITY);
    fray_on(module, "absent.event", take_tithe, FRAY_DEFAULT_PRIORITY);
}

static const FrayModuleDef vault_kit = {
    .name = "vault",
    .size = sizeof(Vault),
    .options = FRAY_TYPE(FRAY_RECORD_OF(Options, option_fields), .defaults = &(const Options){1000, FRAY_EMPTY}),
    .declare = declare_vault};
static const FrayModuleDef tax_kit = {.name = "tax", .needs = TEXTS("vault"), .declare = declare_tax};

const FrayModuleDef *const test_kit_list[] = {&vault_kit, &tax_kit, &hills_kit, NULL};

int test_kits(void)
{
    return fray_main(3, (char *[]){"fray", "test", "tests/c/vault", NULL},
                     (FrayOptions){.kits = test_kit_list, .out = stdout});
}
