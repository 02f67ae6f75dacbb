# Glassed towns under a hostile sun. The best gear has electronics, so it works only in the dark.
name: The glass country
rules: flare_fall

# Nothing wears in this game: a durability only marks the guns and bows, which can be seized.
weapons:
  - {name: glass knife, damage: 1d4+1, ap: 3, recipe: {scrap: 1}}
  - {name: hatchet, damage: 1d8, ap: 4, attribute: vigor, recipe: {scrap: 2}}
  - {name: pylon maul, damage: 2d8, ap: 6, attribute: vigor, recipe: {scrap: 4}}
  - {name: aerial pike, damage: 1d10, ap: 4, reach: 2, recipe: {scrap: 2, biomass: 1}}
  - {name: arc baton, damage: 2d6, ap: 3, recipe: {scrap: 1, electronics: 2, energy: 1, tech: 2}}
  - {name: cable bow, damage: 1d8, ap: 4, range: 18, shots: 12, durability: 1, recipe: {scrap: 1, biomass: 2}}
  - {name: rivet gun, damage: 1d6, ap: 3, range: 8, durability: 1, recipe: {scrap: 3, chemicals: 1, tech: 2}}
  - name: coil rifle
    damage: 1d12
    ap: 5
    range: 24
    advantage: 1
    durability: 1
    recipe: {scrap: 3, electronics: 3, energy: 1, tech: 3}
  - {name: fire jar, damage: 1d10, ap: 5, range: 9, blast: 1, shots: 1, recipe: {biomass: 1, chemicals: 2}}
  - {name: relic lance, damage: 3d8, ap: 6, range: 12, shots: 4, recipe: {electronics: 5, energy: 3, tech: 5}}

armour:
  - {name: foil cloak, reduction: 1, recipe: {scrap: 1, biomass: 2}}
  - {name: panel harness, reduction: 2, recipe: {scrap: 5, biomass: 1, tech: 2}}
  - {name: field vest, reduction: 3, recipe: {scrap: 2, electronics: 3, energy: 2, tech: 4}}

abilities:
  - {name: sweep, use: encounter, ap: 5, radius: 1, damage: 1d10, push: 1}
  - {name: call the shot, use: encounter, ap: 2, range: 18, condition: {name: marked, defence: -2, turns: 2}}
  - {name: dig deep, use: daily, ap: 0, grant_ap: 5}
  - {name: aloe shot, use: stim, uses: 2, ap: 3, range: 2, heal: 2, recipe: {biomass: 1, chemicals: 1}}
  - {name: quickdrop, use: stim, ap: 1, condition: {name: racing, speed: 4, turns: 3}, recipe: {chemicals: 2, tech: 2}}
  - {name: ember prism, use: prism, ap: 5, range: 12, radius: 1, damage: 1d10, recipe: {scrap: 1, energy: 2, tech: 2}}
  - {name: glare prism, use: prism, ap: 3, range: 9, save: luck, condition: stunned, recipe: {energy: 3, tech: 3}}
  - {name: tide prism, use: prism, ap: 3, range: 9, damage: 1d8, pull: 8, recipe: {scrap: 1, energy: 2, tech: 2}}
  - {name: shards, when: is_hit, range: 1, damage: 1d6}
  - name: searing touch
    when: hits
    save: {attribute: vigor, difficulty: 7}
    condition: {name: burning, damage: 1, turns: 2, ends_on: speed}
  - {name: bench hand, crafting: true}
  - {name: bench master, crafting: true}

mutation_tables:
  - name: mutations
    mutations:
      - {name: mirror skin, use: passive, condition: {name: mirrored, defence: 1}}
      - {name: sun-fed, when: turn_starts, grant_ap: 2}
      - {name: white eyes, use: passive, condition: {name: half blind, advantage: -1}}
      - {name: flashover, use: encounter, radius: 2, damage: 2d6}
      - {name: hot hands, from: searing touch}
      - {name: shed skin, use: encounter, ap: 2, heal: 2}

members:
  - name: Porter
    role: hero
    description: Carries the awning by day and the maul by night.
    threshold: 7
    attributes: {speed: 1, vigor: 3, luck: 1}
    armour: foil cloak
    weapons: [pylon maul, hatchet]
    abilities: [sweep, dig deep]
  - name: Dusk Runner
    role: hero
    description: Knows every shadow between here and the coast.
    threshold: 7
    attributes: {speed: 3, vigor: 1, luck: 3}
    bullets: 10
    armour: foil cloak
    weapons: [coil rifle, cable bow, glass knife]
    abilities: [call the shot]
  - name: Lens Grinder
    role: hero
    description: Makes prisms out of old spectacles, and has no eyebrows.
    threshold: 6
    attributes: {speed: 1, vigor: 1, luck: 4}
    bullets: 12
    supplies: {scrap: 4, electronics: 2, energy: 3}
    armour: foil cloak
    weapons: [rivet gun, glass knife]
    abilities: [ember prism, glare prism, bench hand, bench master]
  - name: Brewer
    role: hero
    description: Has a jar for healing and a jar for burning, and labels neither.
    threshold: 7
    attributes: {speed: 2, vigor: 1, luck: 2}
    supplies: {biomass: 4, chemicals: 4}
    armour: foil cloak
    weapons: [arc baton, fire jar, hatchet]
    abilities: [aloe shot, quickdrop, bench hand]

  - name: Cinder Moth
    role: minion
    description: Comes to lamps in clouds, with wings like hot ash.
    health: 1
    threshold: 8
    size: 0.5
    attributes: {speed: 6}
    weapons: [{name: wings, damage: 1d6+2, ap: 4}]
    plan: charge
  - name: Sunstruck
    role: minion
    description: Stayed out too long, and wants you to see it too.
    health: 2
    threshold: 7
    attributes: {speed: 2}
    weapons: [{name: blistered hands, damage: 1d8, ap: 4}]
  - name: Meter Drone
    role: minion
    description: Still collects on unpaid bills. Harmless in daylight.
    traits: [robot]
    health: 1
    threshold: 8
    weapons: [{name: zapper, damage: 1d6, ap: 4, range: 12, shots: 9, recipe: {electronics: 2, tech: 3}}]
  - name: Shade Thief
    role: soldier
    description: Takes your tent at dawn, and comes back for the rest at dusk.
    threshold: 6
    attributes: {speed: 2, luck: 2}
    weapons: [cable bow, glass knife]
  - name: Cistern Guard
    role: soldier
    description: Paid in water to keep you from it.
    threshold: 7
    attributes: {speed: 3, vigor: 1}
    armour: foil cloak
    weapons: [aerial pike]
  - name: Glassback
    role: soldier
    description: A lizard crusted in fused sand that splinters when struck.
    threshold: 8
    attributes: {speed: 3, vigor: 1}
    weapons: [{name: jaws, damage: 1d10, ap: 4}]
    abilities: [shards]
  - name: Noon Pilgrim
    role: soldier
    description: Walks bareheaded, and brings fire to those who will not.
    threshold: 7
    attributes: {speed: 4, vigor: 1}
    weapons: [{name: censer, damage: 1d10, ap: 4, reach: 2}]
    abilities: [searing touch]
  - name: Prism Poacher
    role: elite
    description: Kills for lenses, with lenses.
    threshold: 8
    attributes: {speed: 2, vigor: 2, luck: 3}
    supplies: {energy: 3}
    armour: foil cloak
    weapons: [hatchet]
    abilities: [ember prism, tide prism]
  - name: Vault Sentry
    role: elite
    description: Guards a cellar for owners long dead. Lure it into the sun.
    traits: [robot]
    health: 5
    threshold: 8
    bullets: 12
    armour: field vest
    weapons: [coil rifle, {name: clamp, damage: 1d6}]
  - name: Slag Bear
    role: elite
    description: Slept through the fire, and woke up wearing it.
    threshold: 8
    size: 2
    attributes: {speed: 2, vigor: 3}
    armour: {name: slag, reduction: 1}
    weapons: [{name: paws, damage: 2d6, ap: 5, attribute: vigor}]
    plan: charge
  - name: Abbot of Noon
    role: boss
    description: Has stared at the sun for nine years, and believes that it blinked.
    health: 14
    threshold: 10
    attributes: {speed: 4, vigor: 4, luck: 5}
    supplies: {energy: 4}
    armour: panel harness
    weapons: [pylon maul]
    abilities: [ember prism, glare prism, searing touch, dig deep]
  - name: Mirror Strider
    role: boss
    description: A solar farm's cleaning rig, four storeys tall, that takes people for dirt.
    traits: [robot, vehicle]
    health: 16
    threshold: 10
    size: 3
    attributes: {speed: 4}
    armour: {name: mirrors, reduction: 2}
    weapons: [{name: stamp, damage: 3d6, ap: 4}]
    abilities: [{name: focus, ap: 5, range: 18, radius: 1, damage: 2d8}]

  - {name: Shutter, role: object, description: A steel blind., traits: [object], health: 2, threshold: 9}
  - {name: Dead Bus, role: object, description: Shade for a dozen., traits: [object], health: 5, threshold: 8, size: 3}

sides:
  - {name: party, members: [Porter, Dusk Runner, Lens Grinder, Brewer]}
