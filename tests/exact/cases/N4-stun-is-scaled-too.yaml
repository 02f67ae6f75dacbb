name: N4-stun-is-scaled-too
rules: serenity
distance: 1
sides:
- name: Crew
  tactics: simple
  members:
  - name: C1
    health: 8
    defence: 4
    vulnerable: [shock]
    weapons:
    - {name: w1, damage: 3, harm: basic, type: cold}
- name: Raiders
  tactics: simple
  members:
  - name: R1
    health: 4
    defence: 2
    armour: {defence: 1}
    resists: [cold]
    weapons:
    - {name: w1, damage: 1, type: shock}
