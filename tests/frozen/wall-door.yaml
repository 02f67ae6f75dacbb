# Two fighters either side of a climb that cannot be made, with a gap in it at y = 4 and y = 5.
rules: punkapocalyptic
progress: {field: {min: [0, -8], max: [12, 8]}}
ground:
  - {kind: climb, difficulty: 100, min: [6, -8], max: [7, 3]}
  - {kind: climb, difficulty: 100, min: [6, 6], max: [7, 8]}
sides:
  - {name: A, members: [{name: A, at: [0, -4], weapons: [{name: axe, damage: 2d6}]}]}
  - {name: B, members: [{name: B, at: [12, -4], weapons: [{name: axe, damage: 2d6}]}]}
