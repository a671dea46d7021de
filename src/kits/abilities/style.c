// How a client draws the bars. It is client state, so the UI in std/ follows each change.
#include "kits/abilities/abilities.h"

typedef struct Style {
    FrayValue layout, touch_layout, style, status_look, anchor, scale, compact, visible, overhead, numbers;
} Style;

static const FrayType layouts = {
    .kind = FRAY_TYPE_ENUM,
    .choices = FRAY_ITEMS(const char *, "hotbar", "moba", "touch", "pips", "corner", "radial", "auto")};

#define CHOICE(member, type)                                                                                       \
    {                                                                                                              \
        FRAY_FIELD(Style, member, FRAY_OPTIONAL(type))                                                             \
    }
static const FrayField fields[] = {
    CHOICE(layout, &layouts),
    CHOICE(touch_layout, &layouts),
    CHOICE(style, FRAY_ENUM("modern", "fantasy", "sci_fi", "pixel", "minimal")),
    CHOICE(status_look, FRAY_ENUM("icons", "bars", "dots")),
    CHOICE(anchor, FRAY_ENUM("top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom",
                             "bottom_right")),
    CHOICE(scale, FRAY_NUMBER_IN(0.3, 3)),
    CHOICE(compact, &fray_type_bool),
    CHOICE(visible, &fray_type_bool),
    CHOICE(overhead, &fray_type_bool),
    CHOICE(numbers, &fray_type_bool),
};
static const FrayType style_type = {FRAY_RECORD_OF(Style, fields)};

static FrayStatus set_style(FrayCall *call)
{
    const FrayAbilitiesKit *kit = call->self;
    const FrayValue *changes = fray_as_record(*(const FrayValue *)call->args);
    FrayValue *style = fray_write(kit->style, FRAY_CLIENT);
    for (size_t i = 0; i < FRAY_COUNT(fields); i++)
        if (!fray_is_nil(changes[i])) style[i] = changes[i];
    return FRAY_OK;
}

static const FrayFunctionDef style_def = {.name = "style",
                                          .signature = FRAY_OF_OPTIONS(NULL, &style_type),
                                          .fn = set_style,
                                          .help = "Restyles the bars and the status icons"};

void fray_abilities_style_declare(FrayModule *module)
{
    FrayAbilitiesKit *kit = module->self;
    kit->style = fray_declare_table(module, &(FrayTableDef){.kind = "engine.client", .row = &style_type});
    if (!kit->options->ui)
        *(Style *)fray_write(kit->style, FRAY_CLIENT) =
            (Style){.visible = fray_bool(false), .overhead = fray_bool(false), .numbers = fray_bool(false)};
    fray_declare_function(module, &style_def);
}
