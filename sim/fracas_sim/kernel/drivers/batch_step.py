"""Takes one step in each of many fights: applies its choice, and plays on to the next decision from outside."""

from fracas_sim.kernel.accessors import current_actor, mark_modified, uses
from fracas_sim.kernel.actions.action import store_action
from fracas_sim.kernel.actions.action_space import decode_option, mark_legal
from fracas_sim.kernel.actions.registry import cost_of
from fracas_sim.kernel.ai.lookahead.search import advance_with_search
from fracas_sim.kernel.compiler.intrinsics import prefetch
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.struct_types import pointer_to
from fracas_sim.kernel.compiler.structs import CACHE_LINE
from fracas_sim.kernel.drivers.decisions import decide
from fracas_sim.kernel.drivers.fight_loop import begin, finish, initialise
from fracas_sim.kernel.drivers.observation import observe
from fracas_sim.kernel.drivers.save_restore import restore, save
from fracas_sim.kernel.model.batch import ActionMask, BatchSlot, BatchSlots, Command, DecodedActions
from fracas_sim.kernel.model.enums import Feature, Status
from fracas_sim.kernel.model.menu import END_TURN_OPTION
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import seed_rng, splitmix64
from fracas_sim.kernel.rules.checks.luck_pool import reroll_pools

_slots_at, _mask_at, _decoded_at = pointer_to(BatchSlots), pointer_to(ActionMask), pointer_to(DecodedActions)


@noinline
def step_batch(fight: Fight) -> Status:
    batch, now = fight.batch, fight.now
    slots: BatchSlots = _slots_at(batch.slots)
    while batch.next < batch.last:
        slot = slots.slots[batch.next]
        snapshot = batch.snapshots + batch.next * batch.snapshot_bytes
        mask: ActionMask = _mask_at(batch.masks + batch.next * len(batch.menu.options))
        if not batch.slot_loaded:
            if now.budget <= 0:
                return Status.PAUSED
            batch.slot_loaded = _load_slot(fight, slot, snapshot, mask)
        if batch.slot_loaded:
            for offset in range(0, batch.snapshot_bytes, CACHE_LINE):  # The next one loads while this one plays.
                prefetch(snapshot + batch.snapshot_bytes + offset)
            status = advance_with_search(fight)
            if status == Status.PAUSED or (status == Status.DONE and not finish(fight)):
                return Status.PAUSED
            _store_slot(fight, slot, snapshot, mask)
        batch.slot_loaded, batch.next = False, batch.next + 1
    return Status.DONE


@inline
def _load_slot(fight: Fight, slot: BatchSlot, snapshot: int, mask: ActionMask) -> bool:
    """Carry out the slot's command, or load its fight and its choice. Returns whether there is anything to play."""
    now, choice = fight.now, slot.choice
    if choice == Command.SKIP:
        return False
    now.budget -= fight.setup.count
    is_known = Command.CANDIDATE <= choice < len(fight.batch.menu.options)
    is_decision = (choice >= 0) | (choice <= Command.MOVE)  # Any needs a turn that it could end.
    slot.rejected = not is_known or (is_decision and not mask.legal[max(choice, END_TURN_OPTION)])
    if choice == Command.START:
        now.seed, now.number = slot.seed, slot.number
        begin(fight)
        return True
    if slot.rejected:
        return False
    initialise(fight)  # A copy of a batch has snapshots, and has begun no fight.
    restore(fight, snapshot)
    for index in range(fight.setup.count):
        mark_modified(fight, fight.combatants[index])
    actor = current_actor(fight)
    if choice == Command.LOAD:
        _decode_legal_options(fight, actor, mask)
    elif choice == Command.OBSERVE:
        observe(fight, fight.combatants[slot.viewer])
    elif choice == Command.RESEED:
        _reseed(fight, slot.seed)
        save(fight, snapshot)
    else:
        slot.rejected = not decide(fight, actor, slot)
    return is_decision and not slot.rejected


@inline
def _store_slot(fight: Fight, slot: BatchSlot, snapshot: int, mask: ActionMask) -> None:
    batch, now = fight.batch, fight.now
    actor = current_actor(fight)
    slot.over, slot.winner, slot.out_of_time, slot.round = now.over, now.winner, now.out_of_time, now.round
    slot.actor, slot.side, slot.sides_standing = actor.index, actor.side, now.sides_standing
    slot.turn, slot.log_end = fight.turn.number, fight.logged
    if now.over:
        for option in range(len(batch.menu.options)):
            mask.legal[option] = False
    else:
        slot.viewer = actor.index
        mark_legal(fight, actor, mask)
    observe(fight, fight.combatants[slot.viewer])
    save(fight, snapshot)


@noinline
def _reseed(fight: Fight, seed: int) -> None:
    now = fight.now
    now.seed = seed
    seed_rng(fight)
    now.rng_state = splitmix64(now.rng_state)  # Otherwise the fight's own seed would repeat its dice.
    if uses(fight, Feature.LUCK):
        reroll_pools(fight)


@noinline
def _decode_legal_options(fight: Fight, actor: Combatant, mask: ActionMask) -> None:
    """Write each legal option as an action, with its cost over open ground."""
    decoded: DecodedActions = _decoded_at(fight.batch.decoded)
    for option in range(len(fight.batch.menu.options)):
        if mask.legal[option]:
            action = decode_option(fight, actor, option)
            store_action(decoded.options[option].action, action)
            decoded.options[option].cost = cost_of(fight, actor, action)
