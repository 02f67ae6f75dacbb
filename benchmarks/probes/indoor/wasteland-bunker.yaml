format_version: 1
rules: wasteland
sides:
- name: Party
  members:
  - name: Breaker
    at: [2, 2]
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
    at: [2, 1]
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
    at: [1, 2]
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
    at: [3, 2]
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
    at: [20, 2]
    attributes: {speed: 4}
    health: 3
    threshold: 7
    weapons:
    - {name: fangs, damage: 1d8+1, ap: 4}
    abilities:
    - name: venom
      when: hits
      save: {attribute: vigor, difficulty: 7}
      condition: poisoned
    role: soldier
    description: Three metres of bad temper, coiled in the only shade.
  - name: Foe 2
    at: [17, 1]
    attributes: {speed: 4}
    health: 14
    threshold: 10
    size: 3
    armour:
      reduction: 2
      durability: 10
      name: plough
      recipe: {scrap: 12, tech: 2}
    weapons:
    - {name: ram, damage: 3d8, ap: 6}
    traits: [vehicle]
    abilities:
    - {name: salt spray, ap: 3, radius: 4, damage: 2d6}
    role: boss
    description: An armoured lorry that still salts the road, and whoever is on it.
  - name: Foe 3
    at: [20, 3]
    attributes: {speed: 4}
    health: 3
    threshold: 7
    weapons:
    - {name: fangs, damage: 1d8+1, ap: 4}
    abilities:
    - name: venom
      when: hits
      save: {attribute: vigor, difficulty: 7}
      condition: poisoned
    role: soldier
    description: Three metres of bad temper, coiled in the only shade.
map:
  drawing: |
    ######################
    #AAA..#.......#..BBBB#
    #AAA../...#...+..BBBB#
    #AAA..#.......#..BBBB#
    #.....####/####..BBBB#
    ##+####.......#......#
    #.............###.####
    #.####..#............#
    #.#..#......#..#######
    #..............#......
    ################......
