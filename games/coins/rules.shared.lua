-- What the server enforces and the screen explains.
return { ARMOR_PRICE = 100, ARMORED_HEALTH = 150, BREAK_SECONDS = 5 }
