# A party with a bomb, and an object that gives its enemy cover. Its bestiary entries are written out.
name: Last gig at the landfill
rules: punkapocalyptic
distance: 10
sides:
- name: Gatecrashers
  missions: 2
  members:
  - name: Big Doris
    attributes: {muscles: 13, meat: 13, feet: 10, brains: 8, guts: 12}
    health: 20
    grit: 3
    armour: {reduction: 2, name: bathtub plate}
    weapons:
    - {name: parking meter, damage: 2d6+1, skill: '1'}
    abilities:
    - name: headbutt
      use: encounter
      roll: {attribute: muscles, against: meat}
      damage: 2d6
      condition: stunned
    - name: see red
      use: encounter
      actions: 0
      condition: {name: raging, turns: 3, advantage: 1, health: 5}
  - name: Squint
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
      range: 30
      roll: {attribute: hands, advantage: 2, against: defence}
      damage: 3d6
  - name: Staples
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
      actions: 0
      heal: 1d6
      condition: {name: buzzing, turns: 2, speed: 2}
  - name: Gobshite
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
- name: Crowd
  members:
  - name: The Promoter
    at: [12, 0]
    attributes: {hands: 15, eyes: 15, mouth: 13}
    health: 31
    grit: 2
    bullets: 10
    weapons:
    - {name: pipe rifle, damage: 2d6+2, range: 30, durability: 1}
    - {name: sawn-off, damage: 2d6, range: 5, durability: 1, advantage: 1}
    abilities:
    - name: trick shot
      use: daily
      range: 30
      roll: {attribute: hands, advantage: 2, against: defence}
      damage: 3d6
    - name: filthy insult
      actions: 0
      range: 10
      roll: {attribute: mouth, against: guts}
      condition: {name: rattled, turns: 1, advantage: -1}
  - name: Mosher
    count: 3
    attributes: {muscles: 14, guts: 12}
    health: 16
    grit: 1
    armour: {reduction: 1, name: studded jacket}
    weapons:
    - {name: meat cleaver, damage: 1d6+2}
    abilities:
    - name: headbutt
      use: encounter
      roll: {attribute: muscles, against: meat}
      damage: 2d6
      condition: stunned
  - name: Heckler
    count: 2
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
  - name: Speaker Stack
    at: [10, 0]
    health: 12
    defence: 5
    traits: [object]
  objectives:
  - {name: the encore, rounds: 10}
ground:
- name: bin bags
  kind: difficult
  min: [4, -3]
  max: [5, 6]
- name: backstage
  kind: cover
  min: [11, 0]
  max: [13, 1]
  object: Speaker Stack
