name: A script, a search and someone who has fled
attacker: Raiders
progress: {round: 4, quiet_rounds: 1}
sides:
  - name: Crew
    tactics: {style: lookahead, rollouts: 50}
    members:
      - {name: Rex, weapons: [{name: axe, damage: 2d6}]}
      - {name: Mouse, state: {left: fled}}
  - name: Raiders
    tactics:
      script:
        - {when: allies = 0 and self.health < 50%, do: surrender}
        - {when: target.distance <= near or round >= 3, do: attack weakest with rifle}
        - tactical
    members:
      - {name: Raider, count: 2, weapons: [{name: rifle, damage: 1d10, range: far}]}
