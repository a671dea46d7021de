#include "net/layout.h"
#include "schema/codec.h"
#include "schema/literal.h"

typedef FRAY_ARRAY(const FrayType *) Types;

// Types are written once each and referred to by position plus one, which also serves recursive ones.
static void put_type_reference(FrayBuffer *out, Types *types, const FrayType *type)
{
    uint32_t at = 0;
    while (type && at < types->count && types->items[at] != type) at++;
    if (type && at == types->count) FRAY_PUSH(*types, type);
    fray_put_varint(out, type ? at + 1 : 0);
}

static void put_type(FrayBuffer *out, Types *types, const FrayType *type)
{
    fray_put_byte(out, type->kind);
    fray_put_string(out, type->name);
    fray_put_byte(out, (unsigned)(type->has_min | type->has_max << 1));
    for (int i = 0; i < 3; i++)
        fray_encode(out, &fray_type_number, fray_number((double[]){type->min, type->max, type->step}[i]));
    put_type_reference(out, types, type->element);
    put_type_reference(out, types, type->key);
    fray_put_varint(out, type->choices.count);
    FRAY_EACH (choice, type->choices) fray_put_string(out, *choice);
    fray_put_varint(out, type->alternatives.count);
    FRAY_EACH (alternative, type->alternatives) put_type_reference(out, types, *alternative);
    fray_put_varint(out, type->fields.count);
    FRAY_EACH (field, type->fields) {
        fray_put_string(out, field->name);
        put_type_reference(out, types, field->type);
    }
}

// A declaration's module, its own name, and whether scripts know it only by the two together.
static void put_name(FrayBuffer *out, const FrayModule *module, const char *name, const char *qualified)
{
    fray_put_string(out, module->name);
    fray_put_string(out, qualified + strlen(module->name) + 1);
    fray_put_byte(out, name == qualified);
}

static void put_kits(FrayBuffer *out, const FrayKernel *kernel)
{
    FrayBuffer options = {0};
    FRAY_EACH (module, kernel->modules) {
        if (!(*module)->is_kit) continue;
        options.size = 0;
        const FrayType *type = (*module)->def->options;
        fray_literal_write(&options, type ? type : &fray_type_empty, (*module)->options, FRAY_LITERAL_PUBLIC);
        fray_put_string(out, (*module)->name);
        fray_put_sized(out, options.data, options.size);
    }
    fray_put_string(out, "");
    free(options.data);
}

static void put_catalogues(FrayBuffer *out, const FrayKernel *kernel)
{
    FrayBuffer text = {0};
    FRAY_EACH (listed, kernel->catalogues.entries) {
        const FrayCatalogue *catalogue = listed->value;
        if (!catalogue->travels) continue;
        fray_put_string(out, catalogue->name);
        for (uint32_t i = 0; i < catalogue->names.entries.count; i++) {
            text.size = 0;
            fray_literal_write(&text, catalogue->type, fray_catalogue_at(catalogue, i),
                               FRAY_LITERAL_PUBLIC | FRAY_LITERAL_SPARSE);
            fray_put_string(out, catalogue->names.entries.items[i].name);
            fray_put_sized(out, text.data, text.size);
        }
        fray_put_string(out, "");
    }
    fray_put_string(out, "");
    free(text.data);
}

static void put_shape(FrayBuffer *out, const FrayShape *shape)
{
    fray_put_string(out, shape->kind->qualified);
    fray_put_varint(out, shape->parts.count);
    FRAY_EACH (part, shape->parts) {
        fray_put_varint(out, part->end - part->first);
        for (uint32_t i = part->first; i < part->end; i++) {
            const FrayWireField *field = &shape->fields.items[i];
            fray_put_string(out, field->member->qualified);
            fray_put_byte(out, field->coarse ? 2 : !fray_is_nil(field->baseline));
            if (!fray_is_nil(field->baseline)) fray_encode(out, field->member->field->type, field->baseline);
        }
    }
}

static void put_event(FrayBuffer *out, Types *types, const FrayEvent *event)
{
    put_name(out, event->module, event->name, event->qualified);
    put_type_reference(out, types, event->payload);
}

// Each list ends with an empty string, where its next module's name would be.
static void put_declarations(FrayBuffer *out, Types *types, const FrayLayout *layout, const FrayKernel *kernel)
{
    FRAY_EACH (kind, kernel->kinds) {
        if (!(*kind)->in_world || !(*kind)->parent) continue;
        put_name(out, (*kind)->module, (*kind)->name, (*kind)->qualified);
        fray_put_string(out, (*kind)->parent->qualified);
    }
    fray_put_string(out, "");
    FRAY_EACH (listed, kernel->members) {
        const FrayMember *member = *listed;
        if (fray_is_nil(member->read_by)) continue;
        put_name(out, member->module, member->name, member->qualified);
        fray_put_string(out, member->kind->qualified);
        fray_put_byte(out, member->field->hidden);
        put_type_reference(out, types, member->field->type);
    }
    fray_put_string(out, "");
    FRAY_EACH (event, layout->events) put_event(out, types, *event);
    fray_put_string(out, "");
    FRAY_EACH (request, kernel->events.requests) put_event(out, types, *request);
    fray_put_string(out, "");
    fray_put_varint(out, layout->shapes.count);
    FRAY_EACH (shape, layout->shapes) put_shape(out, shape);
}

void fray_schema_write(FrayBuffer *out, const FrayLayout *layout, const FrayKernel *kernel)
{
    Types types = {0};
    FrayBuffer declarations = {0}, descriptions = {0};
    put_declarations(&declarations, &types, layout, kernel);
    for (uint32_t i = 0; i < types.count; i++) put_type(&descriptions, &types, types.items[i]);
    put_kits(out, kernel);
    put_catalogues(out, kernel);
    fray_put_varint(out, types.count);
    fray_put(out, descriptions.data, descriptions.size);
    fray_put(out, declarations.data, declarations.size);
    free(types.items);
    free(declarations.data);
    free(descriptions.data);
}
