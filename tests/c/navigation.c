// What a Lua test cannot show of navigation: meshes, reloads, other tick rates, and runs that repeat.
#include "support.h"

#include "world/level.h"

enum { HILLS_SIDE = 120 };

// Rolling ground, 60 m square, crossed at x = 0 by a sheer ridge that has a pass at z = 15.
static FrayVec3 hill_at(int column, int row)
{
    float x = (float)column / 2 - 30, z = (float)row / 2 - 30;
    float y = 3 + fray_vec3_of_heading(x * 20).x + fray_vec3_of_heading(z * 25).z;
    return (FrayVec3){x, fabsf(x) < 1 && fabsf(z - 15) > 2 ? y + 4 : y, z};
}

static void declare_hills(FrayModule *module, const void *options)
{
    (void)options;
    FrayHeap *heap = &module->kernel->heap;
    const int side = HILLS_SIDE + 1, square[] = {0, side, 1, 1, side, side + 1};
    FrayList *corners = fray_list_create(heap, (size_t)side * side);
    FrayList *triangles = fray_list_create(heap, 6 * HILLS_SIDE * HILLS_SIDE);
    for (int i = 0; i < side * side; i++) corners->items[i] = fray_vector(hill_at(i % side, i / side));
    for (int i = 0; i < (int)triangles->count; i++)
        triangles->items[i] = fray_int(i / 6 / HILLS_SIDE * side + i / 6 % HILLS_SIDE + square[i % 6]);
    FrayMeshData data = {fray_object(corners), fray_object(triangles)};
    fray_define(module, "model", "hills", fray_bool(true));
    fray_define(module, "mesh", "hills", fray_object(fray_record_create(heap, &fray_type_mesh_data, &data)));
}

const FrayModuleDef hills_kit = {.name = "hills", .declare = declare_hills};

#define REPORTS                                                                                                    \
    "on('arrived', function(e) print(`arrived at {math.round(e.player.position.x)}`) end)\n"                       \
    "on('unreachable', function() print('unreachable') end)\n"

static void npcs_cross_a_large_mesh_by_its_pass(void **state)
{
    (void)state;
    Room room;
    room_start(&room, MAIN("kit('hills') ground(false) model('hills', { solid = true })\n"
                           "on('start', function()\n"
                           "  for i = 1, 4 do\n"
                           "    spawn { position = vector(-20, 6, i * 9 - 30) }:move_to(vector(8 + 3 * i, 9, -9))\n"
                           "  end\n"
                           "end)\n" REPORTS));
    room_run(&room, 30 * 18);
    for (const char *const *x = TEXTS("at 11\n", "at 14\n", "at 17\n", "at 20\n"); *x; x++)
        assert_holds(room_log(&room), *x);
    assert_lacks(room_log(&room), "unreachable");
    room_close(&room);
}

#define WALLED(length)                                                                                             \
    MAIN("block { position = vector(10, 1, 0), size = vector(1, 2, " length ") }\n"                                \
         "on('start', function() spawn():move_to(vector(20, 0, 0), { within = 2 }) end)\n" REPORTS)

static void a_goal_survives_a_reload_that_changes_the_level(void **state)
{
    (void)state;
    Room room;
    room_start(&room, WALLED("2"));
    room_run(&room, 30);
    assert_true(room_load(&room, WALLED("12")));
    room_run(&room, 30 * 4);
    assert_holds(room_log(&room), "arrived at 18\n");
    assert_int_equal(room.errors, 0);
    room_close(&room);
}

static void long_steps_do_not_go_to_and_fro_for_ever_at_a_blocked_door(void **state)
{
    (void)state;
    Room room;
    room_open(&room, (FrayServerDef){.settings = TEXTS("tick_rate=10")});
    assert_true(room_load(&room, MAIN("for _, z in { -15.3, 15.3 } do\n"
                                      "  block { position = vector(0.2, 1.5, z), size = vector(0.4, 3, 29.4) }\n"
                                      "end\n"
                                      "spawn { position = vector(0.2, 0, 0) }\n"
                                      "spawn { position = vector(-3, 0, 0) }:move_to(vector(3, 0, 0))\n" REPORTS)));
    room_run(&room, 60);
    assert_holds(room_log(&room), "arrived at 3\n");
    room_close(&room);
}

static uint64_t play_milling(Room *room)
{
    room_start(room, MAIN("local function place() return vector(math.random(30), 0, math.random(30)) end\n"
                          "local function roam(e) e.player:move_to(place()) end\n"
                          "on('arrived', roam) on('unreachable', roam)\n"
                          "on('start', function() for _ = 1, 60 do roam { player = spawn {} } end end)\n"
                          "every(0.2, function()\n"
                          "  local wall = block { position = place(), size = 4, facing = math.random(90) }\n"
                          "  wait(3)\n"
                          "  wall:remove()\n"
                          "end)"));
    room_run(room, 150);
    assert_int_equal(room->errors, 0);
    return fray_kernel_hash(room->sim.server->load->kernel);
}

static void a_crowd_in_a_changing_level_repeats(void **state)
{
    (void)state;
    Room rooms[2];
    assert_true(play_milling(&rooms[0]) == play_milling(&rooms[1]));
    for (int i = 0; i < 2; i++) room_close(&rooms[i]);
}

int test_navigation(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(npcs_cross_a_large_mesh_by_its_pass),
        cmocka_unit_test(a_goal_survives_a_reload_that_changes_the_level),
        cmocka_unit_test(long_steps_do_not_go_to_and_fro_for_ever_at_a_blocked_door),
        cmocka_unit_test(a_crowd_in_a_changing_level_repeats),
    };
    return cmocka_run_group_tests_name("navigation", tests, NULL, NULL);
}
