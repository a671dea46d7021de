#include "net/talk.h"

static const FrayField said_fields[] = {
    {FRAY_FIELD(FraySaid, text, &fray_type_string)},
    {FRAY_FIELD(FraySaid, speaker, FRAY_OPTIONAL(&fray_type_string))},
    {FRAY_FIELD(FraySaid, player, FRAY_OPTIONAL(&fray_type_player))},
};
static const FrayField line_fields[] = {{FRAY_FIELD(FraySaid, text, FRAY_STRING_UP_TO(FRAY_MAX_CHAT_BYTES))}};

const FrayType fray_type_said = {FRAY_RECORD_OF(FraySaid, said_fields)};
const FrayEventDef fray_said_def = {.name = "said", .payload = &fray_type_said, .addressed = true, .hidden = true};
const FrayRequestDef fray_line_def = {.name = "line",
                                      .payload = FRAY_TYPE(FRAY_RECORD_OF(FraySaid, line_fields)),
                                      .rate = 4,
                                      .burst = 12,
                                      .hidden = true};
