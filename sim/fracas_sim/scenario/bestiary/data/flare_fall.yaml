# Glassed towns under a hostile sun. The best gear has electronics, so it works only in the dark.
name: The glass country
rules: flare_fall

# Nothing wears in this game: a durability only marks the guns and bows, which can be seized.
weapons:
  - {name: glass knife, damage: 1d4, type: slashing, ap: 3, recipe: {scrap: 1}}
  - {name: hatchet, damage: 1d6, type: slashing, ap: 4, recipe: {scrap: 2}}
  - {name: pylon maul, damage: 2d6, type: bludgeoning, ap: 6, recipe: {scrap: 4}}
  - {name: aerial pike, damage: 1d8, type: piercing, ap: 5, reach: 2, recipe: {scrap: 2, biomass: 1}}
  - {name: arc baton, damage: 1d8, type: electricity, ap: 4, recipe: {scrap: 1, electronics: 2, energy: 1, tech: 2}}
  - name: cable bow
    damage: 1d8
    type: piercing
    ap: 5
    range: 18
    shots: 12
    durability: 1
    recipe: {scrap: 1, biomass: 2}
  - name: rivet gun
    damage: 1d6
    type: piercing
    ap: 3
    range: 8
    clip: 6
    durability: 1
    recipe: {scrap: 3, chemicals: 1, tech: 2}
  - name: coil rifle
    damage: 1d12
    type: piercing
    ap: 5
    range: 24
    clip: 4
    durability: 1
    recipe: {scrap: 3, electronics: 3, energy: 1, tech: 3}
  - name: fire jar
    damage: 2d6
    type: fire
    ap: 5
    range: 10
    thrown: true
    blast: 2
    shots: 1
    recipe: {biomass: 1, chemicals: 2}
  - name: relic lance
    damage: 3d6
    type: radiation
    ap: 6
    range: 12
    shots: 4
    recipe: {electronics: 5, energy: 3, tech: 5}

armour:
  - {name: foil cloak, threshold: 1, recipe: {scrap: 1, biomass: 2}}
  - {name: panel harness, threshold: 2, recipe: {scrap: 5, biomass: 1, tech: 2}}
  - {name: field vest, threshold: 3, recipe: {scrap: 2, electronics: 3, energy: 2, tech: 4}}

abilities:
  - {name: sweep, use: encounter, ap: 5, radius: 1, damage: 1d10, type: bludgeoning, push: 1}
  - name: call the shot
    use: encounter
    ap: 2
    range: 18
    condition: {name: marked, attackers_advantage: 1, turns: 2}
  - {name: dig deep, use: daily, ap: 0, grant_ap: 5}
  - {name: aloe shot, use: stim, uses: 2, ap: 3, range: 2, heal: 2, recipe: {biomass: 1, chemicals: 1}}
  - {name: quickdrop, use: stim, ap: 1, condition: {name: racing, speed: 4, turns: 3}, recipe: {chemicals: 2, tech: 2}}
  - name: ember prism
    use: prism
    ap: 5
    range: 12
    radius: 1
    damage: 1d10
    type: fire
    recipe: {scrap: 1, energy: 2, tech: 2}
  - {name: glare prism, use: prism, ap: 3, range: 9, save: luck, condition: stunned, recipe: {energy: 3, tech: 3}}
  - {name: tide prism, use: prism, ap: 3, range: 9, damage: 1d8, pull: 8, recipe: {scrap: 1, energy: 2, tech: 2}}
  - {name: shards, when: is_hit, range: 1, damage: 1d6, type: slashing}
  - {name: covering shot, when: rolls, who: ally, reaction: true, attack: any}
  - {name: step in, when: is_attacked, who: ally, range: 1, reaction: true, ap: 2, redirect: true}
  - name: searing touch
    when: hits
    save: {attribute: vigor, difficulty: 7}
    condition: {name: burning, damage: 1, type: fire, turns: 2, ends_on: speed}
  - {name: bench hand, crafting: true}
  - {name: bench master, crafting: true}

mutation_tables:
  - name: mutations
    mutations:
      - {name: mirror skin, use: passive, condition: {name: mirrored, threshold: 1}}
      - {name: sun-fed, when: turn_starts, grant_ap: 2}
      - {name: white eyes, use: passive, condition: {name: half blind, advantage: -1}}
      - {name: flashover, use: encounter, radius: 2, damage: 2d6, type: fire}
      - {name: hot hands, from: searing touch}
      - {name: shed skin, use: encounter, ap: 2, heal: 2}

# A hero places 0 to 4 among five attributes. Foes have no AP: each action is one attack, or a move of up to `move`.
members:
  - name: Porter
    role: hero
    description: Carries the awning by day and the maul by night.
    attributes: {vigor: 3, speed: 1, technique: 0, presence: 4, luck: 2}
    armour: {from: foil cloak, threshold: 2}
    weapons: [pylon maul, hatchet]
    abilities: [sweep, dig deep, step in]
  - name: Dusk Runner
    role: hero
    description: Knows every shadow between here and the coast.
    attributes: {vigor: 1, speed: 4, technique: 3, presence: 0, luck: 2}
    bullets: 10
    armour: foil cloak
    weapons: [coil rifle, cable bow, glass knife]
    abilities: [call the shot, covering shot]
  - name: Lens Grinder
    role: hero
    description: Makes prisms out of old spectacles, and has no eyebrows.
    attributes: {vigor: 1, speed: 2, technique: 3, presence: 0, luck: 4}
    bullets: 12
    supplies: {scrap: 4, electronics: 2, energy: 3}
    armour: foil cloak
    weapons: [rivet gun, glass knife]
    abilities: [ember prism, glare prism, bench hand, bench master]
  - name: Brewer
    role: hero
    description: Has a jar for healing and a jar for burning, and labels neither.
    attributes: {vigor: 1, speed: 2, technique: 3, presence: 4, luck: 0}
    supplies: {biomass: 4, chemicals: 4}
    armour: foil cloak
    weapons: [arc baton, fire jar, hatchet]
    abilities: [aloe shot, quickdrop, bench hand]

  - name: Cinder Moth
    role: minion
    description: Comes to lamps in clouds, with wings like hot ash.
    health: 1
    threshold: 7
    size: 0.5
    actions: 2
    move: 9
    attributes: {speed: 5}
    immune: [fire]
    weapons: [{name: wings, damage: 1d6+2, type: fire}]
    plan: charge
  - name: Sunstruck
    role: minion
    description: Stayed out too long, and wants you to see it too.
    health: 2
    threshold: 7
    actions: 2
    attributes: {speed: 2, vigor: 2}
    weapons: [{name: blistered hands, damage: 1d6, type: bludgeoning}]
  - name: Meter Drone
    role: minion
    description: Still collects on unpaid bills. Harmless in daylight.
    traits: [robot]
    health: 1
    threshold: 7
    actions: 2
    vulnerable: [electricity]
    weapons:
      - {name: zapper, damage: 1d8, type: electricity, range: 12, shots: 9, recipe: {electronics: 2, tech: 3}}
  - name: Shade Thief
    role: soldier
    description: Takes your tent at dawn, and comes back for the rest at dusk.
    threshold: 6
    actions: 3
    move: 5
    attributes: {speed: 2, luck: 2}
    weapons: [cable bow, glass knife]
    morale: {when: ally is down and allies = 0, check: {difficulty: 8}}
  - name: Cistern Guard
    role: soldier
    description: Paid in water to keep you from it.
    actions: 2
    attributes: {speed: 3, vigor: 2}
    armour: foil cloak
    weapons: [aerial pike]
    abilities: [{name: set pike, when: enemy_enters, reaction: true, attack: melee}]
  - name: Glassback
    role: soldier
    description: A lizard crusted in fused sand that splinters when struck.
    actions: 2
    move: 7
    attributes: {speed: 3, vigor: 2}
    armour: {name: fused sand, threshold: 2}
    weapons: [{name: jaws, damage: 1d8, type: piercing}]
    abilities: [shards]
  - name: Noon Pilgrim
    role: soldier
    description: Walks bareheaded, and brings fire to those who will not.
    threshold: 6
    actions: 2
    move: 7
    attributes: {speed: 4, vigor: 2}
    resists: [fire]
    weapons: [{name: censer, damage: 1d8, type: fire, reach: 2}]
    abilities: [searing touch]
  - name: Prism Poacher
    role: elite
    description: Kills for lenses, with lenses.
    threshold: 7
    actions: 3
    attributes: {speed: 2, vigor: 4, luck: 3}
    supplies: {energy: 3}
    armour: foil cloak
    weapons: [hatchet]
    abilities: [ember prism, tide prism]
  - name: Vault Sentry
    role: elite
    description: Guards a cellar for owners long dead. Lure it into the sun.
    traits: [robot]
    health: 6
    actions: 3
    move: 4
    bullets: 12
    vulnerable: [electricity]
    armour: field vest
    weapons: [coil rifle, {name: clamp, damage: 1d6, type: bludgeoning}]
  - name: Slag Bear
    role: elite
    description: Slept through the fire, and woke up wearing it.
    threshold: 6
    size: 2
    actions: 2
    move: 8
    attributes: {speed: 2, vigor: 4}
    resists: [fire]
    armour: {name: slag, threshold: 2}
    weapons: [{name: paws, damage: 1d4, type: slashing, attacks: 2}]
    plan: charge
  - name: Lamp Keeper
    role: elite
    description: Trims the last street light, and the moths do as she asks.
    health: 7
    threshold: 7
    actions: 3
    attributes: {speed: 2, vigor: 2, presence: 4}
    armour: foil cloak
    weapons: [rivet gun, glass knife]
    abilities: [{name: raise the lamp, use: encounter, summon: {from: Cinder Moth, count: 2}}]
  - name: Abbot of Noon
    role: boss
    description: Has stared at the sun for nine years, and believes that it blinked.
    health: 18
    threshold: 9
    actions: 3
    attributes: {speed: 4, vigor: 4, luck: 5}
    supplies: {energy: 4}
    resists: [fire]
    armour: panel harness
    weapons: [pylon maul]
    abilities: [ember prism, glare prism, searing touch, {name: dig deep, use: daily, actions: 0, grant_actions: 1}]
  - name: Mirror Strider
    role: boss
    description: A solar farm's cleaning rig, four storeys tall, that takes people for dirt.
    traits: [robot, vehicle]
    health: 16
    threshold: 9
    size: 3
    actions: 3
    move: 8
    attributes: {speed: 4}
    armour: {name: mirrors, threshold: 3}
    weapons: [{name: stamp, damage: 3d6, type: bludgeoning}]
    abilities: [{name: focus, recharge: 4, range: 18, radius: 1, damage: 3d6, type: fire}]

  - {name: Shutter, role: object, description: A steel blind., traits: [object], health: 2, threshold: 9}
  - {name: Dead Bus, role: object, description: Shade for a dozen., traits: [object], health: 5, threshold: 8, size: 3}

sides:
  - {name: party, members: [Porter, Dusk Runner, Lens Grinder, Brewer]}
