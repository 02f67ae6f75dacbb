# Dusty moons, unpaid docking fees and jobs that were supposed to be simple.
name: The far moons
rules: serenity

# A skill belongs to whoever holds the weapon, so members add their own. A durability lets a gun be seized.
weapons:
  - {name: knuckles, damage: 0, harm: stun, rate: 2}
  - {name: boot knife, damage: d4, rate: 2}
  - {name: pry bar, damage: d6, harm: basic}
  - {name: cattle prod, damage: d8, harm: stun}
  - {name: duelling sabre, damage: d6, attribute: agility}
  - {name: sleeve gun, damage: d4, range: 9, shots: 2, durability: 1}
  - {name: six-shooter, damage: d6, range: 30, rate: 3, clip: 6, durability: 1}
  - {name: coach gun, damage: d10, range: 12, rate: 2, clip: 2, durability: 1}
  - {name: saddle rifle, damage: d8, range: 90, rate: 2, clip: 5, durability: 1}
  - {name: riot thumper, damage: d8, harm: stun, range: 12, shots: 8, clip: 4, durability: 1}
  - {name: mining charge, damage: 2d6, harm: basic, range: 10, thrown: true, blast: 2, shots: 1}

armour:
  - {name: lined coat, reduction: 1}
  - {name: flak vest, reduction: 3}
  - {name: boarding suit, reduction: 4}

abilities:
  - name: stare down
    range: 10
    roll: {attribute: willpower, skill: d6, against: willpower}
    condition: {name: cowed, rolls: -2, turns: 2}
  - {name: sucker punch, use: encounter, actions: 0, save: get_out_of_harms_way, condition: stunned}
  - {name: change of plan, use: encounter, actions: 0, radius: 8, condition: {name: steadied, rolls: 1, turns: 2}}
  - {name: field dressing, use: encounter, uses: 2, range: 1, roll: {attribute: intelligence, skill: d10}, heal: d8+2}
  - {name: too stubborn, use: daily, actions: 0, roll: endurance, heal: d6}
  - {name: wake-up shot, use: stim, range: 1, heal: d6+2}
  - {name: gas pellet, use: encounter, actions: 0, range: 10, radius: 2, save: resistance, condition: sickened}
  - {name: never still, use: passive, condition: {name: weaving, defence: 1}}
  - {name: venom, when: hits, save: resistance, condition: poisoned}
  - {name: riposte, when: rolls, who: enemy, test: margin < 0 and attack is melee, reaction: true, attack: melee}

# The game has no mutants. These are for the hold of a ship that was carrying something it should not have.
mutation_tables:
  - name: mutations
    mutations:
      - {name: cold clarity, use: passive, condition: {name: clear, rolls: 1}}
      - {name: the shakes, use: passive, condition: {name: shaking, rolls: -1}}
      - {name: dead nerves, use: passive, condition: {name: numb, health: 4}}
      - {name: racing heart, use: passive, condition: {name: racing, speed: 3, defence: 1}}
      - {name: screaming fit, use: encounter, radius: 3, save: endurance, damage: d6, harm: stun}
      - {name: quick clotting, when: turn_starts, heal: 1}

members:
  - name: Skipper
    role: hero
    description: Owns a third of the ship, and all of its debts.
    plot_points: 4
    attributes: {agility: d8, vitality: d8, alertness: d8, willpower: d10}
    bullets: 12
    armour: lined coat
    weapons: [{from: six-shooter, skill: d8}, {from: knuckles, skill: d6}]
    abilities: [change of plan, stare down, too stubborn]
  - name: Outrider
    role: hero
    description: Drove cattle on three moons, and shot rustlers on two.
    plot_points: 2
    attributes: {agility: d10, strength: d8, vitality: d8, alertness: d8, willpower: d8}
    bullets: 10
    armour: flak vest
    weapons: [{from: saddle rifle, skill: d8}, {from: boot knife, skill: d6}]
  - name: Stoker
    role: hero
    description: Fixes engines and arguments with the same tool.
    plot_points: 2
    attributes: {strength: d10, vitality: d10, intelligence: d8, willpower: d8}
    armour: lined coat
    weapons: [{from: pry bar, skill: d8}, mining charge]
    abilities: [sucker punch]
  - name: Sawbones
    role: hero
    description: Struck off in the inner worlds, and the best doctor out here.
    plot_points: 2
    attributes: {agility: d8, alertness: d8, intelligence: d10, willpower: d8}
    armour: lined coat
    weapons: [{from: riot thumper, skill: d4}, boot knife]
    abilities: [field dressing, wake-up shot]

  - name: Saloon Drunk
    role: minion
    description: Takes offence on behalf of the whole room.
    attributes: {agility: d4, strength: d8, vitality: d4, alertness: d4, willpower: d4}
    weapons: [{name: bar stool, damage: d4, harm: basic, skill: d4}]
  - name: Dock Urchin
    role: minion
    description: Has your wallet, and two shots to keep it with.
    health: 6
    weapons: [{from: sleeve gun, skill: d2}, boot knife]
    morale: {when: health < 50%, check: {difficulty: 7}}
  - name: Hold Ferret
    role: minion
    description: Bred to hunt ship's rats, and has run out.
    health: 6
    size: 0.5
    speed: 8
    attributes: {agility: d8, strength: d2}
    weapons: [{name: teeth, damage: d4, attribute: agility, skill: d2}]
    plan: charge
  - name: Claim Jumper
    role: soldier
    description: Has a deed to your land, with the ink still wet.
    attributes: {agility: d8}
    bullets: 6
    weapons: [{from: six-shooter, skill: d6}, boot knife]
    morale: {when: health < 50%, check: {difficulty: 7}, outcome: surrender}
  - name: Customs Trooper
    role: soldier
    description: Would rather take you alive, as there are fewer forms.
    armour: flak vest
    weapons: [{from: riot thumper, skill: d6}, {from: cattle prod, skill: d4}]
  - name: Debt Collector
    role: soldier
    description: Accepts cash, cargo or fingers.
    attributes: {strength: d10, vitality: d10, willpower: d8}
    armour: lined coat
    weapons: [{from: pry bar, skill: d10}]
    abilities: [sucker punch]
  - name: Scrub Cat
    role: soldier
    description: A terraformer's answer to rabbits, with a venomous spur.
    speed: 9
    attributes: {agility: d8, strength: d8, alertness: d10, vitality: d8}
    immune: [poison, poisoned]
    weapons: [{name: spur, damage: d4, skill: d4, attacks: 2}]
    abilities: [venom]
    plan: charge
  - name: Hired Duellist
    role: elite
    description: Will insult you by appointment.
    speed: 7
    attributes: {agility: d12, vitality: d10, alertness: d10, willpower: d10}
    armour: lined coat
    weapons: [{from: duelling sabre, skill: d8}, {from: sleeve gun, skill: d6}]
    abilities: [never still, riposte]
  - name: Warrant Hunter
    role: elite
    description: Has followed your exhaust for six weeks.
    attributes: {agility: d10, vitality: d8, alertness: d10, willpower: d8}
    bullets: 12
    armour: flak vest
    weapons: [{from: saddle rifle, skill: d8}, {from: boot knife, skill: d6}]
    abilities: [gas pellet]
  - name: Hull Pirate
    role: elite
    description: Comes in through the wall.
    attributes: {agility: d8, strength: d10, vitality: d12, willpower: d8}
    bullets: 6
    armour: boarding suit
    weapons: [{from: coach gun, skill: d8}, {from: pry bar, skill: d6}]
  - name: Company Marshal
    role: boss
    description: The law on four moons, by purchase.
    health: 30
    plot_points: 3
    attributes: {agility: d12+d2, vitality: d12, alertness: d12, willpower: d12+d4}
    bullets: 18
    armour: boarding suit
    weapons: [{from: saddle rifle, skill: d12}, {from: knuckles, skill: d8}]
    abilities:
      - too stubborn
      - {name: off hand, actions: 0, range: 15, roll: {attribute: agility, against: defence}, damage: d8}
  - name: Ore Loader
    role: boss
    description: Nine tons of mining walker, with a grievance at the controls.
    traits: [vehicle]
    health: 110
    defence: 4
    size: 3
    attributes: {agility: d4, strength: d12+d4, vitality: d12}
    immune: [poison, poisoned, sickened]
    armour: {name: cab plating, reduction: 4}
    weapons: [{name: grab, damage: d10, harm: basic, skill: d6}]
    abilities:
      - {name: hurl ore, actions: 0, range: 15, radius: 1, save: get_out_of_harms_way, damage: 2d6, harm: basic}

  - {name: Cargo Crate, role: object, description: Marked as bibles., traits: [object], health: 16, defence: 3}
  - {name: Hatch, role: object, description: Rated for vacuum., traits: [object], health: 40, defence: 3}

sides:
  - {name: party, members: [Skipper, Outrider, Stoker, Sawbones]}
