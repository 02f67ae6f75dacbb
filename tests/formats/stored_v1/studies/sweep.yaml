scenario: {rules: dallaire}
sweep:
  parties: party
  foes: all
  sample: 5
  vary:
    Foes.*.count: [1, 2..8 by 3]
    Party.*.health: {add: -1 to 1}
