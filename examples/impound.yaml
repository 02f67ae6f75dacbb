# Serenity: stun against wounds, and a job to finish under fire. The troopers shoot to stun; the hunter does not.
name: Stealing back the ship
rules: serenity
distance: 14
ground:
  - {name: crates, kind: cover, min: [1, 0], max: [2, 2], object: Cargo Crate}
  - {name: customs desk, kind: cover, min: [14, 0], max: [15, 0]}
sides:
  - name: Crew
    objectives:
      - name: the docking clamp
        at: [4, 3]
        successes: 3
        test: {attribute: intelligence, skill: d6, difficulty: 7}
        setback: d2 # The damage taken for each failed try.
    members:
      - Skipper
      - {from: Outrider, state: {wounds: 3}} # It starts the fight wounded.
      - Stoker
      - Sawbones
      - {from: Cargo Crate, at: [3, 1]}
  - name: Port Authority
    members:
      - Warrant Hunter
      - {from: Customs Trooper, count: 6}
