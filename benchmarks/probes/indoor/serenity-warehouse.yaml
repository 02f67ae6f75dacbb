format_version: 1
rules: serenity
sides:
- name: Party
  members:
  - name: Skipper
    at: [1, 2]
    attributes: {agility: d8, vitality: d8, alertness: d8, willpower: d10}
    bullets: 12
    armour: {reduction: 1, name: lined coat}
    weapons:
    - {name: six-shooter, damage: d6, range: 15, durability: 1, skill: d8}
    - {name: knuckles, damage: '0', skill: d6, harm: stun}
    abilities:
    - name: change of plan
      use: encounter
      uses: 1
      actions: 0
      radius: 8
      condition: {name: steadied, turns: 2, rolls: 1}
    - name: stare down
      range: 10
      roll: {attribute: willpower, skill: d6, against: willpower}
      condition: {name: cowed, turns: 2, rolls: -2}
    - {name: too stubborn, use: daily, uses: 1, actions: 0, roll: endurance, heal: d6}
    role: hero
    description: Owns a third of the ship, and all of its debts.
  - name: Outrider
    at: [2, 2]
    attributes: {agility: d10, strength: d8, vitality: d8, alertness: d8, willpower: d8}
    bullets: 10
    armour: {reduction: 2, name: flak vest}
    weapons:
    - {name: saddle rifle, damage: d8, range: 40, durability: 1, skill: d8}
    - {name: boot knife, damage: d4, skill: d6}
    role: hero
    description: Drove cattle on three moons, and shot rustlers on two.
  - name: Stoker
    at: [1, 1]
    attributes: {strength: d10, vitality: d10, intelligence: d8, willpower: d8}
    armour: {reduction: 1, name: lined coat}
    weapons:
    - {name: pry bar, damage: d6, skill: d8, harm: basic}
    - {name: mining charge, damage: 2d6, range: 10, shots: 1, blast: 2, harm: basic}
    abilities:
    - {name: sucker punch, use: encounter, uses: 1, actions: 0, save: get_out_of_harms_way, condition: stunned}
    role: hero
    description: Fixes engines and arguments with the same tool.
  - name: Sawbones
    at: [2, 1]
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
    - {name: wake-up shot, use: stim, uses: 1, range: 1, heal: d6+2}
    role: hero
    description: Struck off in the inner worlds, and the best doctor out here.
- name: Foes
  members:
  - name: Foe 1
    at: [20, 2]
    attributes: {agility: d4, strength: d12+d4, vitality: d12}
    health: 90
    defence: 4
    size: 3
    armour: {reduction: 4, name: cab plating}
    weapons:
    - {name: grab, damage: d10, skill: d6, harm: basic}
    traits: [vehicle]
    abilities:
    - {name: hurl ore, actions: 0, range: 15, radius: 1, save: get_out_of_harms_way, damage: 2d6, harm: basic}
    role: boss
    description: Nine tons of mining walker, with a grievance at the controls.
map:
  drawing: |
    ########################
    #AA....##.....##....BBB#
    #AA....##.....##....BBB#
    #AA........#........BBB#
    /....###...#...###..BBB#
    /....###.......###..BBB#
    #..........##..........#
    #...##.....##.....##...#
    #...##............##...#
    ########################
