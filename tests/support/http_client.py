"""Connect and gRPC-Web from their specifications, on the standard library, sharing no code with the server."""

import base64
import contextlib
import http.client
import json
import struct
import urllib.parse
from dataclasses import dataclass, field

import grpc
from google.protobuf import json_format, message_factory
from google.rpc import status_pb2
from grpc_health.v1 import health_pb2

from fracas.v1 import job_pb2, simulator_pb2

SERVICES = [
    each for stubs in (simulator_pb2, job_pb2, health_pb2) for each in stubs.DESCRIPTOR.services_by_name.values()
]
PROTOCOLS = "connect+json", "connect+proto", "grpc-web+json", "grpc-web+proto"
ORIGIN = "https://table.example"
CODES = {code.value[0]: code.name.lower() for code in grpc.StatusCode}


@dataclass
class Response:
    status: int
    headers: dict
    messages: list = field(default_factory=list)
    code: str = "ok"
    cause: str = ""
    details: dict = field(default_factory=dict)  # Each type's name, and its bytes.


def find_method(name):
    return next(service.methods_by_name[name] for service in SERVICES if name in service.methods_by_name)


def path_of(name):
    return f"/{find_method(name).containing_service.full_name}/{name}"


def envelope(data, flags=0):
    return struct.pack(">BI", flags, len(data)) + data


def envelopes(response):
    while head := response.read(5):
        flags, length = struct.unpack(">BI", head)
        yield flags, response.read(length)


def is_enveloped(name, protocol):
    return find_method(name).server_streaming or protocol.startswith("grpc-web")


def connection_to(address, tls=None):
    if tls:
        return contextlib.closing(http.client.HTTPSConnection(address, timeout=60, context=tls))
    return contextlib.closing(http.client.HTTPConnection(address, timeout=60))


def send(connection, name, request=b"", protocol="connect+json", headers=None, flags=0):
    """The request is a message, or the bytes to send in its place."""
    codec = protocol.partition("+")[2]
    if not isinstance(request, bytes):
        request = json_format.MessageToJson(request).encode() if codec == "json" else request.SerializeToString()
    body, kind = (envelope(request, flags), protocol) if is_enveloped(name, protocol) else (request, codec)
    connection.request("POST", path_of(name), body, {"content-type": f"application/{kind}", **(headers or {})})


def receive(connection, name, protocol="connect+json"):
    response = connection.getresponse()
    answer = Response(response.status, {key.lower(): value for key, value in response.getheaders()})
    kind = message_factory.GetMessageClass(find_method(name).output_type)
    parse = (lambda data: json_format.Parse(data, kind())) if protocol.endswith("json") else kind.FromString
    if response.status != 200:
        _read_connect_error(answer, json.load(response))
    elif not is_enveloped(name, protocol):
        answer.messages.append(parse(response.read()))
    else:
        *parts, (flags, end) = envelopes(response)
        answer.messages += [parse(data) for _, data in parts]
        assert flags == (0x02 if protocol.startswith("connect") else 0x80)
        if flags == 0x80:
            _read_trailers(answer, dict(line.split(": ", 1) for line in end.decode().splitlines()))
        elif error := json.loads(end).get("error"):
            _read_connect_error(answer, error)
    return answer


def call(address, name, request=b"", protocol="connect+json", headers=None, flags=0, tls=None):
    with connection_to(address, tls) as connection:
        send(connection, name, request, protocol, headers, flags)
        return receive(connection, name, protocol)


def raw_request(address, verb, path, body=None, headers=None, tls=None):
    """The status, the headers and the text of any request."""
    with connection_to(address, tls) as connection:
        connection.request(verb, path, body, headers or {})
        response = connection.getresponse()
        return response.status, {key.lower(): value for key, value in response.getheaders()}, response.read().decode()


def over_grpc(address, name, request):
    method = find_method(name)
    kind = message_factory.GetMessageClass(method.output_type)
    with grpc.insecure_channel(address) as channel:
        make = channel.unary_stream if method.server_streaming else channel.unary_unary
        answer = make(path_of(name), type(request).SerializeToString, kind.FromString)(request, timeout=60)
        return list(answer) if method.server_streaming else [answer]


def _read_connect_error(answer, error):
    answer.code, answer.cause = error["code"], error.get("message", "")
    answer.details = {detail["type"]: base64.b64decode(detail["value"] + "==") for detail in error.get("details", [])}


def _read_trailers(answer, trailers):
    answer.code = CODES[int(trailers["grpc-status"])]
    answer.cause = urllib.parse.unquote(trailers.get("grpc-message", ""))
    status = status_pb2.Status.FromString(base64.b64decode(trailers.get("grpc-status-details-bin", "") + "=="))
    answer.details = {detail.TypeName(): detail.value for detail in status.details}
