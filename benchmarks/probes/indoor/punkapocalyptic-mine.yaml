format_version: 1
rules: punkapocalyptic
sides:
- name: Party
  missions: 1
  members:
  - name: Big Doris
    at: [2, 2]
    attributes: {muscles: 13, meat: 13, feet: 10, brains: 8, guts: 12}
    health: 20
    grit: 3
    armour: {reduction: 2, name: bathtub plate}
    weapons:
    - {name: parking meter, damage: 2d6+1, skill: '1'}
    abilities:
    - name: headbutt
      use: encounter
      uses: 1
      roll: {attribute: muscles, against: meat}
      damage: 2d6
      condition: stunned
    - name: see red
      use: encounter
      uses: 1
      actions: 0
      condition: {name: raging, turns: 3, advantage: 1, health: 5}
    role: hero
    description: Pulled up a parking meter in an argument, and has won them all since.
  - name: Squint
    at: [2, 1]
    attributes: {muscles: 9, hands: 13, feet: 11, eyes: 13, mouth: 8}
    health: 14
    grit: 2
    bullets: 8
    weapons:
    - {name: pipe rifle, damage: 2d6, range: 30, durability: 1, skill: '1'}
    - {name: broken bottle, damage: 1d3+1, attribute: hands}
    abilities:
    - name: trick shot
      use: daily
      uses: 1
      range: 30
      roll: {attribute: hands, advantage: 2, against: defence}
      damage: 3d6
    role: hero
    description: Has one good eye, and it is very good.
  - name: Staples
    at: [1, 2]
    attributes: {hands: 12, brains: 13, eyes: 12}
    health: 14
    grit: 2
    bullets: 6
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: sawn-off, damage: 2d6, range: 5, durability: 1, advantage: 1}
    - {name: broken bottle, damage: 1d3+1, attribute: hands}
    abilities:
    - name: staple gun surgery
      use: encounter
      uses: 2
      range: 1
      roll: {attribute: brains, advantage: 1}
      heal: 2d6
    - name: mystery pills
      use: stim
      uses: 1
      actions: 0
      heal: 1d6
      condition: {name: buzzing, turns: 2, speed: 2}
    role: hero
    description: Not a doctor, but owns the coat.
  - name: Gobshite
    at: [3, 2]
    attributes: {hands: 12, feet: 13, eyes: 11, mouth: 13, guts: 9}
    health: 14
    grit: 2
    bullets: 8
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: zip gun, damage: 1d6+1, range: 12, durability: 1}
    - {name: petrol bomb, damage: 2d6, range: 10, shots: 1, blast: 1}
    - {name: broken bottle, damage: 1d3+1, attribute: hands}
    abilities:
    - name: filthy insult
      actions: 0
      range: 10
      roll: {attribute: mouth, against: guts}
      condition: {name: rattled, turns: 1, advantage: -1}
    - name: slippery
      use: passive
      condition: {name: greased, defence: 1}
    role: hero
    description: Starts every fight, and is hard to find in the middle of it.
- name: Foes
  members:
  - name: Foe 1
    at: [18, 2]
    health: 6
    weapons:
    - {name: half brick, damage: 1d6, range: 8, shots: 3, attribute: muscles}
    - {name: broken bottle, damage: 1d3+1, attribute: hands}
    abilities:
    - name: filthy insult
      actions: 0
      range: 10
      roll: {attribute: mouth, against: guts}
      condition: {name: rattled, turns: 1, advantage: -1}
    role: minion
    description: Brings bricks to other people's fights.
  - name: Foe 2
    at: [19, 2]
    attributes: {meat: 12, hands: 13}
    health: 17
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: drain sprayer, damage: 2d6, range: 5, shots: 4, durability: 1, against: feet}
    - {name: bike chain, damage: 1d6, reach: 2}
    abilities:
    - name: stench
      when: turn_starts
      radius: 2
      save: meat
      condition: {name: sickened, turns: 1}
    role: soldier
    description: Clears blockages. You are one.
  - name: Foe 3
    at: [18, 3]
    attributes: {meat: 12, hands: 13}
    health: 17
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: drain sprayer, damage: 2d6, range: 5, shots: 4, durability: 1, against: feet}
    - {name: bike chain, damage: 1d6, reach: 2}
    abilities:
    - name: stench
      when: turn_starts
      radius: 2
      save: meat
      condition: {name: sickened, turns: 1}
    role: soldier
    description: Clears blockages. You are one.
  - name: Foe 4
    at: [19, 3]
    health: 6
    weapons:
    - {name: half brick, damage: 1d6, range: 8, shots: 3, attribute: muscles}
    - {name: broken bottle, damage: 1d3+1, attribute: hands}
    abilities:
    - name: filthy insult
      actions: 0
      range: 10
      roll: {attribute: mouth, against: guts}
      condition: {name: rattled, turns: 1, advantage: -1}
    role: minion
    description: Brings bricks to other people's fights.
  - name: Foe 5
    at: [18, 1]
    attributes: {meat: 12, hands: 13}
    health: 17
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: drain sprayer, damage: 2d6, range: 5, shots: 4, durability: 1, against: feet}
    - {name: bike chain, damage: 1d6, reach: 2}
    abilities:
    - name: stench
      when: turn_starts
      radius: 2
      save: meat
      condition: {name: sickened, turns: 1}
    role: soldier
    description: Clears blockages. You are one.
  - name: Foe 6
    at: [19, 1]
    attributes: {meat: 12, hands: 13}
    health: 17
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: drain sprayer, damage: 2d6, range: 5, shots: 4, durability: 1, against: feet}
    - {name: bike chain, damage: 1d6, reach: 2}
    abilities:
    - name: stench
      when: turn_starts
      radius: 2
      save: meat
      condition: {name: sickened, turns: 1}
    role: soldier
    description: Clears blockages. You are one.
  - name: Foe 7
    at: [17, 2]
    attributes: {hands: 13, eyes: 12}
    health: 16
    bullets: 8
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: zip gun, damage: 1d6+3, range: 12, durability: 1}
    - {name: meat cleaver, damage: 1d6+2}
    role: soldier
    description: Says that you have been standing on his rubbish.
  - name: Foe 8
    at: [20, 2]
    health: 6
    weapons:
    - {name: half brick, damage: 1d6, range: 8, shots: 3, attribute: muscles}
    - {name: broken bottle, damage: 1d3+1, attribute: hands}
    abilities:
    - name: filthy insult
      actions: 0
      range: 10
      roll: {attribute: mouth, against: guts}
      condition: {name: rattled, turns: 1, advantage: -1}
    role: minion
    description: Brings bricks to other people's fights.
  - name: Foe 9
    at: [17, 3]
    attributes: {meat: 12, hands: 13}
    health: 17
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: drain sprayer, damage: 2d6, range: 5, shots: 4, durability: 1, against: feet}
    - {name: bike chain, damage: 1d6, reach: 2}
    abilities:
    - name: stench
      when: turn_starts
      radius: 2
      save: meat
      condition: {name: sickened, turns: 1}
    role: soldier
    description: Clears blockages. You are one.
  - name: Foe 10
    at: [20, 3]
    attributes: {hands: 13, eyes: 12}
    health: 16
    bullets: 8
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: zip gun, damage: 1d6+3, range: 12, durability: 1}
    - {name: meat cleaver, damage: 1d6+2}
    role: soldier
    description: Says that you have been standing on his rubbish.
map:
  drawing: |
    ######################
    #AAA###########..BBBB#
    #AAA.............BBBB#
    #AAA####.######..BBBB#
    ##.#####.######..BBBB#
    ##.####...######..####
    ##.####...######..####
    ##................####
    ########..############
    ######################
