scenario: {sides: [party, {members: [Salt Rat]}]}
days: 500
day:
  stores: {chips: 20, bullets: 3, scrap: 2, biomass: 6, chemicals: 1, electronics: 1, energy: 1}
  prices: {bullet: 2, ingredient: 3, rest: free, patch_up: 2, repair: {bullets: 1}}
  steps:
    - fight
    - fight: [{from: Salt Rat, count: 2}, Culvert Adder]
    - stop: {loot: 2d6, rest: 2 hours, patch_up: 1d3, recover: no}
    - fight: {name: the toll, foes: Toll Gunner, set: {distance: 8}, add: {Toll Gunner.count: 1}}
    - stop:
        name: the trading post
        loot: {bullets: 2d6, scrap: 4}
        buy: [bullets, {item: chemicals, up_to: 3, price: {bullets: 2}}]
        craft: stitch gel
        repair: 4
    - fight: {scenario: {sides: [party, {members: [Scrounger]}]}}
    - fight: the way home
