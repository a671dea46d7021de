// Loads that adopt a match, and runs that repeat.
#include "support.h"

#define COUNTER(more)                                                                                              \
    MAIN("match_state('counter', t.int, 5, { read_by = everyone })\n"                                              \
         "event('bump', t.record {})\n"                                                                            \
         "on('bump', function() match.counter += 1 end)\n"                                                         \
         "on('start', function() print('started') end)\n"                                                          \
         "on('joined', function() print('welcomed') end)\n"                                                        \
         "on_request('go', t.record {}, function() emit('bump') print(`counter {match.counter}`) end)\n" more)

static int count_in(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

static void ten_reloads_leave_one_handler(void **state)
{
    (void)state;
    Room room;
    room_start(&room, COUNTER(""));
    FraySimClient *ana = room_join(&room, "Ana");
    for (int i = 0; i < 10; i++) {
        assert_true(room_load(&room, COUNTER("on('reloaded', function() print('again') end)")));
        room_run(&room, 1 + i % 3);
    }
    room_type(ana, "/request go");
    assert_holds(room_log(&room), "counter 6\n");
    assert_int_equal(count_in(room_log(&room), "started"), 1);
    assert_int_equal(count_in(room_log(&room), "welcomed"), 1);
    assert_int_equal(count_in(room_log(&room), "again"), 10);
    assert_int_equal(room.errors, 0);
    room_close(&room);
}

static void a_failed_load_changes_nothing(void **state)
{
    (void)state;
    Room room;
    room_start(&room, COUNTER(""));
    FraySimClient *ana = room_join(&room, "Ana");
    room_type(ana, "/request go");
    assert_false(room_load(&room, COUNTER("match.counter = 100 error('unfinished')")));
    room_type(ana, "/request go");
    assert_holds(room_log(&room), "counter 7\n");
    room_close(&room);
}

#define CRATES(type, initial, more)                                                                                \
    TEXTS("main.server.lua",                                                                                       \
          "local vault = kit('vault', { chests = { plain = { coins = 1, lasts = 1 } } })\n"                        \
          "entity_kind('crate', 'prop')\n"                                                                         \
          "entity_state('crate', 'label', " type ", " initial ", { read_by = everyone })\n"                        \
          "player_state('held', t.list(t.entity), {}, { read_by = owner })\n"                                      \
          "model('box', { kind = 'crate' })\n" more,                                                               \
          "main.client.lua", "mount(function() return Text(`holding {me.held[1] and me.held[1].label}`) end)")

static void a_load_adopts_state_by_name(void **state)
{
    (void)state;
    Room room;
    room_start(&room, CRATES("t.string", "''",
                             "on('joined', function(e)\n"
                             "  e.player.held = { model('box', { kind = 'crate' }) }\n"
                             "  e.player.held[1].label = 'tea'\n"
                             "  e.player['vault.coins'] = 9\n"
                             "end)"));
    FraySimClient *ana = room_join(&room, "Ana");
    assert_true(room_load(&room, CRATES("t.enum { 'none', 'tea' }", "'none'",
                                        "on('reloaded', function()\n"
                                        "  print(#entities('crate') .. ' crates, ' .. players[1]['vault.coins'])\n"
                                        "end)")));
    room_run(&room, 3);
    assert_holds(room_log(&room), "2 crates, 9\n");
    assert_holds(fray_client_ui(ana->client), "holding tea");
    assert_int_equal(room.errors, 0);

    assert_true(room_load(&room, CRATES("t.int", "4", "")));
    room_run(&room, 3);
    assert_holds(fray_client_ui(ana->client), "holding 4");
    room_close(&room);
}

static const char restless[] =
    "player_state('notes', t.map(t.string, t.int), {}, { read_by = owner })\n"
    "match_state('order', t.string, '')\n"
    "on('tick', function()\n"
    "  local by_thing, order = {}, ''\n"
    "  for _, p in players do\n"
    "    by_thing[p], by_thing[{}], by_thing[function() end], by_thing[p.name] = 1, 2, 3, 4\n"
    "    p.notes = { [`k{math.random(9)}`] = math.random(1000), seen = #nearby(p.position, 5) }\n"
    "  end\n"
    "  for key, n in by_thing do order ..= tostring(key) .. n end\n"
    "  match.order = order\n"
    "end)\n"
    "every(0.1, function()\n"
    "  local npc = spawn { position = vector(math.random(9), 0, math.random(9)) }\n"
    "  npc:move_to(vector(0, 0, 0))\n"
    "  wait(math.random())\n"
    "  npc:remove()\n"
    "end)";

// Folds in the state's hash after every tick, and every byte that one client was sent.
static uint64_t play_restless(uint64_t seed, Room *room)
{
    FrayBuffer tape = {0};
    room_open(room, (FrayServerDef){.seed = seed});
    assert_true(room_load(room, MAIN(restless)));
    uint64_t hash = FRAY_HASH_START;
    FraySimClient *ana = fray_sim_connect(&room->sim, "Ana", 0.1, 0.05);
    ana->tape = &tape;
    fray_sim_connect(&room->sim, "Bo", 0, 0);
    for (int tick = 0; tick < 120; tick++) {
        fray_client_hold(ana->client, (FrayInput){.move_x = tick % 40 < 25 ? 1 : -1, .jump = tick % 9 == 0});
        room_run(room, 1);
        uint64_t now = fray_kernel_hash(room->sim.server->load->kernel);
        hash = fray_hash(hash, &now, sizeof now);
    }
    assert_int_equal(room->errors, 0);
    hash = fray_hash(hash, tape.data, tape.size);
    ana->tape = NULL;
    free(tape.data);
    return hash;
}

static void a_seed_gives_one_game_at_any_address(void **state)
{
    (void)state;
    Room rooms[3]; // All open at once, so that no two share an address.
    uint64_t first = play_restless(7, &rooms[0]);
    assert_true(first == play_restless(7, &rooms[1]));
    assert_true(first != play_restless(8, &rooms[2]));
    for (int i = 0; i < 3; i++) room_close(&rooms[i]);
}

int test_rooms(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_reloads_leave_one_handler),
        cmocka_unit_test(a_failed_load_changes_nothing),
        cmocka_unit_test(a_load_adopts_state_by_name),
        cmocka_unit_test(a_seed_gives_one_game_at_any_address),
    };
    return cmocka_run_group_tests_name("rooms", tests, NULL, NULL);
}
