format_version: 1
name: Everything at once
rules: wasteland
round_limit: 12
progress:
  round: 2
  order: [Duellist, Raider 1, Raider 2, Raider 3, Hulk, Archer]
  next: Hulk
  field:
    min: [-12, -12]
    max: [22, 20]
sides:
- name: Crew
  tactics: tactical
  members:
  - name: Duellist
    at: [2, 1]
    attributes: {speed: 2, vigor: 1}
    health: 5
    threshold: 7
    armour: {reduction: 1, durability: 5}
    shield: {durability: 2}
    weapons:
    - {name: sabre, damage: 2d6, durability: 2, attribute: vigor, advantage: 1, used: true}
    - {name: dirk, damage: 1d6+1d4-1, ap: 3, durability: 1}
    state: {health_lost: 1, bonus_ap: 2, was_hit: true}
  - name: Archer
    at: [0, 1]
    health: 4
    threshold: 6
    bullets: 3
    weapons:
    - {name: bow, damage: 1d12, ap: 5, range: 24, shots: 4, durability: 2}
    - {name: revolver, damage: 2d8-1d4, ap: 3, range: 6, advantage: -2}
    state: {health_lost: 4, down: true, was_hit: true}
- name: Raiders
  tactics: {style: simple, target: weakest, sacrifice_armour: always, sacrifice_shield: always, sacrifice_weapon: on_miss}
  members:
  - name: Raider 1
    at: [1, 1]
    health: 3
    threshold: 6
    armour: {reduction: 1, durability: 0}
    shield: {durability: 0}
    weapons:
    - {name: spear, damage: medium, reach: 2, durability: 0, used: true}
    state: {health_lost: 3, down: true, bonus_ap: 2, was_hit: true}
  - name: Raider 2
    at: [2, 1]
    health: 3
    threshold: 6
    armour: {reduction: 1, durability: 3}
    shield: {durability: 0}
    weapons:
    - {name: spear, damage: medium, reach: 2, durability: 0, used: true}
    state: {bonus_ap: 2, was_hit: true}
  - name: Raider 3
    at: [2, 1]
    health: 3
    threshold: 6
    armour: {reduction: 1, durability: 3}
    shield: {durability: 1}
    weapons:
    - {name: spear, damage: medium, reach: 2, durability: 0, used: true}
- name: Beasts
  tactics: random
  members:
  - name: Hulk
    at: [4, 2]
    health: 8
    threshold: 8
    size: 2
    armour: {reduction: 2}
    weapons:
    - {name: claws, damage: heavy, ap: 5}
    - {name: tail, damage: '4', ap: 2}
    state: {bonus_ap: 4}
