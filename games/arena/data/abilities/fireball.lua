-- The stock one, but cheap enough to be a mage's first resort.
return { cast_time = 0.35, cooldown = 0.5, cost = { mana = 6 } }
