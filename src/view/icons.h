// The icons that the page can draw. web/icons.ts has their shapes.
#pragma once

#define FRAY_ICON_NAMES                                                                                            \
    "arrow banner beam blink bolt broken bubble cloud cross dash drone drop eye fire fist heart hook hourglass "   \
    "leap mask meteor mute poison root shield shout slam snowflake sparkle spiral star sword wall wave wind wing"
