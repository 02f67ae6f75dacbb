# A gang behind a wall with two windows and a locked door that can be broken. Its bestiary entries are written out.
name: The clinic
rules: punkapocalyptic
first: Crew
map:
  width: 19
  height: 13
  walls: [[8, 0, 8, 2], [8, 3, 8, 6], [8, 7, 8, 10], [8, 11, 8, 13]]
  windows: [[8, 2, 8, 3], [8, 10, 8, 11]]
  doors: [{name: front door, line: [8, 6, 8, 7], lock: {attribute: hands, difficulty: 20}, object: Door}]
sides:
- name: Crew
  missions: 1
  members:
  - name: Big Doris
    at: [0, 6]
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
  - name: Squint
    at: [0, 7]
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
  - name: Staples
    at: [0, 8]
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
  - name: Gobshite
    at: [0, 9]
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
- name: Gang
  members:
  - name: Bouncer
    at: [11, 8]
    attributes: {muscles: 14, guts: 12}
    health: 16
    grit: 1
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: meat cleaver, damage: 1d6+2}
    abilities:
    - name: headbutt
      use: encounter
      uses: 1
      roll: {attribute: muscles, against: meat}
      damage: 2d6
      condition: stunned
  - name: Doorman
    at: [11, 4]
    attributes: {muscles: 14, guts: 12}
    health: 16
    grit: 1
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: meat cleaver, damage: 1d6+2}
    abilities:
    - name: headbutt
      use: encounter
      uses: 1
      roll: {attribute: muscles, against: meat}
      damage: 2d6
      condition: stunned
  - name: Rent Man
    at: [14, 9]
    attributes: {hands: 13, eyes: 12}
    health: 16
    bullets: 8
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: zip gun, damage: 1d6+3, range: 12, durability: 1}
    - {name: meat cleaver, damage: 1d6+2}
  - name: Clerk
    at: [14, 3]
    attributes: {hands: 13, eyes: 12}
    health: 16
    bullets: 8
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: zip gun, damage: 1d6+3, range: 12, durability: 1}
    - {name: meat cleaver, damage: 1d6+2}
  - name: Door
    health: 10
    defence: 5
    traits: [object]
