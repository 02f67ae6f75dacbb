name: N5-broken-armour-adds-nothing
rules: wasteland
distance: 1
sides:
- name: Crew
  tactics: {style: simple, sacrifice_armour: always}
  members:
  - name: C1
    threshold: 4
    armour: {threshold: 6, durability: 3}
    weapons:
    - {name: w1, damage: 1d6, ap: 5}
- name: Raiders
  tactics: simple
  members:
  - name: R1
    weapons:
    - {name: w1, damage: 1d8, ap: 5}
