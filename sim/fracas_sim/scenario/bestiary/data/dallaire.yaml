# Overgrown ruins, stubborn robots and weather that rewrites your bones. Every shot is money spent.
name: The warped marches
rules: dallaire

weapons:
  - {name: shiv, damage: light, attribute: deft, durability: 2}
  - {name: nail bat, damage: light, durability: 2}
  - {name: mower blade, damage: medium, durability: 3}
  - {name: signpost, damage: heavy, reach: 2, durability: 3}
  - {name: fire axe, damage: heavy, durability: 4}
  - {name: hunting bow, damage: light, range: far, shots: 10, durability: 2}
  - {name: revolver, damage: light, range: far, clip: 6, durability: 4}
  - {name: scattergun, damage: heavy, range: near, clip: 2, durability: 3}
  - {name: long rifle, damage: medium, range: very far, clip: 4, durability: 3}
  - {name: grenade, damage: extreme, type: fire, range: far, thrown: true, blast: 1, shots: 1}
  - name: humming tube
    damage: extreme
    type: lightning
    range: far
    shots: 3
    durability: 1
    test: {attribute: clever, difficulty: easy}

armour:
  - {name: quilted coat, reduction: 1, durability: 3}
  - {name: sports pads, reduction: 1, durability: 6}
  - {name: riot suit, reduction: 2, durability: 8}

shields:
  - {name: hubcap, durability: 1}
  - {name: stop sign, durability: 3}

abilities:
  - {name: trip, roll: {attribute: deft, against: deft}, condition: {name: sprawling, defence: -3, speed: -3, turns: 1}}
  - {name: wide swing, use: encounter, radius: 1, roll: {attribute: might, against: defence}, damage: light}
  - {name: pep talk, use: encounter, radius: near, condition: {name: heartened, rolls: 1, turns: 2}}
  - {name: patch up, use: encounter, uses: 2, range: close, roll: {attribute: clever, difficulty: easy}, heal: 2d6}
  - {name: not today, use: daily, actions: 0, heal: 2d6}
  - {name: mind spike, use: daily, range: far, save: clever, damage: heavy, type: psychic, condition: stunned}
  - {name: light feet, use: passive, condition: {name: light-footed, speed: 2}}
  - {name: venom, when: hits, save: {attribute: might, difficulty: easy}, condition: {name: poisoned, damage: light}}
  - {name: thorns, when: is_hit, range: touch, damage: 1d3}
  - {name: riposte, when: rolls, who: enemy, test: margin < 0 and attack is melee, reaction: true, attack: melee}
  - {name: right of way, when: enemy_leaves, reaction: true, attack: melee}

mutation_tables:
  - name: mutations
    mutations:
      - {name: bark skin, use: passive, condition: {name: barked, defence: 2}}
      - {name: third eye, use: passive, condition: {name: far-sighted, rolls: 1}}
      - {name: jelly knees, use: passive, condition: {name: wobbling, speed: -2, defence: -1}}
      - {name: frog tongue, range: near, roll: {attribute: deft, against: defence}, damage: light, pull: 5}
      - {name: thunder belch, use: encounter, radius: close, save: might, damage: heavy, push: 3}
      - {name: static mane, from: thorns}
      - {name: budding flesh, when: turn_starts, heal: 2}
      - {name: loud thoughts, from: mind spike}

members:
  - name: Bulwark
    role: hero
    description: Holds up a stop sign, and is usually obeyed.
    health: 20
    attributes: {might: 3, deft: 0, clever: -1, social: 1}
    armour: riot suit
    shield: stop sign
    weapons: [{from: mower blade, skill: 2}, nail bat]
    abilities: [wide swing, not today, right of way]
  - name: Deadeye
    role: hero
    description: Every miss is a meal that she will not eat.
    defence: 14
    attributes: {might: 0, deft: 3, clever: 1, social: -1}
    bullets: 8
    armour: quilted coat
    weapons: [{from: long rifle, skill: 2}, shiv]
    abilities: [light feet]
  - name: Archivist
    role: hero
    description: Has read the manual for the humming tube, or half of it.
    health: 13
    attributes: {might: -1, deft: 1, clever: 4, social: 0}
    bullets: 6
    armour: quilted coat
    weapons: [{from: humming tube, attribute: clever}, revolver, shiv]
    abilities: [patch up, mind spike]
  - name: Haggler
    role: hero
    description: Opens with a smile, and closes with a grenade.
    attributes: {might: 0, deft: 2, clever: 0, social: 3}
    bullets: 10
    armour: sports pads
    weapons: [{from: revolver, skill: 2}, grenade, shiv]
    abilities: [pep talk, trip]

  - name: Gutter Imp
    role: minion
    description: Was a raccoon once, and has kept the hands.
    health: 7
    defence: medium
    size: 0.5
    attributes: {deft: 2}
    weapons: [shiv]
    abilities: [light feet]
    morale: ally is down and allies = 0
  - name: Moss Walker
    role: minion
    description: A garden that has found a skeleton to get about in.
    health: 12
    attributes: {might: 2}
    vulnerable: [fire]
    weapons: [{name: roots, damage: medium}]
    plan: charge
  - name: Ditch Archer
    role: minion
    description: Too poor for bullets, and bitter about it.
    health: 6
    defence: easy
    weapons: [hunting bow, shiv]
  - name: Lead Collector
    role: soldier
    description: Digs his bullets out of you afterwards.
    health: 13
    attributes: {deft: 3}
    bullets: 4
    armour: quilted coat
    weapons: [revolver, nail bat]
    morale: {when: health < 25%, check: {difficulty: 11}, outcome: surrender}
  - name: Pit Fighter
    role: soldier
    description: Breaks an axe a week, and never on purpose.
    attributes: {might: 3}
    armour: sports pads
    weapons: [fire axe, nail bat]
  - name: Lamp Spider
    role: soldier
    description: Hangs from street lights, and glows invitingly.
    health: 15
    defence: medium
    attributes: {deft: 3}
    weapons: [{name: fangs, damage: medium, attribute: deft}]
    abilities: [venom, light feet]
  - name: Parking Warden
    role: soldier
    description: A robot that has found you to be illegally stationary.
    traits: [robot]
    health: 17
    defence: easy
    attributes: {might: 2, deft: 2}
    vulnerable: [lightning]
    immune: [poison, poisoned, psychic]
    armour: {name: casing, reduction: 2, durability: 4}
    weapons: [{name: ticket gun, damage: medium, range: near, shots: 6, clip: 3}, {name: clamp, damage: light}]
  - name: Bramble Stag
    role: elite
    description: Its antlers have not stopped growing since the storm.
    health: 36
    defence: 14
    size: 2
    attributes: {might: 5, deft: 1}
    weapons: [{name: antlers, damage: heavy, skill: 2}]
    abilities: [thorns, light feet]
    plan: charge
  - name: Storm Reader
    role: elite
    description: Stands out in every chaos storm, and remembers what it says.
    health: 26
    defence: 14
    attributes: {deft: 2, clever: 4}
    resists: [lightning, psychic]
    weapons: [{name: hard stare, damage: medium, type: psychic, range: far, attribute: clever}]
    abilities: [mind spike]
  - name: Caravan Knight
    role: elite
    description: Sworn to whoever paid last.
    health: 30
    attributes: {might: 3, deft: 2}
    bullets: 4
    armour: riot suit
    shield: stop sign
    weapons: [{from: mower blade, skill: 2}, scattergun]
    abilities: [not today, riposte]
  - name: Combine
    role: boss
    description: A harvest robot with a broad idea of wheat.
    traits: [robot, vehicle]
    health: 140
    defence: 13
    size: 3
    attributes: {might: 5}
    immune: [poison, poisoned, psychic]
    armour: {name: cowling, reduction: 2, durability: 12}
    weapons: [{name: reel, damage: extreme, skill: 2}]
    abilities: [{name: thresh, actions: 0, radius: 3, save: deft, damage: heavy}]
  - name: Marsh Mother
    role: boss
    description: A toad the size of a chapel, who never has the same number of mouths.
    health: 120
    size: 3
    attributes: {might: 5, deft: 1, clever: 2}
    resists: [fire]
    weapons: [{name: maw, damage: light, attacks: 2}]
    abilities:
      - {name: tongue, actions: 0, range: far, save: might, damage: light, pull: 10}
      - {name: budding flesh, when: turn_starts, heal: 1d6}
      - venom

  - {name: Sandbags, role: object, description: Waist high., traits: [object], health: 20, defence: 8}
  - {name: Blast Door, role: object, description: Quicker to find the key., traits: [object], health: 60, defence: 8}

sides:
  - {name: party, members: [Bulwark, Deadeye, Archivist, Haggler]}
