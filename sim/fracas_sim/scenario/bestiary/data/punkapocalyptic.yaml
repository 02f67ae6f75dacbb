# Loud, filthy and short of everything but grudges.
name: The landfill
rules: punkapocalyptic

# Nothing wears in this game: a durability only marks the guns, which can be seized.
weapons:
  - {name: broken bottle, damage: 1d3+1, attribute: hands}
  - {name: bike chain, damage: 1d6, reach: 2}
  - {name: meat cleaver, damage: 1d6+2}
  - {name: parking meter, damage: 2d6+1}
  - name: hedge trimmer
    damage: 3d6
    advantage: -1
    effects: [{name: short back and sides, test: roll >= 20 and margin >= 5, damage: 1d6}]
  - {name: half brick, damage: 1d6, range: 8, thrown: true, shots: 3}
  - {name: zip gun, damage: 2d6, range: 20, clip: 2, durability: 1}
  - {name: sawn-off, damage: 2d6, range: 5, clip: 2, advantage: 1, durability: 1}
  - {name: pipe rifle, damage: 3d6, range: 100, clip: 1, durability: 1}
  - {name: drain sprayer, damage: 2d6, type: acid, range: 5, shots: 4, against: feet, durability: 1}
  - {name: petrol bomb, damage: 2d6, type: fire, range: 10, thrown: true, blast: 1, shots: 1}

armour:
  - {name: studded jacket, defence: 1}
  - {name: bathtub plate, defence: 3}

abilities:
  - name: filthy insult
    actions: 0
    range: 10
    roll: {attribute: mouth, against: guts}
    condition: {name: rattled, advantage: -1, turns: 1}
  - {name: headbutt, use: encounter, roll: {attribute: muscles, against: meat}, damage: 2d6, condition: stunned}
  - {name: see red, use: encounter, actions: 0, condition: {name: raging, advantage: 1, health: 5, turns: 3}}
  - {name: trick shot, use: daily, range: 30, roll: {attribute: hands, advantage: 2, against: defence}, damage: 3d6}
  - {name: staple gun surgery, use: encounter, uses: 2, range: 1, roll: {attribute: brains, advantage: 1}, heal: 2d6}
  - {name: mystery pills, use: stim, actions: 0, heal: 1d6, condition: {name: buzzing, speed: 2, turns: 2}}
  - {name: slippery, use: passive, condition: {name: greased, defence: 1}}
  - {name: stench, when: turn_starts, radius: 2, save: meat, condition: {name: sickened, turns: 1}}
  - {name: septic, when: hits, save: meat, condition: poisoned}
  - {name: wasting bite, when: hits, save: meat, condition: {name: wasting, health: -3}}
  - name: reputation
    when: turn_starts
    who: enemy
    range: 5
    save: guts
    condition: {name: frightened, advantage: -1, turns: 1}

mutation_tables:
  - name: mutations
    mutations:
      - {name: spare arm, use: passive, condition: {name: handy, advantage: 1}}
      - {name: useful tumour, use: passive, condition: {name: lumpy, health: 4}}
      - {name: backward feet, use: passive, condition: {name: stumbling, speed: -2, defence: -1}}
      - {name: acid puke, use: encounter, range: 4, radius: 1, save: feet, damage: 2d6, type: acid}
      - {name: open sores, from: stench}
      - {name: scab factory, when: turn_starts, heal: 1}

# Heroes have the party's default grit, and foes have none.
members:
  - name: Big Doris
    role: hero
    description: Pulled up a parking meter in an argument, and has won them all since.
    health: 20
    attributes: {muscles: 13, meat: 13, feet: 10, brains: 8, guts: 12}
    armour: bathtub plate
    weapons: [{from: parking meter, skill: 1}]
    abilities: [headbutt, see red]
  - name: Squint
    role: hero
    description: Has one good eye, and it is very good.
    health: 14
    bullets: 8
    attributes: {muscles: 9, hands: 13, feet: 11, eyes: 13, mouth: 8}
    weapons: [{from: pipe rifle, skill: 1}, broken bottle]
    abilities: [trick shot]
  - name: Staples
    role: hero
    description: Not a doctor, but owns the coat.
    health: 14
    bullets: 6
    attributes: {hands: 12, brains: 13, eyes: 12}
    armour: studded jacket
    weapons: [sawn-off, broken bottle]
    abilities: [staple gun surgery, mystery pills]
  - name: Gobshite
    role: hero
    description: Starts every fight, and is hard to find in the middle of it.
    health: 14
    bullets: 8
    attributes: {hands: 12, feet: 13, eyes: 11, mouth: 13, guts: 9}
    armour: studded jacket
    weapons: [zip gun, petrol bomb, broken bottle]
    abilities: [filthy insult, slippery]

  - name: Bin Gull
    role: minion
    description: Bald, huge, and sure that your face is a chip.
    health: 5
    size: 0.5
    speed: 8
    attributes: {muscles: 7, hands: 13, feet: 14}
    weapons: [{name: beak, damage: 1d6, attribute: hands}]
    plan: charge
  - name: Glue Fiend
    role: minion
    description: Feels no pain, nor much else.
    health: 8
    attributes: {muscles: 13, brains: 6, eyes: 8}
    vulnerable: [fire]
    immune: [frightened]
    weapons: [bike chain]
  - name: Heckler
    role: minion
    description: Brings bricks to other people's fights.
    health: 6
    attributes: {muscles: 12}
    weapons: [half brick, broken bottle]
    abilities: [filthy insult]
    morale: {when: health < 50%, check: guts}
  - name: Mosher
    role: soldier
    description: Hears music that nobody else can, and it is all drums.
    health: 18
    attributes: {muscles: 15, guts: 12}
    armour: studded jacket
    weapons: [meat cleaver]
    abilities: [headbutt]
  - name: Rent Man
    role: soldier
    description: Says that you have been standing on his rubbish.
    health: 18
    bullets: 8
    attributes: {hands: 13, eyes: 12}
    armour: studded jacket
    weapons: [zip gun, meat cleaver]
  - name: Sump Dog
    role: soldier
    description: Mostly teeth, and none of them clean.
    health: 16
    attributes: {muscles: 14, feet: 14}
    weapons:
      - name: bite
        damage: 1d6+3
        effects:
          - name: drag down
            test: roll >= 20
            condition: {name: floored, speed: -3, attackers_advantage: 1, turns: 1}
    abilities: [septic]
    plan: charge
  - name: Plumber
    role: soldier
    description: Clears blockages. You are one.
    health: 20
    attributes: {hands: 15, meat: 12}
    resists: [acid]
    armour: studded jacket
    weapons: [drain sprayer, bike chain]
    abilities: [stench]
  - name: Topiarist
    role: elite
    description: Ran out of hedges.
    health: 36
    attributes: {muscles: 15, meat: 13, feet: 12, guts: 14}
    armour: studded jacket
    weapons: [hedge trimmer]
    abilities: [see red]
  - name: Roof Granny
    role: elite
    description: Has told you once to get off her lawn.
    health: 31
    bullets: 10
    attributes: {hands: 15, eyes: 15, mouth: 13}
    weapons: [{from: pipe rifle, clip: 3}, sawn-off, {name: walking stick, damage: 1d6+1, attribute: hands}]
    abilities:
      - trick shot
      - filthy insult
      - {name: off my lawn, when: enemy_enters, range: 5, reaction: true, attack: any}
  - name: Skip Leech
    role: elite
    description: Fills a skip exactly, and looks like a free mattress.
    health: 44
    size: 2
    attributes: {muscles: 15, meat: 15, feet: 8}
    weapons: [{name: sucker, damage: 2d6+2}]
    abilities: [wasting bite, {name: gorge, when: hits, target: self, heal: 1d6}]
  - name: Gull Feeder
    role: elite
    description: Never without a bag of chips, and never alone for long.
    health: 32
    attributes: {muscles: 14, hands: 12, mouth: 13}
    armour: studded jacket
    weapons: [half brick, meat cleaver]
    abilities: [{name: scatter chips, use: encounter, summon: {from: Bin Gull, count: 1d3}}]
  - name: Lord Mayor
    role: boss
    description: Wears the chain of office, and swings it. Elected unopposed.
    health: 70
    attributes: {muscles: 15, meat: 15, feet: 10, mouth: 15, guts: 15}
    armour: bathtub plate
    weapons: [{name: chain of office, damage: 2d6+2, reach: 3, attacks: 2}]
    abilities:
      - filthy insult
      - see red
      - {name: casting vote, recharge: 5, actions: 0, radius: 3, save: feet, half_on_save: true, damage: 1d6+2}
      - reputation
  - name: Fatberg
    role: boss
    description: Forty years of the city's drains, come up to complain.
    health: 125
    size: 3
    speed: 4
    attributes: {muscles: 17, meat: 18, feet: 6, brains: 5}
    resists: [acid]
    vulnerable: [fire]
    immune: [poison, poisoned, sickened]
    armour: {name: crust, defence: 2}
    weapons: [{name: slap, damage: 2d6+1, attacks: 2}]
    abilities: [stench, {name: gobbet, actions: 0, range: 12, radius: 1, save: feet, damage: 1d6+2, type: acid}]

  - {name: Fridge Wall, role: object, description: Do not open., traits: [object], health: 25, defence: 5}
  - {name: Speaker Stack, role: object, description: Goes up to twelve., traits: [object], health: 12, defence: 5}

sides:
  - {name: party, missions: 1, members: [Big Doris, Squint, Staples, Gobshite]}
