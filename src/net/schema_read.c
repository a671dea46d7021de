#include "net/layout.h"
#include "schema/codec.h"
#include "schema/literal.h"

typedef struct Reading {
    FrayReader *in;
    FrayKernel *kernel;
    FrayLayout *layout;
    FrayType *types;
    uint32_t type_count;
} Reading;

typedef struct Name {
    FrayModule *module; // NULL at the end of a list.
    const char *own, *qualified;
} Name;

static const char *take_text(Reading *reading)
{
    return fray_take_string(reading->in, &reading->kernel->arena);
}

static const FrayType *take_optional_type(Reading *reading)
{
    uint32_t at = fray_take_below(reading->in, reading->type_count + 1);
    return at ? &reading->types[at - 1] : NULL;
}

static const FrayType *take_type(Reading *reading)
{
    const FrayType *type = take_optional_type(reading);
    if (!type) fray_reader_fail(reading->in);
    return type ? type : &fray_type_empty;
}

static bool take_value(Reading *reading, const FrayType *type, FrayValue *value)
{
    FrayDecoder decoder = {reading->in, fray_checker(reading->kernel), .trusted = true};
    return fray_decode(&decoder, type, value) || fray_reader_fail(reading->in);
}

static void *take_array(Reading *reading, uint32_t *count, size_t item_size)
{
    *count = fray_take_count(reading->in);
    return fray_arena_alloc(&reading->kernel->arena, *count * item_size);
}

static void describe_type(Reading *reading, FrayType *type)
{
    type->kind = (FrayTypeKind)fray_take_below(reading->in, FRAY_TYPE_CALLBACK);
    const char *name = take_text(reading);
    type->name = *name || type->kind == FRAY_TYPE_ENTITY || type->kind == FRAY_TYPE_NAME ? name : NULL;
    uint8_t limits = fray_take_byte(reading->in);
    type->has_min = limits & 1;
    type->has_max = limits & 2;
    for (int i = 0; i < 3; i++) {
        FrayValue limit;
        take_value(reading, &fray_type_number, &limit);
        *(double *[]){&type->min, &type->max, &type->step}[i] = limit.number;
    }
    bool has_element = type->kind >= FRAY_TYPE_OPTIONAL && type->kind <= FRAY_TYPE_MAP;
    type->element = has_element ? take_type(reading) : take_optional_type(reading);
    type->key = type->kind == FRAY_TYPE_MAP ? take_type(reading) : take_optional_type(reading);

    const char **choices = take_array(reading, &type->choices.count, sizeof *choices);
    for (uint32_t i = 0; i < type->choices.count; i++) choices[i] = take_text(reading);
    type->choices.items = choices;
    const FrayType **alternatives = take_array(reading, &type->alternatives.count, sizeof(void *));
    for (uint32_t i = 0; i < type->alternatives.count; i++) alternatives[i] = take_type(reading);
    type->alternatives.items = alternatives;
    uint32_t count = fray_take_below(reading->in, FRAY_MAX_FIELDS + 1);
    FrayField *fields = fray_arena_alloc(&reading->kernel->arena, count * sizeof *fields);
    for (uint32_t i = 0; i < count; i++) {
        fields[i].name = take_text(reading);
        fields[i].type = take_type(reading);
    }
    fray_record_lay_out(type, fields, count);
}

static void take_types(Reading *reading)
{
    reading->types = take_array(reading, &reading->type_count, sizeof(FrayType));
    for (uint32_t i = 0; i < reading->type_count; i++) describe_type(reading, &reading->types[i]);
    for (uint32_t i = 0; i < reading->type_count; i++) {
        const FrayType *type = &reading->types[i];
        if (type->kind == FRAY_TYPE_OPTIONAL && type->element->kind == FRAY_TYPE_OPTIONAL)
            fray_reader_fail(reading->in);
    }
}

// Switches on the client's half of each kit that this build has one for.
static void take_kits(Reading *reading)
{
    FrayKernel *kernel = reading->kernel;
    for (const char *name; *(name = take_text(reading));) {
        const char *text = take_text(reading);
        const FrayModuleDef *def = fray_kit_def(kernel, name);
        if (!def || fray_kit_find(kernel, name)) continue;
        FrayChecker checker = fray_checker(kernel);
        checker.partial = true;
        FrayValue options;
        if (fray_literal_read(&checker, def->options ? def->options : &fray_type_empty, text, &options))
            fray_kit_start(kernel, def, options);
        else
            fray_reader_fail(reading->in);
    }
}

static void take_catalogues(Reading *reading)
{
    FrayKernel *kernel = reading->kernel;
    for (const char *listed; *(listed = take_text(reading));) {
        const FrayCatalogue *catalogue = fray_names_find(&kernel->catalogues, listed);
        for (const char *name; *(name = take_text(reading));) {
            FrayChecker checker = fray_checker(kernel);
            FrayValue value;
            if (catalogue && catalogue->type &&
                fray_literal_read(&checker, catalogue->type, take_text(reading), &value))
                fray_define(kernel->modules.items[0], catalogue->name, name, value);
            else
                fray_reader_fail(reading->in);
        }
    }
}

static Name take_name(Reading *reading)
{
    const char *module = take_text(reading);
    if (!*module) return (Name){0};
    Name name = {.module = fray_module(reading->kernel, module), .own = take_text(reading)};
    name.qualified = fray_qualify(name.module, name.own);
    name.module->qualifies_names = fray_take_byte(reading->in);
    return reading->in->failed ? (Name){0} : name;
}

static FrayKind *take_kind(Reading *reading)
{
    FrayKind *kind = fray_names_find(&reading->kernel->kind_names, take_text(reading));
    if (!kind) fray_reader_fail(reading->in);
    return kind ? kind : reading->kernel->entity_kind;
}

static void take_kinds_and_members(Reading *reading)
{
    for (Name name; (name = take_name(reading)).module;) {
        FrayKind *parent = take_kind(reading);
        if (!fray_names_find(&reading->kernel->kind_names, name.qualified))
            fray_declare_kind(name.module, name.own, parent);
    }
    for (Name name; (name = take_name(reading)).module;) {
        FrayStateDef def = {.name = name.own, .kind = take_kind(reading)};
        def.hidden = fray_take_byte(reading->in);
        def.type = take_type(reading);
        if (!fray_find_member(def.kind, name.qualified)) fray_declare_state(name.module, &def);
    }
}

static void take_events(Reading *reading, bool are_requests)
{
    uint32_t wire_id = 0;
    for (Name name; (name = take_name(reading)).module;) {
        const FrayType *payload = take_type(reading);
        FrayEvent *event = fray_names_find(&reading->kernel->events.names, name.qualified);
        if (!event && are_requests)
            event = fray_declare_request(name.module, &(FrayRequestDef){.name = name.own, .payload = payload},
                                         FRAY_NIL_VALUE);
        if (!event) event = fray_declare_event(name.module, &(FrayEventDef){.name = name.own, .payload = payload});
        event->travels = true;
        event->wire_id = wire_id++;
        if (!are_requests) FRAY_PUSH(reading->layout->events, event);
    }
}

static void take_field(Reading *reading, FrayShape *shape)
{
    FrayWireField field = {.member = fray_find_member(shape->kind, take_text(reading))};
    uint8_t form = fray_take_byte(reading->in);
    field.coarse = form == 2;
    if (!field.member || !field.member->field ||
        (field.coarse && field.member->field->type->kind != FRAY_TYPE_VECTOR)) {
        fray_reader_fail(reading->in);
        return;
    }
    if (form == 1 && take_value(reading, field.member->field->type, &field.baseline))
        fray_heap_keep(&reading->kernel->heap, field.baseline);
    if (field.coarse) shape->mover = shape->fields.count;
    FRAY_PUSH(shape->fields, field);
}

static void take_shapes(Reading *reading)
{
    for (uint32_t id = 0, count = fray_take_count(reading->in); id < count; id++) {
        FrayShape shape = {.kind = take_kind(reading), .id = id, .mover = UINT32_MAX};
        for (uint32_t parts = fray_take_count(reading->in); parts; parts--) {
            FrayPart part = {.first = shape.fields.count};
            for (uint32_t fields = fray_take_count(reading->in); fields; fields--) take_field(reading, &shape);
            part.end = shape.fields.count;
            FRAY_PUSH(shape.parts, part);
        }
        FRAY_PUSH(reading->layout->shapes, shape);
    }
}

bool fray_schema_read(FrayReader *in, FrayLayout *layout, FrayKernel *kernel)
{
    Reading reading = {.in = in, .kernel = kernel, .layout = layout};
    take_kits(&reading);
    take_catalogues(&reading);
    take_types(&reading);
    if (in->failed) return false;
    take_kinds_and_members(&reading);
    take_events(&reading, false);
    take_events(&reading, true);
    take_shapes(&reading);
    FRAY_EACH (module, kernel->modules)
        if (!(*module)->def) (*module)->qualifies_names = false; // The client's own scripts may share their names.
    return !in->failed && fray_declarations_sound(kernel);
}
