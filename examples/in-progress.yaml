# Round 3 of a fight that is going badly. Should they run?
name: Last stand on the overpass
progress:
  round: 3
  order: [Wren, Stalker, Moss, Brute]
  next: Moss
  turn: {ap: 6}  # Moss has swung once. Leave this out for a turn that has yet to start.
sides:
  - name: Couriers
    members:
      - name: Wren
        id: token-17
        at: [2, 5]
        health: 4
        threshold: 7
        bullets: 2
        weapons:
          - {name: pistol, damage: 1d8, ap: 3, range: 8, durability: 2, used: true}
          - {name: knife, damage: 1d4+1, ap: 3, durability: 3}
        state: {health_lost: 1, bonus_ap: 2}
      - name: Moss
        id: token-18
        at: [6, 4]
        health: 5
        threshold: 8
        armour: {reduction: 2, durability: 3}
        shield: {durability: 1}
        weapons:
          - {name: wrench, damage: 2d6, durability: 2, used: true}
        state: {health_lost: 3, was_hit: true}
      - name: Pike
        id: token-19
        at: [7, 6]
        state: {down: true}
  - name: Mutants
    tactics: simple
    members:
      - name: Stalker
        at: [9, 9]
        health: 6
        threshold: 8
        attributes: {speed: 3}
        weapons:
          - {name: claws, damage: 1d8+2, ap: 3}
      - name: Brute
        at: [8, 4]
        size: 2
        health: 6
        threshold: 11
        armour: {reduction: 1}
        weapons:
          - {name: girder, damage: 2d8, ap: 6}
        state: {health_lost: 3, carried: 7}  # That swing, toward its threshold of 11.
