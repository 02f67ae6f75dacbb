format_version: 1
rules: flare_fall
sides:
- name: Party
  members:
  - name: Porter
    at: [2, 2]
    attributes: {speed: 1, vigor: 3, luck: 1}
    threshold: 7
    armour:
      reduction: 1
      name: foil cloak
      recipe: {scrap: 1, biomass: 2}
    weapons:
    - name: pylon maul
      damage: 2d8
      ap: 6
      attribute: vigor
      recipe: {scrap: 4}
    - name: hatchet
      damage: 1d8
      ap: 4
      attribute: vigor
      recipe: {scrap: 2}
    abilities:
    - {name: sweep, use: encounter, uses: 1, ap: 5, radius: 1, damage: 1d10, push: 1}
    - {name: dig deep, use: daily, uses: 1, ap: 0, grant_ap: 5}
    role: hero
    description: Carries the awning by day and the maul by night.
  - name: Dusk Runner
    at: [2, 1]
    attributes: {speed: 3, vigor: 1, luck: 3}
    threshold: 7
    bullets: 10
    armour:
      reduction: 1
      name: foil cloak
      recipe: {scrap: 1, biomass: 2}
    weapons:
    - name: coil rifle
      damage: 1d12
      ap: 5
      range: 24
      durability: 1
      advantage: 1
      recipe: {scrap: 3, electronics: 3, energy: 1, tech: 3}
    - name: cable bow
      damage: 1d8
      ap: 4
      range: 18
      shots: 12
      durability: 1
      recipe: {scrap: 1, biomass: 2}
    - name: glass knife
      damage: 1d4+1
      ap: 3
      recipe: {scrap: 1}
    abilities:
    - name: call the shot
      use: encounter
      uses: 1
      ap: 2
      range: 18
      condition: {name: marked, turns: 2, defence: -2}
    role: hero
    description: Knows every shadow between here and the coast.
  - name: Lens Grinder
    at: [1, 2]
    attributes: {speed: 1, vigor: 1, luck: 4}
    threshold: 6
    bullets: 12
    armour:
      reduction: 1
      name: foil cloak
      recipe: {scrap: 1, biomass: 2}
    weapons:
    - name: rivet gun
      damage: 1d6
      ap: 3
      range: 8
      durability: 1
      recipe: {scrap: 3, chemicals: 1, tech: 2}
    - name: glass knife
      damage: 1d4+1
      ap: 3
      recipe: {scrap: 1}
    abilities:
    - name: ember prism
      use: prism
      ap: 5
      range: 12
      radius: 1
      damage: 1d10
      recipe: {scrap: 1, energy: 2, tech: 2}
    - name: glare prism
      use: prism
      ap: 3
      range: 9
      save: luck
      condition: stunned
      recipe: {energy: 3, tech: 3}
    - {name: bench hand, crafting: true}
    - {name: bench master, crafting: true}
    supplies: {scrap: 4, electronics: 2, energy: 3}
    role: hero
    description: Makes prisms out of old spectacles, and has no eyebrows.
  - name: Brewer
    at: [3, 2]
    attributes: {speed: 2, vigor: 1, luck: 2}
    threshold: 7
    armour:
      reduction: 1
      name: foil cloak
      recipe: {scrap: 1, biomass: 2}
    weapons:
    - name: arc baton
      damage: 2d6
      ap: 3
      recipe: {scrap: 1, electronics: 2, energy: 1, tech: 2}
    - name: fire jar
      damage: 1d10
      ap: 5
      range: 9
      shots: 1
      blast: 1
      recipe: {biomass: 1, chemicals: 2}
    - name: hatchet
      damage: 1d8
      ap: 4
      attribute: vigor
      recipe: {scrap: 2}
    abilities:
    - name: aloe shot
      use: stim
      uses: 2
      ap: 3
      range: 2
      heal: '2'
      recipe: {biomass: 1, chemicals: 1}
    - name: quickdrop
      use: stim
      uses: 1
      ap: 1
      condition: {name: racing, turns: 3, speed: 4}
      recipe: {chemicals: 2, tech: 2}
    - {name: bench hand, crafting: true}
    supplies: {biomass: 4, chemicals: 4}
    role: hero
    description: Has a jar for healing and a jar for burning, and labels neither.
- name: Foes
  members:
  - name: Foe 1
    at: [15, 4]
    health: 1
    threshold: 8
    weapons:
    - name: zapper
      damage: 1d6
      ap: 4
      range: 12
      shots: 9
      recipe: {electronics: 2, tech: 3}
    traits: [robot]
    role: minion
    description: Still collects on unpaid bills. Harmless in daylight.
  - name: Foe 2
    at: [15, 5]
    attributes: {speed: 2, luck: 2}
    threshold: 6
    weapons:
    - name: cable bow
      damage: 1d8
      ap: 4
      range: 18
      shots: 12
      durability: 1
      recipe: {scrap: 1, biomass: 2}
    - name: glass knife
      damage: 1d4+1
      ap: 3
      recipe: {scrap: 1}
    role: soldier
    description: Takes your tent at dawn, and comes back for the rest at dusk.
  - name: Foe 3
    at: [14, 4]
    attributes: {speed: 2, vigor: 2, luck: 3}
    threshold: 8
    armour:
      reduction: 1
      name: foil cloak
      recipe: {scrap: 1, biomass: 2}
    weapons:
    - name: hatchet
      damage: 1d8
      ap: 4
      attribute: vigor
      recipe: {scrap: 2}
    abilities:
    - name: ember prism
      use: prism
      ap: 5
      range: 12
      radius: 1
      damage: 1d10
      recipe: {scrap: 1, energy: 2, tech: 2}
    - name: tide prism
      use: prism
      ap: 3
      range: 9
      damage: 1d8
      pull: 8
      recipe: {scrap: 1, energy: 2, tech: 2}
    supplies: {energy: 3}
    role: elite
    description: Kills for lenses, with lenses.
  - name: Foe 4
    at: [16, 4]
    health: 1
    threshold: 8
    weapons:
    - name: zapper
      damage: 1d6
      ap: 4
      range: 12
      shots: 9
      recipe: {electronics: 2, tech: 3}
    traits: [robot]
    role: minion
    description: Still collects on unpaid bills. Harmless in daylight.
  - name: Foe 5
    at: [14, 5]
    attributes: {speed: 2, luck: 2}
    threshold: 6
    weapons:
    - name: cable bow
      damage: 1d8
      ap: 4
      range: 18
      shots: 12
      durability: 1
      recipe: {scrap: 1, biomass: 2}
    - name: glass knife
      damage: 1d4+1
      ap: 3
      recipe: {scrap: 1}
    role: soldier
    description: Takes your tent at dawn, and comes back for the rest at dusk.
  - name: Foe 6
    at: [16, 5]
    attributes: {speed: 2, vigor: 2, luck: 3}
    threshold: 8
    armour:
      reduction: 1
      name: foil cloak
      recipe: {scrap: 1, biomass: 2}
    weapons:
    - name: hatchet
      damage: 1d8
      ap: 4
      attribute: vigor
      recipe: {scrap: 2}
    abilities:
    - name: ember prism
      use: prism
      ap: 5
      range: 12
      radius: 1
      damage: 1d10
      recipe: {scrap: 1, energy: 2, tech: 2}
    - name: tide prism
      use: prism
      ap: 3
      range: 9
      damage: 1d8
      pull: 8
      recipe: {scrap: 1, energy: 2, tech: 2}
    supplies: {energy: 3}
    role: elite
    description: Kills for lenses, with lenses.
  - name: Foe 7
    at: [15, 3]
    attributes: {speed: 2, vigor: 2, luck: 3}
    threshold: 8
    armour:
      reduction: 1
      name: foil cloak
      recipe: {scrap: 1, biomass: 2}
    weapons:
    - name: hatchet
      damage: 1d8
      ap: 4
      attribute: vigor
      recipe: {scrap: 2}
    abilities:
    - name: ember prism
      use: prism
      ap: 5
      range: 12
      radius: 1
      damage: 1d10
      recipe: {scrap: 1, energy: 2, tech: 2}
    - name: tide prism
      use: prism
      ap: 3
      range: 9
      damage: 1d8
      pull: 8
      recipe: {scrap: 1, energy: 2, tech: 2}
    supplies: {energy: 3}
    role: elite
    description: Kills for lenses, with lenses.
map:
  drawing: |
    ...................
    .AAA...######=#####
    .AAA...#....#.....#
    .AAA...=....+.BBB.#
    .......#....#.BBB.#
    .......+....#.BBB.#
    .......#....#.BBB.#
    .......=....###/###
    .......#..........#
    .......########+###
    ...................
