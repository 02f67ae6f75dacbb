"""A day of fights (G7): what the party carries from step to step, and what each step does and counts.

Each step of a day has a `Fight` record of its own. A stop's record holds the party alone, as it was at dawn. Many days
go through one step before any goes on to the next, and a `DayBatch` holds their parties' state between steps.
"""

from enum import IntEnum
from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import Bool, Int32, Int64, UInt16, UInt64, record
from fracas_sim.kernel.model.setup import SHIELD, Roll
from fracas_sim.kernel.model.tally import MeasureRow, WideSum

LONG_REST_HOURS: Final = 8


class Currency(IntEnum):
    """What the party loots and pays with. The first two are personal: members also carry their own."""

    BULLETS = 0
    ENERGY = 1
    CHIPS = 2
    SCRAP = 3
    BIOMASS = 4
    CHEMICALS = 5
    ELECTRONICS = 6


class Resource(IntEnum):
    """What can run out, numbered as in the protos. Those before LUCK are personal, and the rest are the party's."""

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


class ProfitPart(IntEnum):
    TOTAL = 0
    LOOT = 1
    BULLETS = 2
    GEAR = 3
    CONSUMABLES = 4
    CARE = 5
    REPAIRS = 6
    RESTOCKING = 7


class RestockKind(IntEnum):
    """Where something that is bought or crafted goes."""

    STORES = 0
    OWN_GOODS = 1
    DOSES = 2
    GEAR = 3


CURRENCIES: Final = len(Currency)
PERSONAL_CURRENCIES: Final = Currency.CHIPS.value
RESOURCES: Final = len(Resource) + 1
PERSONAL_RESOURCES: Final = Resource.LUCK.value
PROFIT_PARTS: Final = len(ProfitPart)
MAX_HELD: Final = 10_000_000  # Of any currency, by a member or in the stores.
MAX_BATCH_DAYS: Final = 1 << 10  # A step's sums are exact for this many.
MAX_BATCH_MEMBERS: Final = 1 << 12
MAX_RESTOCK_ORDERS: Final = 1 << 13


@record()
class CarriedState:
    """What one member carries from step to step. An amount that is unlimited stays 0."""

    dead: Bool
    health: Int32  # Out of its `PartyMember.full_health`.
    stun: Int32
    wounds: Int32
    shock: Int32
    grit: Int32
    plot_points: Int32
    goods: Annotated[list[Int32], PERSONAL_CURRENCIES]
    durability: Annotated[list[Int32], SHIELD + 1]
    shots: Annotated[list[Int32], limits.WEAPONS]
    uses: Annotated[list[Int32], limits.ABILITIES]


@record()
class PartyState:
    """What the members have in common, on one day."""

    continues: Bool  # It has survived so far.
    may_loot: Bool
    went_short: Bool  # It could not get all that it wanted at the current stop.
    has_dead: Bool  # Someone has died since dawn.
    tokens: Int32
    tokens_spent: Int32
    stores: Annotated[list[Int32], CURRENCIES]
    profit: Annotated[list[Int64], PROFIT_PARTS]
    measures: MeasureRow  # Of the fights since dawn.


@record()
class DayBatch:
    parties: Annotated[list[PartyState], MAX_BATCH_DAYS]
    carried: Annotated[list[CarriedState], MAX_BATCH_MEMBERS]  # Each party's members in turn.


@record(fixed=True)
class PartyMember:
    combatant: UInt16  # Its index in this step's `Fight`.
    tech: UInt16  # The highest level that it can craft.
    full_health: Int32  # Between fights.
    resource_mask: Int32  # Resources that it has a limited amount of.
    needs_mask: Int32  # Personal currencies that it has a use for.
    durability_mask: Int32  # Items with a durability, less any that sunlight stops in this step.
    shots_mask: Int32  # Weapons with their own shots.
    stim_mask: Int32  # Abilities that are stims.
    daily_mask: Int32  # Abilities with daily uses.
    ability_mask: Int32  # Both of those, less any that sunlight stops.


@record(fixed=True)
class Price:
    goods: Annotated[list[Int32], CURRENCIES]
    chips: Int64  # What they are worth.


@record(fixed=True)
class RestockOrder:
    """One thing to buy or craft, for one member or for the stores."""

    kind: UInt16
    member: UInt16
    slot: UInt16  # The currency, ability or item, depending on `kind`.
    tech: UInt16  # The tech level needed to craft it, or 0 if it is bought.
    up_to: Int32
    chips: Int32  # What one is worth.
    price: Price


@record(fixed=True)
class Stop:
    is_dawn: Bool
    recovers: Bool
    hours: Int32
    repair: Int32
    purchases: Int32  # The first this many orders are bought, and the rest are crafted.
    order_count: Int32
    patch_up: Roll
    loot: Annotated[list[Roll], CURRENCIES]
    stores: Annotated[list[Int32], CURRENCIES]  # At dawn.
    rest_price: Price
    patch_up_price: Price
    repair_price: Price
    orders: list[RestockOrder]


@record()
class StockSums:
    left: WideSum
    run_out: UInt64
    anyone_run_out: UInt64


@record()
class MemberSums:
    dead: UInt64
    stocks: Annotated[list[StockSums], PERSONAL_RESOURCES]


@record()
class ProfitSums:
    gains: Annotated[list[WideSum], PROFIT_PARTS]
    losses: Annotated[list[WideSum], PROFIT_PARTS]


@record()
class StepSums:
    """Sums over the days that reached the step. Only the last step fills the profits and `has_dead`, for all days."""

    days: UInt64
    survived: UInt64
    won: UInt64
    out_of_time: UInt64
    went_short: UInt64
    has_dead: UInt64
    profit: ProfitSums
    profit_if_survived: ProfitSums
    stocks: Annotated[list[StockSums], RESOURCES]
    members: Annotated[list[MemberSums], limits.COMBATANTS]


@record()
class Step:
    day_batch: Int64  # The address of the `DayBatch`.
    first_day: Int64  # The number of the batch's first day.
    is_last: Bool
    member_count: UInt16
    resource_mask: Int32  # A bit for each resource that the party counts.
    worth: Annotated[list[Int32], CURRENCIES]  # Of each currency, in chips.
    amounts: Annotated[list[Int64], PERSONAL_RESOURCES]  # Scratch space for adding up the members' resources.
    party_members: list[PartyMember]
    sums: StepSums
    stop: Stop
