scenario: {sides: [party, {members: [Salt Rat]}]}
tune: {vary: Salt Rat.count, measure: wipe, target: 10%, tolerance: 2%}
