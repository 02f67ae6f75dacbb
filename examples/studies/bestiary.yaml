name: The ready party against every foe
scenario: {rules: wasteland}
fights: 2000
sweep:
  parties: all
  foes: all
  vary:
    Foes.*.count: [1, 2, 3, 4, 6, 8, 12]
