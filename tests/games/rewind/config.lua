return { tick_rate = 10, rewind_ms = 250 }
