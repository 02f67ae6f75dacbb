name: What breaks the ambush?
scenario: ../ambush.yaml
fights: 4000
sweep:
  vary:
    Scrapper.count: 1..6
    distance: [2, 6, 12, 24]
    Marksman.rifle.damage: [1d8, 1d10, 2d8]
    Crew.*.bullets: {add: [0, 10]}
