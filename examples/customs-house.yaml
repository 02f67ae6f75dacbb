# Serenity, indoors. The crew must get its cargo papers out of the safe, since it cannot beat the patrol that is coming.
# The records room has a door that can be picked or broken, and a window through which its guards can shoot.
name: Raid on the customs house
rules: serenity
map:
  drawing: |
    ####################
    #AA..#......#......#
    /AA../..##..=..CC..#
    #....#..##..#......#
    ###+##......*......#
    #....#..BB..#......#
    #....#..BB..########
    #....+.............#
    ####################
  doors:
    - {number: 4, name: records door, lock: {attribute: intelligence, skill: d8}, object: Records Door}
sides:
  - from: party
    name: Crew
    start: A
    objectives:
      - {name: the safe, at: [14, 5], successes: 2, test: {attribute: intelligence, skill: d8}}
  - name: Customs
    start: B
    members:
      - {from: Customs Trooper, count: 2}
      - {from: Debt Collector, name: Clerk}
      - {from: Warrant Hunter, start: C}
      - {from: Customs Trooper, name: Guard, start: C}
      - {from: Customs Trooper, name: Patrol, count: 6, arrives: 12, at: [16, 7]}
      - {from: Hatch, name: Records Door}
