# Three fights with stops between. Losses in one fight carry over to the next.
name: A day on the salt road
scenario: ../salt-road.yaml
day:
  stores: {chips: 20, biomass: 15}
  prices: {patch_up: {chips: 2}}
  steps:
    - fight: [{from: Salt Rat, count: 5}, Culvert Adder]
    - stop: {name: the culvert, loot: {biomass: 1d4}, patch_up: 1d3}
    - fight:
        name: the toll booth
        foes: [{from: Toll Gunner, count: 2}, {from: Road Raider, count: 2}]
        set: {distance: 8}
    - stop:
        name: the trading post
        loot: {chips: 4d6, bullets: 2d6, scrap: 1d6}
        buy: [{item: chemicals, up_to: 3}, bullets]
        rest: 4 # A short rest: 5 biomass for each one who is hurt.
        craft: [stitch gel, can bomb]
        repair: 4
    - fight: the gritter
    - stop: {name: stripping the wreck, loot: {scrap: 6d6, chips: 30}}
