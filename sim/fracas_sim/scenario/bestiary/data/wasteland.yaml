# Salt flats and dead highways, where everything is mended twice and breaks anyway.
name: The salt road
rules: wasteland

weapons:
  - {name: knife, damage: 1d4, type: slashing, ap: 3, durability: 3, recipe: {scrap: 1}}
  - {name: pipe, damage: 1d6, type: bludgeoning, ap: 4, durability: 1, recipe: {scrap: 1}}
  - {name: machete, damage: 1d8, type: slashing, ap: 4, durability: 3, recipe: {scrap: 3}}
  - {name: rebar spear, damage: 1d8, type: piercing, ap: 4, reach: 2, durability: 2, recipe: {scrap: 2}}
  - {name: sledgehammer, damage: 2d6, type: bludgeoning, ap: 6, durability: 4, recipe: {scrap: 4}}
  - name: road saw
    damage: 2d6
    type: slashing
    ap: 5
    durability: 2
    test: {difficulty: 4}
    recipe: {scrap: 4, energy: 1, tech: 2}
  - name: crossbow
    damage: 2d6
    type: piercing
    ap: 3
    range: far
    shots: 6
    clip: 1
    reload: 3
    durability: 2
    recipe: {scrap: 2, biomass: 1}
  - name: pistol
    damage: 1d6
    type: piercing
    ap: 3
    range: 8
    clip: 6
    durability: 3
    recipe: {scrap: 3, chemicals: 1, tech: 2}
  - name: shotgun
    damage: 3d4
    type: piercing
    ap: 5
    range: near
    clip: 2
    durability: 2
    recipe: {scrap: 4, chemicals: 1, tech: 2}
  - name: rifle
    damage: 1d12
    type: piercing
    ap: 5
    range: very far
    clip: 5
    durability: 3
    recipe: {scrap: 5, chemicals: 1, tech: 2}
  - name: can bomb
    damage: 2d6
    type: explosive
    ap: 5
    range: 10
    thrown: true
    blast: 1
    shots: 1
    recipe: {scrap: 1, chemicals: 2}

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
    type: electricity
    save: vigor
    condition: stunned
    recipe: {scrap: 1, electronics: 2, tech: 3}
  - {name: barbed, when: is_hit, range: 1, damage: 1d4+2, type: piercing}
  - {name: take the blow, when: is_attacked, who: ally, range: 1, reaction: true, ap: 2, redirect: true}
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

# A hero places 0 to 4 among five attributes. Foes have no AP: each action is one attack, or a move of up to `move`.
members:
  - name: Breaker
    role: hero
    description: Goes in first, behind a car door.
    health: 6
    attributes: {vigor: 3, speed: 2, technique: 1, presence: 4, luck: 0}
    armour: tyre mail
    shield: car door
    weapons: [machete, knife]
    abilities: [shoulder barge, second breath, take the blow]
  - name: Lookout
    role: hero
    description: Counts her bullets aloud, and seldom wastes one.
    health: 4
    attributes: {vigor: 1, speed: 3, technique: 4, presence: 0, luck: 2}
    bullets: 12
    armour: road leathers
    weapons: [rifle, knife]
    abilities: [kneecap]
  - name: Stitcher
    role: hero
    description: Was a vet, and says that people are much the same.
    health: 4
    attributes: {vigor: 1, speed: 2, technique: 0, presence: 4, luck: 3}
    bullets: 12
    armour: road leathers
    weapons: [pistol, knife]
    abilities: [stitch gel, rattle juice, tinkerer]
  - name: Sparks
    role: hero
    description: Builds things that go off, mostly on purpose.
    health: 4
    attributes: {vigor: 1, speed: 0, technique: 3, presence: 2, luck: 4}
    bullets: 6
    supplies: {scrap: 6, chemicals: 2, energy: 2}
    armour: tyre mail
    weapons: [shotgun, can bomb, pipe]
    abilities: [jolt prism, tinkerer, master tinkerer]

  - name: Salt Rat
    role: minion
    description: Dog-sized, thirsty and never alone.
    health: 2
    size: 0.5
    actions: 2
    move: 7
    attributes: {speed: 4}
    weapons: [{name: teeth, damage: 1d6+2, type: piercing}]
    plan: charge
  - name: Scrounger
    role: minion
    description: Wants your boots, and has a pipe.
    health: 2
    threshold: 6
    actions: 2
    attributes: {speed: 2, vigor: 1}
    shield: bin lid
    weapons: [pipe]
    morale: ally is down and allies = 0
  - name: Slinger
    role: minion
    description: Pelts travellers with wheel nuts from the verge.
    health: 2
    actions: 1
    weapons: [{name: sling, damage: 1d10, type: bludgeoning, range: far, shots: 8}, knife]
  - name: Road Raider
    role: soldier
    description: Charges with a spear, yelling the name of a dead motorway.
    health: 3
    threshold: 6
    actions: 2
    move: 8
    attributes: {speed: 3, vigor: 2}
    armour: road leathers
    weapons: [rebar spear, knife]
  - name: Toll Gunner
    role: soldier
    description: Names a price, then shoots to collect it.
    health: 3
    threshold: 6
    actions: 3
    move: 4
    bullets: 9
    armour: road leathers
    weapons: [pistol, pipe]
    morale: {when: health < 50% and enemies > 1, check: {difficulty: 7}, outcome: surrender}
  - name: Culvert Adder
    role: soldier
    description: Three metres of bad temper, coiled in the only shade.
    health: 3
    threshold: 7
    actions: 2
    move: 8
    attributes: {speed: 4}
    weapons: [{name: fangs, damage: 1d12+2, type: piercing}]
    abilities: [venom, {name: strike first, when: enemy_enters, reaction: true, attack: melee}]
  - name: Bomb Pedlar
    role: soldier
    description: Gives free samples.
    health: 3
    threshold: 6
    actions: 2
    attributes: {speed: 2}
    resists: [explosive]
    weapons: [can bomb, rebar spear]
  - name: Wrecker
    role: elite
    description: Cuts up cars for a living, and does not check them first.
    health: 5
    threshold: 6
    actions: 3
    move: 5
    attributes: {speed: 3, vigor: 2}
    armour: boiler plate
    weapons: [road saw, sledgehammer]
  - name: Bounty Rider
    role: elite
    description: Shoots for the legs, since the reward is for the living.
    health: 4
    threshold: 7
    actions: 3
    attributes: {speed: 2, luck: 3}
    bullets: 10
    armour: road leathers
    weapons: [rifle, machete]
    abilities: [kneecap]
  - name: Wire Boar
    role: elite
    description: Ran through a fence years ago, and kept it.
    health: 6
    threshold: 7
    actions: 2
    move: 12
    attributes: {speed: 3, vigor: 3}
    armour: {name: matted wire, reduction: 1}
    weapons: [{name: tusks, damage: 2d6, type: piercing}]
    abilities: [barbed]
    plan: charge
  - name: Toll Queen
    role: boss
    description: Owns the last bridge, and has never had to ask twice.
    health: 14
    threshold: 8
    actions: 3
    attributes: {speed: 5, vigor: 4, luck: 3}
    bullets: 6
    armour: boiler plate
    shield: car door
    weapons: [{from: sledgehammer, name: barrier arm, reach: 2}, shotgun]
    abilities: [{from: rattle juice, actions: 0}, second breath]
  - name: Gritter
    role: boss
    description: An armoured lorry that still salts the road, and whoever is on it.
    traits: [vehicle]
    health: 14
    threshold: 9
    size: 3
    actions: 3
    move: 8
    attributes: {speed: 4}
    vulnerable: [explosive]
    armour: {name: plough, reduction: 2, durability: 10, recipe: {scrap: 12, tech: 2}}
    weapons: [{name: ram, damage: 3d6, type: bludgeoning}]
    abilities: [{name: salt spray, radius: 4, damage: 2d6}]

  - {name: Barricade, role: object, description: Wrecks and wire., traits: [object], health: 3, threshold: 8}
  - {name: Water Tank, role: object, description: Worth killing for., traits: [object], health: 2, threshold: 6}

sides:
  - {name: party, members: [Breaker, Lookout, Stitcher, Sparks]}
