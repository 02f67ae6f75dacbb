# The smallest useful scenario. Everything left out has a default: 3 health, threshold 5, 4 AP an attack.
name: Knife against crowbar
rules: flare_fall
distance: 3
sides:
  - name: Drifter
    members:
      - name: Juno
        attributes: {speed: 1}
        weapons:
          - {name: knife, damage: 1d4, ap: 3}
  - name: Thug
    members:
      - name: Brick
        attributes: {vigor: 1}
        weapons:
          - {name: crowbar, damage: 1d8, ap: 5, attribute: vigor}
