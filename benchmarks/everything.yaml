# Reaches every rule and order of the engine, so that the guard's checksum notices a change to any of them.
name: Everything at once
rules: wasteland
distance: {min: 4, max: 20}
round_limit: 12
sides:
  - name: Crew
    tactics: tactical
    members:
      - name: Duellist
        health: 5
        threshold: 7
        attributes: {speed: 2, vigor: 1}
        armour: {reduction: 1, durability: 5}
        shield: {durability: 2}
        weapons:
          - {name: sabre, damage: 2d6, attribute: vigor, advantage: 1, durability: 2}
          - {name: dirk, damage: 1d6+1d4-1, ap: 3, durability: 1}
      - name: Archer
        health: 4
        threshold: 6
        bullets: 3
        weapons:
          - {name: bow, damage: 1d12, ap: 5, range: very far, shots: 4, durability: 2}
          - {name: revolver, damage: 2d8-1d4, ap: 3, range: near, advantage: -2}
  - name: Raiders
    tactics: {style: simple, target: weakest, sacrifice_armour: always, sacrifice_shield: always, sacrifice_weapon: on_miss}
    members:
      - name: Raider
        count: 3
        health: 3
        threshold: 6
        armour: {reduction: 1, durability: 3}
        shield: {durability: 1}
        weapons:
          - {name: spear, damage: medium, reach: 2, durability: 1}
  - name: Beasts
    tactics: random
    members:
      - name: Hulk
        size: 2
        at: [10, 8]
        health: 8
        threshold: 8
        armour: {reduction: 2}
        weapons:
          - {name: claws, damage: heavy, ap: 5}
          - {name: tail, damage: 4, ap: 2}
