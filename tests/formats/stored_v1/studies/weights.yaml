scenario: {sides: [party, {members: [{from: Salt Rat, count: 9}]}]}
weights:
  stats: [Breaker.health, party.*.*.damage]
  gear: [{name: gun, set: {Breaker.weapons: [shotgun]}}]
  measure: down
  repeat_over: distance
