#include <unistd.h>

#include "cli/commands.h"

int main(int count, char **arguments)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    return fray_main(count, arguments, (FrayOptions){.environment = (const char *const *)environ, .out = stdout});
}
