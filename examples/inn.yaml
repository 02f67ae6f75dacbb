# Dallaire's rules, indoors. The party is outnumbered two to one, and does better behind these walls than in the open.
# `fracas map` prints the map with its coordinates, and `fracas replay --html` shows a fight on it.
name: Siege of the Wayside Inn
rules: dallaire
map:
  drawing: |
    ......................
    ..####=#####=#####....
    ..#....#.........#....
    ..#....+..##.....=.BB.
    ..#....#..##..AA.#.BB.
    ..###/##......AA.+.BB.
    ..#..............#.BB.
    ..+...######.....=.BB.
    ..#..............#....
    ..######=####+####....
    ......................
  doors:
    - {number: 1, name: larder door}
    - {number: 2, name: larder hatch}
    - {number: 3, name: front door}
    - {number: 4, name: back door, state: locked}
    - {number: 5, name: yard door}
ground:
  - {name: tables, kind: cover, min: [12, 3], max: [13, 4]}
sides:
  - {from: party, name: Guests, start: A}
  - name: Mob
    start: B
    members:
      - {from: Pit Fighter, count: 3}
      - {from: Moss Walker, count: 3}
      - {from: Ditch Archer, count: 2}
