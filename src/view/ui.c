#include "view/ui.h"

#include <math.h>

enum { MOST_READINGS = 50000, MOST_MOUNTS = 1000 };

typedef struct Mount {
    FrayValue render;
    FrayEntity ticket; // A dialog's: the handler that waits for its answer.
} Mount;

static const FrayField answer_parameters[] = {{.name = "answer", .type = FRAY_OPTIONAL(&fray_type_any)}};
static const FrayField dialog_parameters[] = {
    {.name = "close", .type = FRAY_TYPE(FRAY_CALLBACK_OF(FrayValue, answer_parameters))}};
static const FrayType plain_render = {.kind = FRAY_TYPE_CALLBACK, .element = FRAY_OPTIONAL(&fray_type_content)};
static const FrayType dialog_render = {FRAY_CALLBACK_OF(FrayValue, dialog_parameters),
                                       .element = FRAY_OPTIONAL(&fray_type_content)};

static FrayValue read_now(FrayKernel *kernel, const FrayReading *reading)
{
    if (reading->counter) return fray_int((int64_t)*reading->counter);
    bool exists = fray_exists(kernel, reading->entity);
    if (!reading->member) return fray_bool(exists);
    return exists ? fray_get(kernel, reading->entity, reading->member) : FRAY_NIL_VALUE;
}

typedef struct Watching {
    FrayObserver observer;
    FrayDrawing *drawing;
} Watching;

static void note(FrayObserver *observer, FrayReading reading)
{
    FrayDrawing *drawing = ((Watching *)observer)->drawing;
    drawing->read_too_much = drawing->readings.count >= MOST_READINGS;
    if (!drawing->read_too_much) FRAY_PUSH(drawing->readings, reading);
}

static void note_read(FrayObserver *observer, FrayEntity entity, const FrayMember *member)
{
    note(observer, (FrayReading){.entity = entity, .member = member});
}

static void note_counter(FrayObserver *observer, const uint64_t *counter)
{
    note(observer, (FrayReading){.counter = counter});
}

static void close_dialog(FrayUi *ui, FrayEntity dialog, FrayValue answer)
{
    if (!fray_exists(ui->kernel, dialog)) return;
    fray_answer(ui->kernel, ((const Mount *)fray_read(ui->mounts, dialog))->ticket, answer);
    fray_store_remove(&ui->kernel->store, dialog);
}

static FrayStatus close_with_answer(FrayCall *call)
{
    close_dialog(call->self, call->bound.entity, *(const FrayValue *)call->args);
    return FRAY_OK;
}

static void draw(FrayUi *ui, FrayDrawing *drawing)
{
    FrayKernel *kernel = ui->kernel;
    const Mount *mount = fray_read(ui->mounts, drawing->mount);
    drawing->is_dialog = mount->ticket.index;
    drawing->readings.count = 0;
    drawing->read_too_much = false;
    FrayValue close = drawing->is_dialog ? fray_callable(kernel, close_with_answer, ui, fray_entity(drawing->mount))
                                         : FRAY_NIL_VALUE;
    Watching watching = {{note_read, note_counter}, drawing};
    kernel->observer = &watching.observer;
    kernel->only_reading = "a UI's function";
    FrayStatus status = fray_call_back(kernel, mount->render, drawing->is_dialog ? &dialog_render : &plain_render,
                                       &close, &drawing->content);
    kernel->observer = NULL;
    kernel->only_reading = NULL;
    // One that fails shows nothing, until what it read has changed.
    if (status != FRAY_OK || !fray_content_fits(kernel, drawing->content)) {
        drawing->content = FRAY_NIL_VALUE;
        fray_report(kernel);
    }
    FRAY_EACH (reading, drawing->readings) reading->found = read_now(kernel, reading);
    fray_ui_survey(ui, drawing);
    ui->changed = true;
}

static bool is_stale(FrayKernel *kernel, const FrayDrawing *drawing)
{
    FRAY_EACH (reading, drawing->readings)
        if (!fray_equal(reading->found, read_now(kernel, reading))) return true;
    return drawing->read_too_much;
}

static void forget(const FrayDrawing *drawing)
{
    free(drawing->readings.items);
    free(drawing->fields.items);
    free(drawing->buttons.items);
}

void fray_ui_update(FrayUi *ui)
{
    FrayKernel *kernel = ui->kernel;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ui->drawings.count; i++) {
        FrayDrawing drawing = ui->drawings.items[i];
        if (fray_exists(kernel, drawing.mount))
            ui->drawings.items[kept++] = drawing;
        else
            forget(&drawing);
    }
    ui->changed |= kept != ui->drawings.count;
    ui->drawings.count = kept;
    FRAY_EACH (drawing, ui->drawings)
        if (is_stale(kernel, drawing)) draw(ui, drawing);
    FrayEntity mount = kept ? ui->drawings.items[kept - 1].mount : FRAY_NO_ENTITY;
    while ((mount = fray_store_next(&kernel->store, ui->kind, mount)).index) {
        FRAY_PUSH(ui->drawings, (FrayDrawing){.mount = mount});
        draw(ui, &ui->drawings.items[ui->drawings.count - 1]);
    }
}

void fray_ui_dismiss(FrayUi *ui)
{
    const FrayDrawing *dialog = fray_ui_dialog(ui);
    if (dialog) close_dialog(ui, dialog->mount, FRAY_NIL_VALUE);
}

void fray_ui_run(FrayUi *ui, const FrayElement *element, FrayValue handler, const char *text)
{
    if (fray_is_nil(handler) || element->disabled.integer) return;
    // Submitting a field leaves it, and so does clicking elsewhere.
    if (text ? fray_equal(handler, element->on_submit) && !fray_equal(handler, element->on_change)
             : element != fray_ui_field(ui))
        fray_ui_focus(ui, NULL);
    FrayValue argument = text ? fray_text(&ui->kernel->heap, text) : FRAY_NIL_VALUE;
    fray_run_task(ui->kernel, handler, text ? &fray_type_text_handler : &fray_type_action, &argument,
                  (FrayDuty){0});
}

static FrayEntity add_mount(FrayUi *ui, Mount mount)
{
    if (ui->mounts->users.count >= MOST_MOUNTS) {
        fray_fail(ui->kernel, "at most %d UIs are shown at once: mount each once, at a script's top", MOST_MOUNTS);
        return FRAY_NO_ENTITY;
    }
    FrayEntity entity = fray_spawn(ui->kernel, ui->kind);
    if (entity.index) *(Mount *)fray_write(ui->mounts, entity) = mount;
    return entity;
}

static FrayStatus mount(FrayCall *call)
{
    call->result = fray_entity(add_mount(call->self, (Mount){.render = *(const FrayValue *)call->args}));
    return fray_is_nil(call->result) ? FRAY_FAILED : FRAY_OK;
}

static FrayStatus open_dialog(FrayCall *call)
{
    if (fray_wait(call, INFINITY) != FRAY_WAITING) return FRAY_FAILED;
    return add_mount(call->self, (Mount){*(const FrayValue *)call->args, call->result.entity}).index ? FRAY_WAITING
                                                                                                     : FRAY_FAILED;
}

static FrayStatus unmount(FrayCall *call)
{
    fray_store_remove(&call->kernel->store, ((const FrayValue *)call->args)->entity);
    return FRAY_OK;
}

static const FrayType mount_handle = {.kind = FRAY_TYPE_ENTITY, .name = "engine.mount"};
static const FrayField mount_parameters[] = {{.name = "fn", .type = &plain_render}};
static const FrayField open_parameters[] = {{.name = "fn", .type = &dialog_render}};
static const FrayField unmount_parameters[] = {{.name = "mount", .type = &mount_handle}};

static const FrayFunctionDef functions[] = {
    {.name = "mount",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(FrayValue, mount_parameters), .element = &mount_handle),
     .fn = mount,
     .help = "Shows what a function returns, and calls it again when state that it read changes"},
    {.name = "open",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(FrayValue, open_parameters), .element = FRAY_OPTIONAL(&fray_type_any)),
     .fn = open_dialog,
     .waits = true,
     .help = "Shows a dialog, and waits for what it gives to close"},
    {.name = "remove",
     .method_of = "engine.mount",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(FrayValue, unmount_parameters)),
     .fn = unmount,
     .accepts_gone = true,
     .help = "Stops showing it"},
};

static const FrayField mount_fields[] = {
    {FRAY_FIELD(Mount, render, FRAY_OPTIONAL(&plain_render)), .hidden = true},
    {FRAY_FIELD(Mount, ticket, FRAY_OPTIONAL(FRAY_ENTITY_OF("engine.timer"))), .hidden = true},
};

static void declare(FrayModule *module, const void *options)
{
    (void)options;
    static const FrayType row = {FRAY_RECORD_OF(Mount, mount_fields)};
    FrayUi *ui = module->self;
    ui->kernel = module->kernel;
    ui->changed = module->qualifies_names = true;
    ui->kind = fray_declare_kind(module, "mount", NULL);
    ui->mounts = fray_declare_table(module, &(FrayTableDef){.kind = "engine.mount", .row = &row});
    FRAY_DECLARE_FUNCTIONS(module, functions);
    fray_elements_declare(module);
}

static void mark(void *self)
{
    FrayUi *ui = self;
    FRAY_EACH (target, ui->targets) fray_heap_mark(&ui->kernel->heap, *target);
    FRAY_EACH (drawing, ui->drawings) {
        fray_heap_mark(&ui->kernel->heap, drawing->content);
        FRAY_EACH (reading, drawing->readings) fray_heap_mark(&ui->kernel->heap, reading->found);
    }
}

static void destroy(void *self)
{
    FrayUi *ui = self;
    FRAY_EACH (drawing, ui->drawings) forget(drawing);
    free(ui->drawings.items);
    free(ui->targets.items);
}

const FrayModuleDef fray_ui_module = {
    .name = "ui", .size = sizeof(FrayUi), .declare = declare, .mark = mark, .destroy = destroy};
