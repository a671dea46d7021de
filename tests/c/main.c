#include "support.h"

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    return (test_loading() + test_settings() + test_kits() + test_rooms() + test_junk()) != 0;
}
