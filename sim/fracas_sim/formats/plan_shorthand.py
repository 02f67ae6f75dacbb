"""Expands the shorthand of a plan to the long forms that the reader knows."""

from collections import Counter
from collections.abc import Callable

from google.protobuf.descriptor import Descriptor

from fracas.v1 import plan_pb2 as pb
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import scalars
from fracas_sim.formats.yaml_nodes import Node, list_node, mapping_node

CHOICES: list[Descriptor] = [
    message.DESCRIPTOR for message in (pb.Stance, pb.Priority, pb.Usage, pb.Focus, pb.LuckChoice, pb.ArmourChoice)
]
KEYED_BY_NAME = ("Plan.targets", "Plan.members", "MemberPlan.uses")


def words_of(choice: Descriptor) -> list[str]:
    return [field.name for field in choice.fields if field.name != "name"]


def _choice_expander(choice: Descriptor) -> Callable[[Node], Node]:
    """A lone word is that value for certain."""
    words = {word: word for word in words_of(choice)}

    def expand(node: Node) -> Node:
        if node.text is None:
            return node
        return mapping_node(node.line, **{scalars.parse_word(node.text, "choice", words): Node(node.line, "1")})

    return expand


def _list_expander(message: Descriptor, expand_value: Callable[[Node], Node]) -> Callable[[Node], Node]:
    """Each `name: value` becomes an item with that name. They may be in one set of keys, or in a list of them."""

    def item(name: Node, value: Node) -> Node:
        value, named = expand_value(value), mapping_node(name.line, name=name)
        if not value.is_mapping:
            raise ParseError(f"expected a set of keys after {quote(name.text or '')}")
        named.items += value.items
        return named

    def expand(node: Node) -> Node:
        if node.text is not None:
            raise ParseError("expected a name and its choice, as in {Gunner: first}")
        items: list[Node] = []
        for entry in [node] if node.is_mapping else node.items:
            keys = {key.text for key, _value in entry.pairs()} if entry.is_mapping else {"name"}
            is_keyed = "name" not in keys and not (entry is not node and keys.issubset(message.fields_by_name))
            names = Counter(key.text for key, _value in entry.pairs()) if is_keyed else Counter()
            if repeated := [name for name, times in names.items() if times > 1]:
                raise ParseError(f"{quote(repeated[0] or '')} is given twice")
            items += [item(*pair) for pair in entry.pairs()] if is_keyed else [entry]
        return list_node(node.line, items)

    return expand


def _expand_member_plan(node: Node) -> Node:
    """A lone word is its stance."""
    return node if node.text is None else mapping_node(node.line, stance=node)


# By the field's full name, or else by its message's name.
EXPANDERS = {choice.name: _choice_expander(choice) for choice in CHOICES} | dict.fromkeys(
    ("Plan", "MemberPlan"), _expand_member_plan
)
EXPANDERS |= {
    key: _list_expander(item, EXPANDERS[item.name])
    for key, item in zip(
        KEYED_BY_NAME, (pb.Priority.DESCRIPTOR, pb.MemberPlan.DESCRIPTOR, pb.Usage.DESCRIPTOR), strict=True
    )
}
