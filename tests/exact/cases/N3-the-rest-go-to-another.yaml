name: N3-the-rest-go-to-another
rules: dallaire
house_rules: {fixed_damage: true}
distance: 9
sides:
- name: Crew
  tactics: simple
  members:
  - name: C1
    health: 6
    bullets: 6
    weapons:
    - {name: w1, damage: light, range: 12, attacks: 3, clip: 4}
- name: Raiders
  tactics: simple
  members:
  - name: R1
    count: 2
    health: 4
    weapons:
    - {name: w1, damage: light}
