return { extends = "poison", period = 3, duration = 7 }
