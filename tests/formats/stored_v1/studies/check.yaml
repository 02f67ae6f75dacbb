check:
  - name: fair
    scenario: ../hand-written.yaml
    set: {distance: near}
    win: 60% to 80%
    draw: at most 1%
    rounds: [2, 9]
    bullets: {min: 1}
