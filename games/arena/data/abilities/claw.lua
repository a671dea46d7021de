return { targeting = "enemy", colour = "#ff6b5e", range = 1.9, cast_time = 0.4, damage = 7, cooldown = 1.2 }
