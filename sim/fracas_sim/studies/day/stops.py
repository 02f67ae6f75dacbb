"""Validates the stops of a day."""

from collections.abc import Iterator

from fracas.v1.day_pb2 import DayStop
from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.errors import ParseError, Problems, quote
from fracas_sim.kernel.model.day import MAX_RESTOCK_ORDERS
from fracas_sim.scenario.validate.amounts import parse_amount
from fracas_sim.studies.day.market import Market


def validate_stop(stop: DayStop, path: str, market: Market, rules: HouseRules, problems: Problems) -> None:
    orders = 0
    for field, dice in stop.loot.ListFields():
        problems.attempt(f"{path}.loot.{field.name}", _validate_amount, dice, rules)
    if stop.HasField("patch_up"):
        problems.attempt(f"{path}.patch_up", _validate_amount, stop.patch_up, rules)
    for how in "buy", "craft":
        for number, restock in enumerate(getattr(stop, how)):
            orders += len(problems.attempt(f"{path}.{how}[{number}]", market.orders, restock, how == "craft") or ())
    if orders > MAX_RESTOCK_ORDERS:
        problems.add_error(path, f"this buys and crafts {orders:,} items, over the limit of {MAX_RESTOCK_ORDERS:,}")
    if stop.recover and rules.harm != HouseRules.HARM_HEALTH_AND_GRIT:
        problems.warn(f"{path}.recover", "recover does nothing, since only harm: health_and_grit has grit")
    if all(field.name == "name" for field, _value in stop.ListFields()):
        problems.warn(path, "this stop does nothing; say what happens there, as in stop: {rest: 2}")


def drop_lost_orders(stop: DayStop, written: DayStop, name: str, market: Market) -> Iterator[str]:
    """Remove what the stop as written restocks and a changed party cannot. Yields a warning for each."""
    for how in "buy", "craft":
        restocks = getattr(stop, how)
        for number in reversed([n for n, restock in enumerate(restocks) if restock in getattr(written, how)]):
            try:
                market.orders(restocks[number], how == "craft")
            except ParseError as cause:
                yield f"at {quote(name)} the changed party does not {how} {quote(restocks[number].item)}: {cause}"
                del restocks[number]


def _validate_amount(dice: str, rules: HouseRules) -> None:
    amount = parse_amount(dice, rules)
    if amount.bonus < 0 and not amount.dice:
        raise ParseError("this must be at least 0")
