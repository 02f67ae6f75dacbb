# A sweep of a fight from the bestiary. Every axis changes the fight, and the odds run from nearly 100% to nearly 0%.
scenario:
  rules: wasteland
  sides:
    - {from: party, name: Party}
    - name: Foes
      members: [Wrecker, Wire Boar, Road Raider]
sweep:
  vary:
    Road Raider.count: 1..6
    distance: [2, 6, 12, 24]
    Wire Boar.tusks.damage: [1d8, 2d6, 2d8]
    Party.*.bullets: {add: [0, 10]}
