// The player's side of the client: devices in, and things to show out.
#include "client/parts.h"

static void set_key(FrayClient *client, int key, bool down)
{
    if (key < 0 || client->devices.held[key] == down) return;
    client->devices.held[key] = down;
    if (fray_client_playing(client)) fray_actions_key(client->load->actions, key, down);
}

void fray_client_key(FrayClient *client, const char *key, bool down)
{
    set_key(client, fray_key_named(key), down);
}

void fray_client_release_keys(FrayClient *client)
{
    for (int key = 0; key < FRAY_KEY_COUNT; key++) set_key(client, key, false);
}

void fray_client_stick(FrayClient *client, float right, float forward)
{
    client->devices.stick_right = right;
    client->devices.stick_forward = forward;
}

void fray_client_look(FrayClient *client, float right, float down, float zoom)
{
    if (!fray_client_playing(client)) return;
    float sensitivity = (float)fray_setting_value(client->load->staging->sensitivity).number;
    fray_camera_turn(&client->devices.camera, right * sensitivity, down * sensitivity, zoom);
}

void fray_client_hold(FrayClient *client, FrayInput input)
{
    client->held = input;
}

bool fray_client_press(FrayClient *client, const char *action)
{
    const FrayClientLoad *load = fray_client_playing(client);
    return load && fray_actions_trigger(load->actions, action, true) &&
           fray_actions_trigger(load->actions, action, false);
}

void fray_client_ui_event(FrayClient *client, uint32_t id, FrayUiEvent event, const char *text)
{
    if (!fray_client_playing(client)) return;
    FrayUi *ui = client->load->ui;
    if (!id && event == FRAY_UI_CANCEL) fray_ui_dismiss(ui);
    if (!id || id > ui->targets.count) return;
    const FrayElement *element = fray_as_record(ui->targets.items[id - 1]);
    switch (event) {
    case FRAY_UI_CLICK: fray_ui_run(ui, element, element->on_click, NULL); break;
    case FRAY_UI_CHANGE: fray_ui_run(ui, element, element->on_change, text); break;
    case FRAY_UI_SUBMIT: fray_ui_run(ui, element, element->on_submit, text); break;
    case FRAY_UI_CANCEL: fray_ui_run(ui, element, element->on_cancel, NULL); break;
    }
}

const char *fray_client_ui(FrayClient *client)
{
    if (!fray_client_playing(client) || !client->load->ui->changed) return NULL;
    client->output.size = 0;
    fray_ui_write_json(client->load->ui, &client->output);
    return fray_buffer_text(&client->output);
}

const char *fray_client_cues(FrayClient *client)
{
    if (!fray_client_playing(client) || !client->load->staging->cues.size) return NULL;
    FrayBuffer *cues = &client->load->staging->cues;
    fray_put_byte(cues, ']');
    const char *text = fray_buffer_text(cues);
    cues->size = 0;
    return text;
}

static void pose(void *context, FrayEntity entity, FraySceneItem *item)
{
    fray_playback_pose(context, entity, item);
}

const FrayScene *fray_client_scene(FrayClient *client)
{
    if (!fray_client_playing(client)) return NULL;
    FrayScene *scene = &client->scene;
    fray_staging_compose(client->load->staging, scene, pose, client);
    scene->load = client->loads;
    scene->eye = fray_camera_eye(&client->devices.camera, scene->focus);
    return scene;
}

const char *fray_client_look_of(FrayClient *client, uint32_t id)
{
    client->output.size = 0;
    if (client->load) fray_staging_describe(client->load->staging, id, &client->output);
    return fray_buffer_text(&client->output);
}
