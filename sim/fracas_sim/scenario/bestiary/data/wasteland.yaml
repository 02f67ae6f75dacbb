# Salt flats and dead highways, where everything is mended twice and breaks anyway.
name: The salt road
rules: wasteland

weapons:
  - {name: knife, damage: 1d4+1, ap: 3, durability: 3, recipe: {scrap: 1}}
  - {name: pipe, damage: 1d6, ap: 4, durability: 1, recipe: {scrap: 1}}
  - {name: machete, damage: 2d6, ap: 4, durability: 3, recipe: {scrap: 3}}
  - {name: rebar spear, damage: 1d10, ap: 4, reach: 2, durability: 2, recipe: {scrap: 2}}
  - {name: sledgehammer, damage: 2d8, ap: 6, attribute: vigor, durability: 4, recipe: {scrap: 4}}
  - {name: road saw, damage: 3d6, ap: 5, durability: 2, test: {difficulty: 4}, recipe: {scrap: 4, energy: 1, tech: 2}}
  - {name: crossbow, damage: 2d6, ap: 6, range: far, shots: 6, durability: 2, recipe: {scrap: 2, biomass: 1}}
  - {name: pistol, damage: 1d8, ap: 3, range: 8, durability: 3, recipe: {scrap: 3, chemicals: 1, tech: 2}}
  - {name: shotgun, damage: 3d4, ap: 5, range: near, durability: 2, recipe: {scrap: 4, chemicals: 1, tech: 2}}
  - {name: rifle, damage: 1d12, ap: 4, range: very far, durability: 3, recipe: {scrap: 5, chemicals: 1, tech: 2}}
  - {name: can bomb, damage: 2d6, ap: 5, range: 10, blast: 1, shots: 1, recipe: {scrap: 1, chemicals: 2}}

armour:
  - {name: road leathers, reduction: 1, durability: 4, recipe: {biomass: 3}}
  - {name: tyre mail, reduction: 1, durability: 7, recipe: {scrap: 3, biomass: 1}}
  - {name: boiler plate, reduction: 2, durability: 8, recipe: {scrap: 6, tech: 2}}

shields:
  - {name: bin lid, durability: 1, recipe: {scrap: 1}}
  - {name: car door, durability: 3, recipe: {scrap: 3}}

abilities:
  - {name: shoulder barge, ap: 3, roll: {attribute: vigor, against: vigor}, damage: 1d6, push: 3}
  - {name: shout orders, use: encounter, ap: 2, radius: 6, grant_ap: 3}
  - {name: kneecap, use: encounter, range: far, damage: 1d10, condition: {name: limping, speed: -4, turns: 2}}
  - {name: second breath, use: daily, ap: 2, heal: 2}
  - {name: stitch gel, use: stim, uses: 2, ap: 3, range: 2, heal: 1d3, recipe: {biomass: 1, chemicals: 1}}
  - {name: rattle juice, use: stim, ap: 1, condition: {name: wired, speed: 4, turns: 3}, recipe: {chemicals: 3}}
  - name: jolt prism
    use: prism
    range: near
    damage: 2d6
    save: vigor
    condition: stunned
    recipe: {scrap: 1, electronics: 2, tech: 3}
  - {name: barbed, when: is_hit, range: 1, damage: 1d4+2}
  - {name: venom, when: hits, save: {attribute: vigor, difficulty: 7}, condition: poisoned}
  - {name: tinkerer, crafting: true}
  - {name: master tinkerer, crafting: true}

mutation_tables:
  - name: mutations
    mutations:
      - {name: salt crust, use: passive, condition: {name: crusted, defence: 1}}
      - {name: hare legs, use: passive, condition: {name: springy, speed: 3}}
      - {name: brittle bones, use: passive, condition: {name: brittle, defence: -1}}
      - {name: bile spit, use: encounter, ap: 3, range: near, damage: 2d6, condition: {name: sickened, turns: 2}}
      - {name: knitting flesh, when: turn_starts, uses: 2, heal: 1}
      - {name: quills, from: barbed}

members:
  - name: Breaker
    role: hero
    description: Goes in first, behind a car door.
    health: 5
    threshold: 8
    attributes: {speed: 2, vigor: 2}
    armour: tyre mail
    shield: car door
    weapons: [machete, knife]
    abilities: [shoulder barge, second breath]
  - name: Lookout
    role: hero
    description: Counts her bullets aloud, and seldom wastes one.
    health: 4
    threshold: 7
    attributes: {speed: 2, luck: 2}
    bullets: 12
    armour: road leathers
    weapons: [rifle, knife]
    abilities: [kneecap]
  - name: Stitcher
    role: hero
    description: Was a vet, and says that people are much the same.
    health: 4
    threshold: 7
    attributes: {speed: 1, vigor: 1, luck: 3}
    bullets: 12
    armour: road leathers
    weapons: [pistol, knife]
    abilities: [stitch gel, rattle juice, tinkerer]
  - name: Sparks
    role: hero
    description: Builds things that go off, mostly on purpose.
    health: 4
    threshold: 7
    attributes: {vigor: 1, luck: 4}
    bullets: 6
    supplies: {scrap: 6, chemicals: 2, energy: 2}
    armour: tyre mail
    weapons: [shotgun, can bomb, pipe]
    abilities: [jolt prism, tinkerer, master tinkerer]

  - name: Salt Rat
    role: minion
    description: Dog-sized, thirsty and never alone.
    health: 2
    threshold: 5
    size: 0.5
    attributes: {speed: 4}
    weapons: [{name: teeth, damage: 1d6, ap: 4}]
    plan: charge
  - name: Scrounger
    role: minion
    description: Wants your boots, and has a pipe.
    health: 2
    threshold: 6
    attributes: {speed: 2}
    shield: bin lid
    weapons: [pipe]
  - name: Slinger
    role: minion
    description: Pelts travellers with wheel nuts from the verge.
    health: 2
    threshold: 7
    weapons: [{name: sling, damage: 1d6, ap: 5, range: far, shots: 8}, knife]
  - name: Road Raider
    role: soldier
    description: Charges with a spear, yelling the name of a dead motorway.
    health: 3
    threshold: 6
    attributes: {speed: 3, vigor: 1}
    armour: road leathers
    weapons: [rebar spear, knife]
  - name: Toll Gunner
    role: soldier
    description: Names a price, then shoots to collect it.
    health: 3
    threshold: 7
    bullets: 9
    armour: road leathers
    weapons: [pistol, pipe]
  - name: Culvert Adder
    role: soldier
    description: Three metres of bad temper, coiled in the only shade.
    health: 3
    threshold: 7
    attributes: {speed: 4}
    weapons: [{name: fangs, damage: 1d8+1, ap: 4}]
    abilities: [venom]
  - name: Bomb Pedlar
    role: soldier
    description: Gives free samples.
    health: 3
    threshold: 7
    attributes: {speed: 2}
    weapons: [can bomb, rebar spear]
  - name: Wrecker
    role: elite
    description: Cuts up cars for a living, and does not check them first.
    health: 5
    threshold: 8
    attributes: {speed: 3, vigor: 2}
    armour: boiler plate
    weapons: [road saw, sledgehammer]
  - name: Bounty Rider
    role: elite
    description: Shoots for the legs, since the reward is for the living.
    health: 4
    threshold: 8
    attributes: {speed: 2, luck: 3}
    bullets: 10
    armour: road leathers
    weapons: [rifle, machete]
    abilities: [kneecap]
  - name: Wire Boar
    role: elite
    description: Ran through a fence years ago, and kept it.
    health: 6
    threshold: 8
    attributes: {speed: 3, vigor: 3}
    armour: {name: matted wire, reduction: 1}
    weapons: [{name: tusks, damage: 2d6+1, ap: 4}]
    abilities: [barbed]
    plan: charge
  - name: Toll Queen
    role: boss
    description: Owns the last bridge, and has never had to ask twice.
    health: 14
    threshold: 10
    attributes: {speed: 5, vigor: 4, luck: 3}
    bullets: 6
    armour: boiler plate
    shield: car door
    weapons: [{from: sledgehammer, name: barrier arm, ap: 4, reach: 2}, shotgun]
    abilities: [rattle juice, second breath]
  - name: Gritter
    role: boss
    description: An armoured lorry that still salts the road, and whoever is on it.
    traits: [vehicle]
    health: 14
    threshold: 10
    size: 3
    attributes: {speed: 4}
    armour: {name: plough, reduction: 2, durability: 10, recipe: {scrap: 12, tech: 2}}
    weapons: [{name: ram, damage: 3d8, ap: 6}]
    abilities: [{name: salt spray, ap: 3, radius: 4, damage: 2d6}]

  - {name: Barricade, role: object, description: Wrecks and wire., traits: [object], health: 3, threshold: 8}
  - {name: Water Tank, role: object, description: Worth killing for., traits: [object], health: 2, threshold: 6}

sides:
  - {name: party, members: [Breaker, Lookout, Stitcher, Sparks]}
