format_version: 1
name: Every key of a comparison
scenario: ../hand-written.yaml
set: {*.*.tactics: simple, house_rules.base_ap: 9}
add:
  - distance: -1
fights: 2k
seed: 7
confidence: 90%
compare:
  measure: lose anyone
  variants:
    - as it is
    - {name: far, set: {distance: {min: 20, max: 30}}}
    - add: {"*.*.health": 1}
  repeat_over: [tactics, first, {round_limit: [5, 50]}]
