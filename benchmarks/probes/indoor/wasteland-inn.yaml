format_version: 1
rules: wasteland
sides:
- name: Party
  members:
  - name: Breaker
    at: [2, 1]
    attributes: {speed: 2, vigor: 2}
    health: 5
    threshold: 8
    armour:
      reduction: 1
      durability: 7
      name: tyre mail
      recipe: {scrap: 3, biomass: 1}
    shield:
      durability: 3
      name: car door
      recipe: {scrap: 3}
    weapons:
    - name: machete
      damage: 2d6
      ap: 4
      durability: 3
      recipe: {scrap: 3}
    - name: knife
      damage: 1d4+1
      ap: 3
      durability: 3
      recipe: {scrap: 1}
    abilities:
    - name: shoulder barge
      ap: 3
      roll: {attribute: vigor, against: vigor}
      damage: 1d6
      push: 3
    - {name: second breath, use: daily, uses: 1, ap: 2, heal: '2'}
    role: hero
    description: Goes in first, behind a car door.
  - name: Lookout
    at: [2, 2]
    attributes: {speed: 2, luck: 2}
    health: 4
    threshold: 7
    bullets: 12
    armour:
      reduction: 1
      durability: 4
      name: road leathers
      recipe: {biomass: 3}
    weapons:
    - name: rifle
      damage: 1d12
      ap: 4
      range: 24
      durability: 3
      recipe: {scrap: 5, chemicals: 1, tech: 2}
    - name: knife
      damage: 1d4+1
      ap: 3
      durability: 3
      recipe: {scrap: 1}
    abilities:
    - name: kneecap
      use: encounter
      uses: 1
      range: 12
      damage: 1d10
      condition: {name: limping, turns: 2, speed: -4}
    role: hero
    description: Counts her bullets aloud, and seldom wastes one.
  - name: Stitcher
    at: [1, 1]
    attributes: {speed: 1, vigor: 1, luck: 3}
    health: 4
    threshold: 7
    bullets: 12
    armour:
      reduction: 1
      durability: 4
      name: road leathers
      recipe: {biomass: 3}
    weapons:
    - name: pistol
      damage: 1d8
      ap: 3
      range: 8
      durability: 3
      recipe: {scrap: 3, chemicals: 1, tech: 2}
    - name: knife
      damage: 1d4+1
      ap: 3
      durability: 3
      recipe: {scrap: 1}
    abilities:
    - name: stitch gel
      use: stim
      uses: 2
      ap: 3
      range: 2
      heal: 1d3
      recipe: {biomass: 1, chemicals: 1}
    - name: rattle juice
      use: stim
      uses: 1
      ap: 1
      condition: {name: wired, turns: 3, speed: 4}
      recipe: {chemicals: 3}
    - {name: tinkerer, crafting: true}
    role: hero
    description: Was a vet, and says that people are much the same.
  - name: Sparks
    at: [3, 1]
    attributes: {vigor: 1, luck: 4}
    health: 4
    threshold: 7
    bullets: 6
    armour:
      reduction: 1
      durability: 7
      name: tyre mail
      recipe: {scrap: 3, biomass: 1}
    weapons:
    - name: shotgun
      damage: 3d4
      ap: 5
      range: 6
      durability: 2
      recipe: {scrap: 4, chemicals: 1, tech: 2}
    - name: can bomb
      damage: 2d6
      ap: 5
      range: 10
      shots: 1
      blast: 1
      recipe: {scrap: 1, chemicals: 2}
    - name: pipe
      damage: 1d6
      ap: 4
      durability: 1
      recipe: {scrap: 1}
    abilities:
    - name: jolt prism
      use: prism
      range: 6
      save: vigor
      damage: 2d6
      condition: stunned
      recipe: {scrap: 1, electronics: 2, tech: 3}
    - {name: tinkerer, crafting: true}
    - {name: master tinkerer, crafting: true}
    supplies: {scrap: 6, chemicals: 2, energy: 2}
    role: hero
    description: Builds things that go off, mostly on purpose.
- name: Foes
  members:
  - name: Foe 1
    at: [9, 8]
    attributes: {speed: 3, vigor: 1}
    health: 3
    threshold: 6
    armour:
      reduction: 1
      durability: 4
      name: road leathers
      recipe: {biomass: 3}
    weapons:
    - name: rebar spear
      damage: 1d10
      ap: 4
      reach: 2
      durability: 2
      recipe: {scrap: 2}
    - name: knife
      damage: 1d4+1
      ap: 3
      durability: 3
      recipe: {scrap: 1}
    role: soldier
    description: Charges with a spear, yelling the name of a dead motorway.
  - name: Foe 2
    at: [9, 7]
    attributes: {speed: 5, vigor: 4, luck: 3}
    health: 14
    threshold: 10
    bullets: 6
    armour:
      reduction: 2
      durability: 8
      name: boiler plate
      recipe: {scrap: 6, tech: 2}
    shield:
      durability: 3
      name: car door
      recipe: {scrap: 3}
    weapons:
    - name: barrier arm
      damage: 2d8
      ap: 4
      reach: 2
      durability: 4
      attribute: vigor
      recipe: {scrap: 4}
    - name: shotgun
      damage: 3d4
      ap: 5
      range: 6
      durability: 2
      recipe: {scrap: 4, chemicals: 1, tech: 2}
    abilities:
    - name: rattle juice
      use: stim
      uses: 1
      ap: 1
      condition: {name: wired, turns: 3, speed: 4}
      recipe: {chemicals: 3}
    - {name: second breath, use: daily, uses: 1, ap: 2, heal: '2'}
    role: boss
    description: Owns the last bridge, and has never had to ask twice.
map:
  drawing: |
    ....................
    .AAA................
    .AAA................
    ..####=##++##=######
    ..#............#...#
    ..#..##....##..+...#
    ..=............#...#
    ..#....BBBBB...##+##
    ..#..#.BBBBB.#.#...#
    ..#....BBBBB...#...#
    ..#..########../...#
    ..+............#...#
    ..##################
