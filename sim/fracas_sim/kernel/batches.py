"""Takes one step in each of many fights: applies its choice, and plays on to the next decision from outside."""

from fracas_sim.kernel.actions import cost_of, store
from fracas_sim.kernel.codes import Feature, Status, Verb
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.loop import begin, finish
from fracas_sim.kernel.menu import action_of, mark_legal
from fracas_sim.kernel.pointers import pointer_to
from fracas_sim.kernel.random import open_stream, scramble
from fracas_sim.kernel.rules.luck_pool import reroll_pools
from fracas_sim.kernel.rules.movement import cost_of_metres
from fracas_sim.kernel.rules.weapons import weapon_of
from fracas_sim.kernel.seats import CLOCK, COLUMNS, Command, Mask, Seat, Seats, Sight, Spelling
from fracas_sim.kernel.senses import observe
from fracas_sim.kernel.snapshots import restore, save
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.thinking import play_on

_seats_at, _mask_at, _sight_at = pointer_to(Seats), pointer_to(Mask), pointer_to(Sight)
_spelling_at = pointer_to(Spelling)


@rare
def step_batch(fight: Fight) -> Status:
    batch, now = fight.batch, fight.now
    seats: Seats = _seats_at(batch.seats)
    while batch.next < batch.last:
        seat = seats.seats[batch.next]
        snapshot = batch.snapshots + batch.next * batch.snapshot_bytes
        mask: Mask = _mask_at(batch.masks + batch.next * batch.options)
        if not batch.under_way:
            if now.budget <= 0:
                return Status.PAUSED
            batch.under_way = _open(fight, seat, snapshot, mask)
        if batch.under_way:
            status = play_on(fight)
            if status == Status.PAUSED or (status == Status.DONE and not finish(fight)):
                return Status.PAUSED
            _close(fight, seat, snapshot, mask)
        batch.under_way, batch.next = False, batch.next + 1
    return Status.DONE


@rule
def _open(fight: Fight, seat: Seat, snapshot: int, mask: Mask) -> bool:
    """Whether there is anything to play."""
    now, choice = fight.now, seat.choice
    if choice == Command.SKIP:
        return False
    now.budget -= fight.setup.count
    is_known = Command.RESEED <= choice < fight.batch.options
    seat.refused = not is_known or (choice >= 0 and not mask.legal[choice])
    if choice == Command.DEAL:
        now.seed, now.number = seat.seed, seat.number
        begin(fight)
        return True
    if seat.refused:
        return False
    restore(fight, snapshot)
    actor = fight.bodies[now.actor]
    if choice == Command.LOAD:
        _spell_out(fight, actor, mask)
    elif choice == Command.LOOK:
        _look(fight, seat)
    elif choice == Command.RESEED:
        _reseed(fight, seat.seed)
        save(fight, snapshot)
    if choice < 0:
        return False
    if seat.gives_orders:
        actor.orders = seat.orders
    store(now.decision, action_of(fight, actor, choice))
    return True


@rule
def _close(fight: Fight, seat: Seat, snapshot: int, mask: Mask) -> None:
    batch, now = fight.batch, fight.now
    actor = fight.bodies[now.actor]
    seat.over, seat.winner, seat.out_of_time, seat.round = now.over, now.winner, now.out_of_time, now.round
    seat.actor, seat.side, seat.sides_standing = actor.index, actor.side, now.sides_standing
    if now.over:
        for option in range(batch.options):
            mask.legal[option] = False
    else:
        seat.viewer = actor.index
        mark_legal(fight, actor, mask)
    _look(fight, seat)
    save(fight, snapshot)


@rule
def _look(fight: Fight, seat: Seat) -> None:
    sight: Sight = _sight_at(fight.batch.sights + 4 * fight.batch.next * (CLOCK + fight.setup.count * COLUMNS))
    observe(fight, fight.bodies[seat.viewer], sight)


@rare
def _reseed(fight: Fight, seed: int) -> None:
    now = fight.now
    now.seed = seed
    open_stream(fight)
    now.stream = scramble(now.stream)  # Or the fight's own seed would give its own dice again.
    if uses(fight, Feature.LUCK):
        reroll_pools(fight)


@rare
def _spell_out(fight: Fight, actor: Body, mask: Mask) -> None:
    """Each legal option as an action, with its cost over open ground."""
    spelling: Spelling = _spelling_at(fight.batch.spelling)
    for option in range(fight.batch.options):
        if mask.legal[option]:
            action, spelt = action_of(fight, actor, option), spelling.options[option]
            store(spelt.action, action)
            if action.verb == Verb.MOVE:
                spelt.cost = cost_of_metres(fight, actor, action.metres)
            elif action.verb == Verb.ATTACK:
                spelt.cost = weapon_of(fight, actor, action.slot).cost
            else:
                spelt.cost = 0 if action.verb == Verb.END_TURN else cost_of(fight, actor, action.verb, action.slot)
