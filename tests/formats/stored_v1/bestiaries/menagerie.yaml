name: Menagerie
weapons:
  - {name: test club, damage: 1d6, ap: 5, durability: 3, recipe: {scrap: 2}}
  - {name: test maul, from: test club, damage: 2d6}
  - {name: test zapper, damage: 1d8, range: 12, recipe: {scrap: 1, electronics: 2, tech: 3}}
armour:
  - {name: test vest, reduction: 1, durability: 4, recipe: {biomass: 3, tech: 2}}
shields:
  - {name: test lid, durability: 2}
abilities:
  - {name: test tonic, use: stim, uses: 2, heal: 1d4, recipe: {chemicals: 2, tech: 2}}
  - {name: test knack, crafting: true}
  - {name: test glare, range: 6, condition: stunned}
mutation_tables:
  - name: test warps
    mutations:
      - test glare
      - {name: Thick hide, use: passive, condition: {name: thick, defence: 1}}
members:
  - name: Grunt
    role: minion
    description: Café regular.
    health: 4
    attributes: {vigor: 1, luck: 2}
    armour: test vest
    weapons: [test club]
  - name: Big Grunt
    from: grunt
    role: boss
    health: 9
    attributes: {vigor: 3}
    armour: {reduction: 2}
    weapons: [test maul, test zapper]
    abilities: [test tonic]
sides:
  - name: Grunt gang
    tactics: simple
    members: [big grunt, {from: grunt, count: 2}]
