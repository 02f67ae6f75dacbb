# Three fights and two stops, tuned so that the whole day is hard: the party should usually survive it, at a price.
name: A hard day at the tollgate
scenario:
  rules: dallaire
  sides: [party, {name: Marsh, members: [Marsh Mother]}]
day:
  - fight: {name: the ditch, foes: [{from: Gutter Imp, count: 7}]}
  - stop: {name: the old mill, loot: {bullets: 2d6}, rest: 1, repair: 2}
  - fight: {name: the tollgate, foes: [{from: Pit Fighter, count: 2}, Lead Collector, Lamp Spider]}
  - stop: {name: the ferry, rest: 1, patch_up: 1d6}
  - fight: the marsh
tune:
  vary: {Marsh Mother.health: 30..80 by 10}
  target: hard
