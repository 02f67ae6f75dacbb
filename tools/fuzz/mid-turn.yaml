# The keys of the middle of a turn, for the fuzzer to mutate.
house_rules: {free_attacks: true, luck_pool: true}
round_limit: 3
map: {width: 10, height: 4, doors: [{line: [7, 0, 7, 1]}]}
ground:
  - {kind: cover, min: [4, 0], max: [5, 3]}
  - {kind: climb, min: [1, 0], max: [2, 3]}
progress:
  round: 2
  next: Ana
  turn:
    ap: 4
    metres: 2
    safe_metres: 2
    attacks_left: 1
    weapon: repeater
    target: Brute
    paid_for: [repeater]
    climbed: 1
    new_conditions: [sickened]
sides:
  - tactics: tactical
    missions: 1
    luck_spent: 3
    members:
      - name: Ana
        at: [1, 1]
        weapons: [{name: repeater, damage: 1d8, ap: 3, range: 9, attacks: 2, rate: 2}]
        abilities: [{name: bandage, heal: 1, ap: 2}]
        state: {conditions: [{name: sickened, turns: 1}], abilities_used: [bandage]}
  - tactics: simple
    members:
      - {name: Brute, at: [4, 1], health: 4, threshold: 10, state: {health_lost: 1, carried: 2, soaked: 2}}
