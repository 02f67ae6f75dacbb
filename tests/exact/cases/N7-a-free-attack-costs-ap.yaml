name: N7-a-free-attack-costs-ap
rules: flare_fall
house_rules: {free_attacks: true, exploding_dice: false}
distance: 1
sides:
- name: Crew
  tactics: {style: simple, target: weakest}
  members:
  - name: C1
    health: 4
    weapons:
    - {name: w1, damage: 1d8, ap: 5}
- name: Raiders
  tactics: simple
  members:
  - name: R1
    weapons:
    - {name: w1, damage: 1d8, ap: 5}
  - name: R2
    health: 1
    at: [-4, 0]
    weapons:
    - {name: w1, damage: 1d4, ap: 10, range: 9}
