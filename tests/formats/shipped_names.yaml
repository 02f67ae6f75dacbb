# What stored files may rely on in the shipped bestiaries, as they were at commit f7149aa. Never edit it.
# Scripts and study paths use the names, and a fight in progress may have lost all but 1 of the health.
wasteland:
  weapons: [knife, pipe, machete, rebar spear, sledgehammer, road saw, crossbow, pistol, shotgun, rifle,
    can bomb]
  armour: [road leathers, tyre mail, boiler plate]
  shields: [bin lid, car door]
  abilities: [shoulder barge, shout orders, kneecap, second breath, stitch gel, rattle juice, jolt prism,
    barbed, venom, tinkerer, master tinkerer]
  mutation_tables:
    mutations: [salt crust, hare legs, brittle bones, bile spit, knitting flesh, quills]
  sides:
    party: [Breaker, Lookout, Stitcher, Sparks]
  members:
    Breaker: {health: 5, weapons: [machete, knife], abilities: [shoulder barge, second breath], armour: tyre mail, shield: car door}
    Lookout: {health: 4, weapons: [rifle, knife], abilities: [kneecap], armour: road leathers}
    Stitcher: {health: 4, weapons: [pistol, knife], abilities: [stitch gel, rattle juice, tinkerer], armour: road leathers}
    Sparks: {health: 4, weapons: [shotgun, can bomb, pipe], abilities: [jolt prism, tinkerer, master tinkerer], armour: tyre mail}
    Salt Rat: {health: 2, weapons: [teeth]}
    Scrounger: {health: 2, weapons: [pipe], shield: bin lid}
    Slinger: {health: 2, weapons: [sling, knife]}
    Road Raider: {health: 3, weapons: [rebar spear, knife], armour: road leathers}
    Toll Gunner: {health: 3, weapons: [pistol, pipe], armour: road leathers}
    Culvert Adder: {health: 3, weapons: [fangs], abilities: [venom]}
    Bomb Pedlar: {health: 3, weapons: [can bomb, rebar spear]}
    Wrecker: {health: 5, weapons: [road saw, sledgehammer], armour: boiler plate}
    Bounty Rider: {health: 4, weapons: [rifle, machete], abilities: [kneecap], armour: road leathers}
    Wire Boar: {health: 6, weapons: [tusks], abilities: [barbed], armour: matted wire}
    Toll Queen: {health: 14, weapons: [barrier arm, shotgun], abilities: [rattle juice, second breath], armour: boiler plate, shield: car door}
    Gritter: {health: 14, weapons: [ram], abilities: [salt spray], armour: plough}
    Barricade: {health: 3}
    Water Tank: {health: 2}
flare_fall:
  weapons: [glass knife, hatchet, pylon maul, aerial pike, arc baton, cable bow, rivet gun, coil rifle,
    fire jar, relic lance]
  armour: [foil cloak, panel harness, field vest]
  abilities: [sweep, call the shot, dig deep, aloe shot, quickdrop, ember prism, glare prism, tide prism,
    shards, searing touch, bench hand, bench master]
  mutation_tables:
    mutations: [mirror skin, sun-fed, white eyes, flashover, hot hands, shed skin]
  sides:
    party: [Porter, Dusk Runner, Lens Grinder, Brewer]
  members:
    Porter: {health: 6, weapons: [pylon maul, hatchet], abilities: [sweep, dig deep], armour: foil cloak}
    Dusk Runner: {health: 4, weapons: [coil rifle, cable bow, glass knife], abilities: [call the shot], armour: foil cloak}
    Lens Grinder: {health: 4, weapons: [rivet gun, glass knife], abilities: [ember prism, glare prism, bench hand, bench master], armour: foil cloak}
    Brewer: {health: 4, weapons: [arc baton, fire jar, hatchet], abilities: [aloe shot, quickdrop, bench hand], armour: foil cloak}
    Cinder Moth: {health: 1, weapons: [wings]}
    Sunstruck: {health: 2, weapons: [blistered hands]}
    Meter Drone: {health: 1, weapons: [zapper]}
    Shade Thief: {health: 3, weapons: [cable bow, glass knife]}
    Cistern Guard: {health: 4, weapons: [aerial pike], armour: foil cloak}
    Glassback: {health: 4, weapons: [jaws], abilities: [shards]}
    Noon Pilgrim: {health: 4, weapons: [censer], abilities: [searing touch]}
    Prism Poacher: {health: 5, weapons: [hatchet], abilities: [ember prism, tide prism], armour: foil cloak}
    Vault Sentry: {health: 5, weapons: [coil rifle, clamp], armour: field vest}
    Slag Bear: {health: 6, weapons: [paws], armour: slag}
    Abbot of Noon: {health: 14, weapons: [pylon maul], abilities: [ember prism, glare prism, searing touch, dig deep], armour: panel harness}
    Mirror Strider: {health: 16, weapons: [stamp], abilities: [focus], armour: mirrors}
    Shutter: {health: 2}
    Dead Bus: {health: 5}
dallaire:
  weapons: [shiv, nail bat, mower blade, signpost, fire axe, hunting bow, revolver, scattergun, long rifle,
    grenade, humming tube]
  armour: [quilted coat, sports pads, riot suit]
  shields: [hubcap, stop sign]
  abilities: [trip, wide swing, pep talk, patch up, not today, mind spike, light feet, venom, thorns]
  mutation_tables:
    mutations: [bark skin, third eye, jelly knees, frog tongue, thunder belch, static mane, budding flesh,
      loud thoughts]
  sides:
    party: [Bulwark, Deadeye, Archivist, Haggler]
  members:
    Bulwark: {health: 20, weapons: [mower blade, nail bat], abilities: [wide swing, not today], armour: riot suit, shield: stop sign}
    Deadeye: {health: 15, weapons: [long rifle, shiv], abilities: [light feet], armour: quilted coat}
    Archivist: {health: 13, weapons: [humming tube, revolver, shiv], abilities: [patch up, mind spike], armour: quilted coat}
    Haggler: {health: 15, weapons: [revolver, grenade, shiv], abilities: [pep talk, trip], armour: sports pads}
    Gutter Imp: {health: 7, weapons: [shiv], abilities: [light feet]}
    Moss Walker: {health: 12, weapons: [roots]}
    Ditch Archer: {health: 6, weapons: [hunting bow, shiv]}
    Lead Collector: {health: 13, weapons: [revolver, nail bat], armour: quilted coat}
    Pit Fighter: {health: 15, weapons: [fire axe, nail bat], armour: sports pads}
    Lamp Spider: {health: 15, weapons: [fangs], abilities: [venom, light feet]}
    Parking Warden: {health: 16, weapons: [ticket gun, clamp], armour: casing}
    Bramble Stag: {health: 36, weapons: [antlers], abilities: [thorns, light feet]}
    Storm Reader: {health: 26, weapons: [hard stare], abilities: [mind spike]}
    Caravan Knight: {health: 28, weapons: [mower blade, scattergun], abilities: [not today], armour: riot suit, shield: stop sign}
    Combine: {health: 140, weapons: [reel], abilities: [thresh], armour: cowling}
    Marsh Mother: {health: 120, weapons: [maw], abilities: [tongue, budding flesh, venom]}
    Sandbags: {health: 20}
    Blast Door: {health: 60}
punkapocalyptic:
  weapons: [broken bottle, bike chain, meat cleaver, parking meter, hedge trimmer, half brick, zip gun,
    sawn-off, pipe rifle, drain sprayer, petrol bomb]
  armour: [studded jacket, bathtub plate]
  abilities: [filthy insult, headbutt, see red, trick shot, staple gun surgery, mystery pills, slippery,
    stench, septic, wasting bite]
  mutation_tables:
    mutations: [spare arm, useful tumour, backward feet, acid puke, open sores, scab factory]
  sides:
    party: [Big Doris, Squint, Staples, Gobshite]
  members:
    Big Doris: {health: 20, weapons: [parking meter], abilities: [headbutt, see red], armour: bathtub plate}
    Squint: {health: 14, weapons: [pipe rifle, broken bottle], abilities: [trick shot]}
    Staples: {health: 14, weapons: [sawn-off, broken bottle], abilities: [staple gun surgery, mystery pills], armour: studded jacket}
    Gobshite: {health: 14, weapons: [zip gun, petrol bomb, broken bottle], abilities: [filthy insult, slippery], armour: studded jacket}
    Bin Gull: {health: 5, weapons: [beak]}
    Glue Fiend: {health: 8, weapons: [bike chain]}
    Heckler: {health: 6, weapons: [half brick, broken bottle], abilities: [filthy insult]}
    Mosher: {health: 16, weapons: [meat cleaver], abilities: [headbutt], armour: studded jacket}
    Rent Man: {health: 16, weapons: [zip gun, meat cleaver], armour: studded jacket}
    Sump Dog: {health: 16, weapons: [bite], abilities: [septic]}
    Plumber: {health: 17, weapons: [drain sprayer, bike chain], abilities: [stench], armour: studded jacket}
    Topiarist: {health: 32, weapons: [hedge trimmer], abilities: [see red], armour: studded jacket}
    Roof Granny: {health: 31, weapons: [pipe rifle, sawn-off], abilities: [trick shot, filthy insult]}
    Skip Leech: {health: 44, weapons: [sucker], abilities: [wasting bite, gorge]}
    Lord Mayor: {health: 70, weapons: [chain of office], abilities: [filthy insult, see red, casting vote], armour: bathtub plate}
    Fatberg: {health: 125, weapons: [slap], abilities: [stench, gobbet], armour: crust}
    Fridge Wall: {health: 25}
    Speaker Stack: {health: 12}
serenity:
  weapons: [knuckles, boot knife, pry bar, cattle prod, duelling sabre, sleeve gun, six-shooter, coach
      gun, saddle rifle, riot thumper, mining charge]
  armour: [lined coat, flak vest, boarding suit]
  abilities: [stare down, sucker punch, change of plan, field dressing, too stubborn, wake-up shot, gas
      pellet, never still, venom]
  mutation_tables:
    mutations: [cold clarity, the shakes, dead nerves, racing heart, screaming fit, quick clotting]
  sides:
    party: [Skipper, Outrider, Stoker, Sawbones]
  members:
    Skipper: {health: 18, weapons: [six-shooter, knuckles], abilities: [change of plan, stare down, too stubborn], armour: lined coat}
    Outrider: {health: 16, weapons: [saddle rifle, boot knife], armour: flak vest}
    Stoker: {health: 18, weapons: [pry bar, mining charge], abilities: [sucker punch], armour: lined coat}
    Sawbones: {health: 14, weapons: [riot thumper, boot knife], abilities: [field dressing, wake-up shot], armour: lined coat}
    Saloon Drunk: {health: 8, weapons: [bar stool]}
    Dock Urchin: {health: 6, weapons: [sleeve gun, boot knife]}
    Hold Ferret: {health: 6, weapons: [teeth]}
    Claim Jumper: {health: 12, weapons: [six-shooter, boot knife]}
    Customs Trooper: {health: 12, weapons: [riot thumper, cattle prod], armour: flak vest}
    Debt Collector: {health: 18, weapons: [pry bar], abilities: [sucker punch], armour: lined coat}
    Scrub Cat: {health: 14, weapons: [spur], abilities: [venom]}
    Hired Duellist: {health: 20, weapons: [duelling sabre, sleeve gun], abilities: [never still], armour: lined coat}
    Warrant Hunter: {health: 16, weapons: [saddle rifle, boot knife], abilities: [gas pellet], armour: flak vest}
    Hull Pirate: {health: 20, weapons: [coach gun, pry bar], armour: boarding suit}
    Company Marshal: {health: 30, weapons: [saddle rifle, knuckles], abilities: [too stubborn, off hand], armour: boarding suit}
    Ore Loader: {health: 90, weapons: [grab], abilities: [hurl ore], armour: cab plating}
    Cargo Crate: {health: 16}
    Hatch: {health: 40}
