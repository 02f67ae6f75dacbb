"""A message as protobuf's JSON. A large one is written a part at a time, so that it can be paced and given up on."""

import copy
import json

from google.protobuf import json_format
from google.protobuf.message import Message

from fracas_sim.cancelling import Cancel

_PART_BYTES = 1 << 14

_dump = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def write_json(message: Message, cancel: Cancel) -> bytes:
    cancel.check()
    rest, members = message, list[bytes]()
    if message.ByteSize() > _PART_BYTES:
        rest = copy.copy(message)
        for field, value in message.ListFields():
            if field.message_type and not field.message_type.GetOptions().map_entry:
                rest.ClearField(field.name)
                parts = b",".join(write_json(part, cancel) for part in (value if field.is_repeated else [value]))
                members.append((b'"%s":[%s]' if field.is_repeated else b'"%s":%s') % (field.json_name.encode(), parts))
    text = _dump(json_format.MessageToDict(rest)).encode()
    return b"{%s}" % b",".join(filter(None, [text[1:-1], *members])) if members else text
