# Serenity, indoors. The crew wins by getting its cargo papers out of the safe, or by clearing the building.
# The records room has a door that can be picked or broken, and a window through which its guard can shoot.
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
    - {number: 4, name: records door, lock: {attribute: intelligence, difficulty: 8}, object: Records Door}
sides:
  - from: party
    name: Crew
    start: A
    objectives:
      - {name: the safe, at: [18, 4], successes: 3, test: intelligence}
  - name: Customs
    start: B
    members:
      - {from: Customs Trooper, count: 2}
      - {from: Debt Collector, name: Clerk}
      - {from: Warrant Hunter, start: C}
      - {from: Customs Trooper, name: Guard, start: C}
      - {from: Hatch, name: Records Door}
