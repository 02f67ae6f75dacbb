name: N2-two-actions-and-a-free-move
rules: punkapocalyptic
distance: 10
sides:
- name: Crew
  tactics: simple
  members:
  - name: C1
    actions: 2
    health: 8
    weapons:
    - {name: w1, damage: 1d4}
- name: Raiders
  tactics: simple
  members:
  - name: R1
    health: 8
    attributes: {muscles: 14, hands: 6}
    weapons:
    - {name: w1, damage: 1d6, range: 6, thrown: true}
