-- The least there can be, so that endless code costs the tests little.
return { script_time_ms = 10 }
