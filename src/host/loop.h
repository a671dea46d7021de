// Ticking a room in real time.
#pragma once

#include <stdio.h>

#include "host/site.h"

/// Runs the site's server until it has stopped, which SIGINT or SIGTERM asks of it; a second signal does not wait.
/// `ready` is called once those are heeded. `timings`, unless NULL, gets a line of CSV for each tick.
void fray_loop_run(FraySite *site, void (*ready)(const FraySite *site, void *context), void *context,
                   FILE *timings);
