#include "support.h"

static int test_walls_at(char *rate)
{
    return fray_main(6, (char *[]){"fray", "test", "tests/games/world", "walls.test", "--set", rate, NULL},
                     (FrayOptions){.out = stdout});
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    return (test_loading() + test_settings() + test_kits() + test_rooms() + test_junk() + test_navigation() +
            test_walls_at("tick_rate=10") + test_walls_at("tick_rate=128")) != 0;
}
