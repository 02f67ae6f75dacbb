"""A day of fights (G7): what the party carries from step to step, and what each step does and counts.

Each step of a day has a `Fight` record of its own. A stop's record holds the party alone, as it was at dawn. Many days
go through one step before any goes on to the next, and meanwhile what their parties have waits in a `March`.
"""

from enum import IntEnum
from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.records import Bits, Flag, Index, Int, Long, record
from fracas_sim.kernel.reports import WideSum
from fracas_sim.kernel.sheets import SHIELD, Roll


class Good(IntEnum):
    """What is found and paid with. Members carry their own of the first two."""

    BULLETS = 0
    ENERGY = 1
    CHIPS = 2
    SCRAP = 3
    BIOMASS = 4
    CHEMICALS = 5
    ELECTRONICS = 6


class Resource(IntEnum):
    """What can run out, numbered as in the protos. From LUCK on, only the party has them."""

    HEALTH = 1
    BULLETS = 2
    ARMOUR = 3
    GRIT = 4
    SHOTS = 5
    DOSES = 6
    DAILY_USES = 7
    ENERGY = 8
    LUCK = 9
    CHIPS = 10
    SCRAP = 11
    BIOMASS = 12
    CHEMICALS = 13
    ELECTRONICS = 14


class Part(IntEnum):
    """Of the day's profit."""

    TOTAL = 0
    LOOT = 1
    BULLETS = 2
    GEAR = 3
    CONSUMABLES = 4
    CARE = 5
    REPAIRS = 6
    RESTOCKING = 7


class Ware(IntEnum):
    """Where something that is bought or crafted goes."""

    STORES = 0
    OWN_GOODS = 1
    DOSES = 2
    GEAR = 3


GOODS: Final = len(Good)
OWN_GOODS: Final = Good.CHIPS.value
RESOURCES: Final = len(Resource) + 1
OWN_RESOURCES: Final = Resource.LUCK.value
PARTS: Final = len(Part)
MOST_HELD: Final = 10_000_000  # Of any good, by a member or in the stores.
MOST_DAYS: Final = 1 << 10  # In a march. A step's sums are exact for this many.
MOST_KITS: Final = 1 << 12
MOST_ORDERS: Final = 1 << 13


@record()
class Kit:
    """What one member carries. A figure that has no limit stays 0."""

    dead: Flag
    health: Int  # Out of its `Traveller.full_health`.
    stun: Int
    wounds: Int
    shock: Int
    grit: Int
    goods: Annotated[list[Int], OWN_GOODS]
    durability: Annotated[list[Int], SHIELD + 1]
    shots: Annotated[list[Int], limits.WEAPONS]
    uses: Annotated[list[Int], limits.ABILITIES]


@record()
class Party:
    """What the members have in common, on one day."""

    goes_on: Flag
    may_loot: Flag
    went_short: Flag  # At the stop under way.
    has_dead: Flag  # Someone has died since dawn.
    tokens: Int
    tokens_spent: Int
    stores: Annotated[list[Int], GOODS]
    profit: Annotated[list[Long], PARTS]


@record()
class March:
    parties: Annotated[list[Party], MOST_DAYS]
    kits: Annotated[list[Kit], MOST_KITS]  # Party after party.


@record(fixed=True)
class Traveller:
    """A member of the party. The figures from `counted` on have a bit for each of what they name."""

    seat: Index  # Its place in this step's record.
    tech: Index  # The highest level that it can craft.
    full_health: Int  # Between fights.
    counted: Int  # Resources that it has a limited amount of.
    needs: Int  # Own goods that it has a use for.
    wearing: Int  # Items with a durability, less any that sunlight stops in this step.
    loaded: Int  # Weapons with their own shots.
    doses: Int  # Abilities that are stims.
    dailies: Int
    powers: Int  # Both of those, less any that sunlight stops.


@record(fixed=True)
class Price:
    goods: Annotated[list[Int], GOODS]
    chips: Long  # What they are worth.


@record(fixed=True)
class Order:
    """One thing to buy or craft, for one member or for the stores."""

    ware: Index
    member: Index
    slot: Index  # The good, the ability or the item.
    tech: Index  # The crafter that it needs, or 0 if it is bought.
    up_to: Int
    chips: Int  # What one is worth.
    price: Price


@record(fixed=True)
class Stop:
    is_dawn: Flag
    recovers: Flag
    hours: Int
    repair: Int
    purchases: Int  # The first this many orders are bought, and the rest are crafted.
    order_count: Int
    patch_up: Roll
    loot: Annotated[list[Roll], GOODS]
    stores: Annotated[list[Int], GOODS]  # At dawn.
    rest_price: Price
    patch_up_price: Price
    repair_price: Price
    orders: list[Order]


@record()
class StockSums:
    left: WideSum
    run_out: Bits
    anyone_run_out: Bits


@record()
class TravellerSums:
    dead: Bits
    stocks: Annotated[list[StockSums], OWN_RESOURCES]


@record()
class ProfitSums:
    gains: Annotated[list[WideSum], PARTS]
    losses: Annotated[list[WideSum], PARTS]


@record()
class StepSums:
    """Over the days that reached the step, but for `profit` and `has_dead`, which the last step counts for all."""

    days: Bits
    survived: Bits
    won: Bits
    out_of_time: Bits
    went_short: Bits
    has_dead: Bits
    profit: ProfitSums
    profit_if_survived: ProfitSums
    stocks: Annotated[list[StockSums], RESOURCES]
    members: Annotated[list[TravellerSums], limits.COMBATANTS]


@record()
class Step:
    march: Long  # Its address.
    first_day: Long  # The number of its first party.
    is_last: Flag
    members: Index
    counted: Int  # A bit for each resource that the party counts.
    worth: Annotated[list[Int], GOODS]  # Of each, in chips.
    amounts: Annotated[list[Long], OWN_RESOURCES]  # Room for the tally to add up the members'.
    travellers: list[Traveller]
    sums: StepSums
    stop: Stop
