# Six cats, just too far to reach a party with guns in one turn. Its bestiary entries are written out.
rules: serenity
distance: 11
sides:
- name: party
  members:
  - name: Skipper
    attributes: {agility: d8, vitality: d8, alertness: d8, willpower: d10}
    bullets: 12
    armour: {reduction: 1, name: lined coat}
    weapons:
    - {name: six-shooter, damage: d6, range: 15, durability: 1, skill: d8}
    - {name: knuckles, damage: '0', skill: d6, harm: stun}
    abilities:
    - name: change of plan
      use: encounter
      actions: 0
      radius: 8
      condition: {name: steadied, turns: 2, rolls: 1}
    - name: stare down
      range: 10
      roll: {attribute: willpower, skill: d6, against: willpower}
      condition: {name: cowed, turns: 2, rolls: -2}
    - {name: too stubborn, use: daily, actions: 0, roll: endurance, heal: d6}
  - name: Outrider
    attributes: {agility: d10, strength: d8, vitality: d8, alertness: d8, willpower: d8}
    bullets: 10
    armour: {reduction: 2, name: flak vest}
    weapons:
    - {name: saddle rifle, damage: d8, range: 40, durability: 1, skill: d8}
    - {name: boot knife, damage: d4, skill: d6}
  - name: Stoker
    attributes: {strength: d10, vitality: d10, intelligence: d8, willpower: d8}
    armour: {reduction: 1, name: lined coat}
    weapons:
    - {name: pry bar, damage: d6, skill: d8, harm: basic}
    - {name: mining charge, damage: 2d6, range: 10, shots: 1, blast: 2, harm: basic}
    abilities:
    - {name: sucker punch, use: encounter, actions: 0, save: get_out_of_harms_way, condition: stunned}
  - name: Sawbones
    attributes: {agility: d8, alertness: d8, intelligence: d10, willpower: d8}
    armour: {reduction: 1, name: lined coat}
    weapons:
    - {name: riot thumper, damage: d8, range: 12, shots: 8, durability: 1, skill: d4, harm: stun}
    - {name: boot knife, damage: d4}
    abilities:
    - name: field dressing
      use: encounter
      uses: 2
      range: 1
      roll: {attribute: intelligence, skill: d10}
      heal: d8+2
    - {name: wake-up shot, use: stim, range: 1, heal: d6+2}
- name: Cats
  members:
  - name: Scrub Cat
    count: 6
    attributes: {agility: d8, strength: d8, vitality: d8, alertness: d10}
    speed: 9
    weapons:
    - {name: spur, damage: d8, skill: d6}
    abilities:
    - {name: venom, when: hits, save: resistance, condition: poisoned}
