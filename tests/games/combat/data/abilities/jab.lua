return { targeting = "enemy", damage = 10, cooldown = 0.125, cost = { stamina = 0 }, ranks = { {}, { damage = 20 } } }
