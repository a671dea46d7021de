// Where a setting's value comes from.
#include "support.h"

static const char tdm[] = "server_state('score_limit', t.int { min = 1, max = 999 }, 1, { set_by = admins })\n"
                          "print(`limit {server.score_limit}`)\n"
                          "on_request('raise', t.record {}, function() server.score_limit += 100 end)\n"
                          "on_request('tell', t.record {}, function() print(`now {server.score_limit}`) end)";

#define GAME(config) TEXTS("main.server.lua", "", "modules/tdm/tdm.server.lua", tdm, "config.lua", config)

static void expect_load(FrayServerDef def, const char *const *game, bool loads, const char *said)
{
    Room room;
    room_open(&room, def);
    assert_int_equal(room_load(&room, game), loads);
    assert_holds(room_log(&room), said);
    assert_lacks(room_log(&room), "hunter2");
    room_close(&room);
}

static void each_layer_covers_the_last(void **state)
{
    (void)state;
    const char *const *configured = GAME("return { score_limit = 2 }");
    FrayServerDef def = {0};
    expect_load(def, GAME("return {}"), true, "limit 1");
    expect_load(def, configured, true, "limit 2");
    def.environment = TEXTS("SET_SCORE_LIMIT=3");
    expect_load(def, configured, true, "limit 3");
    def.environment = TEXTS("SET_TDM__SCORE_LIMIT=4", "SET_SCORE_LIMIT=3");
    expect_load(def, configured, true, "limit 4");
    def.settings = TEXTS("score_limit=5");
    expect_load(def, configured, true, "limit 5");
    def.settings = TEXTS("score_limit=5", "tdm.score_limit=6");
    expect_load(def, configured, true, "limit 6");

    Room room;
    room_open(&room, def);
    assert_true(room_load(&room, configured));
    FraySimClient *admin = room_join(&room, FRAY_HOST_ACCOUNT);
    room_type(admin, "/set score_limit 7");
    room_type(admin, "/request raise");
    room_type(admin, "/next_match");
    assert_holds(room_log(&room), "limit 107");
    room_close(&room);
}

static void a_bad_value_or_name_stops_the_load(void **state)
{
    (void)state;
    const char *const *game = GAME("return {}");
    expect_load((FrayServerDef){.settings = TEXTS("score_limit=0")}, game, false, "from 1 to 999");
    expect_load((FrayServerDef){.environment = TEXTS("SET_SCORE_LIMIT=many")}, game, false, "SET_SCORE_LIMIT");
    expect_load((FrayServerDef){.settings = TEXTS("score_limt=5")}, game, false, "score_limit");
    expect_load((FrayServerDef){.locks = TEXTS("score_limt")}, game, false, "score_limit");
    expect_load((FrayServerDef){.settings = TEXTS("map=nope")}, game, false, "--set: there is no map");
    expect_load((FrayServerDef){.environment = TEXTS("SET_TDM_SCORE_LIMIT=hunter2")}, game, false,
                "(did you mean \"SET_TDM__SCORE_LIMIT\"?)");
    expect_load((FrayServerDef){.environment = TEXTS("SET_BY_ANOTHER_PROGRAM=1")}, game, true, "limit 1");
}

static void a_lock_refuses_scripts_and_admins(void **state)
{
    (void)state;
    FrayServerDef def = {.settings = TEXTS("score_limit=30"), .locks = TEXTS("score_limit")};
    Room room;
    room_open(&room, def);
    assert_true(room_load(&room, GAME("return {}")));
    FraySimClient *admin = room_join(&room, FRAY_HOST_ACCOUNT);
    room_type(admin, "/set score_limit 7");
    assert_holds(fray_client_ui(admin->client), "locked");
    room_type(admin, "/request raise");
    assert_holds(room_log(&room), "modules/tdm/tdm.server.lua:3: server.score_limit is locked at 30");
    room_type(admin, "/request tell");
    assert_holds(room_log(&room), "now 30");
    room_close(&room);

    expect_load(def, MAIN("server_state('score_limit', t.int, 1, { set_by = admins })\nserver.score_limit = 2"),
                false, "main.server.lua:2: server.score_limit is locked at 30");
}

static void a_secret_that_does_not_fit_is_not_shown(void **state)
{
    (void)state;
    const char *script = "server_state('key', t.secret(t.string { max = 4 }), '', { set_by = config })";
    expect_load((FrayServerDef){.settings = TEXTS("key=hunter2")}, MAIN(script), false, "key");
    expect_load((FrayServerDef){.environment = TEXTS("SET_KEY=hunter2")}, MAIN(script), false, "SET_KEY");
    expect_load((FrayServerDef){.settings = TEXTS("kee=hunter2")}, MAIN(script), false, "kee");
    expect_load((FrayServerDef){0}, TEXTS("main.server.lua", script, "config.lua", "return { key = 'hunter2' }"),
                false, "config.lua:1:");
    expect_load((FrayServerDef){0}, TEXTS("main.server.lua", script, "config.lua", "return { key 'a' 'hunter2 }"),
                false, "config.lua:1:");
}

static void a_secret_too_short_to_hide_is_warned_of(void **state)
{
    (void)state;
    const char *const *game =
        MAIN("server_state('key', t.secret(t.string), '', { set_by = config }) print('a cat')");
    expect_load((FrayServerDef){.settings = TEXTS("key=a")}, game, true, "--set: key has under 4 bytes");
    expect_load((FrayServerDef){.settings = TEXTS("key=a")}, game, true, "a cat");
}

int test_settings(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_layer_covers_the_last),
        cmocka_unit_test(a_bad_value_or_name_stops_the_load),
        cmocka_unit_test(a_lock_refuses_scripts_and_admins),
        cmocka_unit_test(a_secret_too_short_to_hide_is_warned_of),
        cmocka_unit_test(a_secret_that_does_not_fit_is_not_shown),
    };
    return cmocka_run_group_tests_name("settings", tests, NULL, NULL);
}
