"""Requests that are malformed or too large."""

import contextlib
import gzip
import json

import pytest
from google.rpc.error_details_pb2 import BadRequest
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas.v1 import job_pb2
from fracas.v1 import simulator_pb2 as pb
from fracas_server.http import json_codec
from fracas_server.http.json_codec import read_json
from fracas_sim import InvalidInput, limits
from fracas_sim.cancellation import Cancel, Cancelled
from support.http_client import call, connection_to, envelope, path_of, raw_request, receive


def test_each_misspelling_is_named_with_its_path(http):
    scenario = {"rules": "dallaire", "sides": [{"members": [{}, {"healht": 3, "weapons": []}]}]}
    status, _, text = raw_request(
        http, "POST", path_of("Estimate"), json.dumps({"scenario": scenario}), {"content-type": "application/json"}
    )
    [violations] = [
        detail["debug"] for detail in json.loads(text)["details"] if detail["type"] == "google.rpc.BadRequest"
    ]
    assert status == 400
    assert [tuple(violation.values()) for violation in violations["fieldViolations"]] == [
        ("scenario.rules", 'unknown value "dallaire"; did you mean "RULESET_DALLAIRE"?'),
        ("scenario.sides[0].members[1]", 'unknown field "healht"; did you mean "health"?'),
        ("scenario.sides[0].members[1].weapons", 'expected an object such as {"items": ...}, not a list'),
    ]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"fight": 1}', 'unknown field "fight"; did you mean "fights"?'),
        (b"{fights: 1}", "not JSON: Expecting property name"),
        (b"name: YAML", "not JSON"),
        (b'{"scenarioText": "\xff"}', "not UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"seed": ' + b"9" * 5000 + b"}", "too long"),
        (json.dumps(dict.fromkeys(range(1001))).encode(), "limit of 1,000 keys"),
        (b"[]", "expected an object"),
        (b'{"scenario": ""}', "scenario: expected an object"),
        (b'{"scenario": {"sides": {}}}', "scenario.sides: expected a list, not an object"),
        (b'{"scenario": {"sides": [null]}}', "scenario.sides[0]: expected an object"),
        (b'{"scenario": {"rules": 1.5}}', "expected the name of a value, not 1.5"),
        (b'{"scenario": {"rules": "\\ud800"}}', 'unknown value "\\ud800"'),
        (b'{"\\ud800\\n": 1}', 'unknown field "\\ud800\\n"'),
        (b'{"scenarioText": "\\ud800"}', "scenario_text: expected Unicode text"),
        (b'{"scenario": {"rules": true}}', "expected the name of a value, not true"),
        (b'{"scenario": {"sides": [{"members": [{"count": "x"}]}]}}', "scenario.sides[0].members[0].count: expected a"),
        (b'{"fights": -1}', "fights: expected a whole number from 0"),
        (b'{"precision": true}', "precision: expected a number, not true"),
        (b'{"precision": NaN}', "precision: expected a number"),
        (b'{"timeBudget": 2}', 'time_budget: expected seconds, as in "1.5s", not 2'),
        (b'{"fights": 1, "fights": 2}', '"fights" is given twice'),
        (b'{"bySkill": true, "by_skill": false}', 'by_skill: it is also given as "bySkill"'),
        (b'{"fights": 1, "precision": 0.1}', 'multiple "size"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_json_is_refused_with_its_cause(http, body, cause):
    answer = call(http, "Estimate", body)
    assert (answer.status, answer.code) == (400, "invalid_argument")
    assert cause in answer.cause
    assert BadRequest.FromString(answer.details["google.rpc.BadRequest"]).field_violations


def documents(shape, depth=0):
    """Mostly of the right fields, with values of any type."""
    junk = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | st.just([]) | st.just({})

    def member(field):
        inner = documents(field.message_type, depth + 1) if field.message_type and depth < 5 else junk
        return st.tuples(st.just(field.json_name), st.one_of(inner, st.lists(inner, max_size=2), junk))

    return st.lists(st.sampled_from(list(shape.fields)).flatmap(member), max_size=2).map(dict) if shape.fields else junk


@pytest.mark.parametrize("kind", [pb.EstimateRequest, job_pb2.SubmitJobRequest])
@settings(max_examples=60)
@given(data=st.data())
def test_any_json_is_read_or_refused(kind, data):
    text = json.dumps(data.draw(documents(kind.DESCRIPTOR))).encode()
    with contextlib.suppress(InvalidInput):
        assert isinstance(read_json(text, kind, Cancel()), kind)


def test_reading_json_can_be_cancelled_at_every_stage():
    class CancelAfter(Cancel):
        def __init__(self, checks):
            super().__init__()
            self.left = checks

        def check(self):
            self.left -= 1
            if self.left < 0:
                raise Cancelled

    text = json.dumps({"requests": [{}] * 6400}).encode()
    for checks in 150, 350, 450, 550:  # While it is counted, parsed, inspected, and made a message.
        with pytest.raises(Cancelled):
            read_json(text, pb.BatchEstimateRequest, CancelAfter(checks))


@settings(max_examples=40)
@given(
    st.recursive(
        st.none() | st.text('[]{},:"\\ é'), lambda inner: st.lists(inner) | st.dictionaries(st.text('[,"'), inner)
    )
)
def test_parts_are_counted_whatever_the_strings_hold(document):
    def parts(value):
        if isinstance(value, dict):
            return 1 + sum(map(parts, value.values()))
        return len(value) + sum(map(parts, value)) if isinstance(value, list) else 0

    for over in 0, 1:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(json_codec, "MAX_PARTS", 1 + parts(document) - over)
            with pytest.raises(InvalidInput, match="list items" if over else "expected an object"):
                read_json(json.dumps([document], indent=1).encode(), pb.EstimateRequest, Cancel())


@pytest.mark.parametrize(("over", "cause"), [(0, "expected an object"), (1, "limit of 300,000 objects and list items")])
def test_json_may_hold_only_so_many_parts(http, over, cause):
    assert cause in call(http, "Estimate", json.dumps([{}, *[0] * (300_000 - 2 + over)]).encode()).cause


WEB, ZIPPED = {"content-type": "application/grpc-web"}, {"content-encoding": "gzip"}


@pytest.mark.parametrize(
    ("body", "headers", "cause"),
    [
        (b"\xff\xff", {"content-type": "application/proto"}, "not a fracas.v1.EstimateRequest"),
        (b"{}", ZIPPED, "not gzip"),
        (gzip.compress(b"{}")[:-3], ZIPPED, "not one whole gzip stream"),
        (gzip.compress(b"{}") * 2, ZIPPED, "not one whole gzip stream"),
        (b"{}", {"connect-timeout-ms": "2s"}, "two seconds is 2000"),
        (b"", WEB, "one frame"),
        (envelope(b"abc")[:-1], WEB, "one frame"),
        (envelope(b"") * 2, WEB, "one frame"),
        (envelope(b"", 0x80), WEB, "one frame"),
        (envelope(b"", 1), WEB, "grpc-encoding is not gzip"),
        (envelope(b""), WEB | {"grpc-timeout": "2"}, "two seconds is 2S"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_framing_is_refused_with_its_cause(http, body, headers, cause):
    with connection_to(http) as connection:
        headers = {"content-type": "application/json"} | headers
        connection.request("POST", path_of("Estimate"), body, headers)
        answer = receive(
            connection, "Estimate", "grpc-web+proto" if "web" in headers["content-type"] else "connect+json"
        )
    assert answer.code == "invalid_argument"
    assert cause in answer.cause


@pytest.mark.parametrize(
    ("verb", "path", "content_type", "status", "cause"),
    [
        ("POST", path_of("Estimate")[:-1], "application/json", 404, 'did you mean "Estimate"?'),
        ("GET", path_of("Estimate"), "application/json", 405, "a call is a POST"),
        ("POST", path_of("Estimate"), "application/x-www-form-urlencoded", 415, "takes application/json"),
        ("POST", path_of("Estimate"), "application/grpc", 415, "application/grpc-web"),
        ("POST", path_of("Replay"), "application/json", 415, "takes application/connect+json"),
    ],
)
def test_a_wrong_path_method_or_content_type_is_explained(http, verb, path, content_type, status, cause):
    answer = raw_request(http, verb, path, b"{}", {"content-type": content_type})
    assert answer[0] == status
    assert cause in json.loads(answer[2])["message"]


@pytest.mark.parametrize(("over", "code"), [(0, "ok"), (1, "resource_exhausted")])
def test_the_size_limit_holds_however_a_request_comes(http, over, code):
    body = b"{}".ljust(limits.REQUEST_BYTES + over)
    assert call(http, "GetServerInfo", body).code == code
    assert call(http, "GetServerInfo", body, "grpc-web+json").code == code
    assert call(http, "GetServerInfo", gzip.compress(body), headers=ZIPPED).code == code
    assert call(http, "GetServerInfo", gzip.compress(body), "grpc-web+json", {"grpc-encoding": "gzip"}, 1).code == code
    assert call(http, "Check", b"{}".ljust(1024 + over)).code == code
    with connection_to(http) as connection:  # In chunks, with no length given.
        connection.request("POST", path_of("GetServerInfo"), iter([body]), {"content-type": "application/json"})
        assert receive(connection, "GetServerInfo").code == code


def test_a_length_over_the_limit_is_refused_before_the_body_comes(http):
    with connection_to(http) as connection:
        headers = {"content-type": "application/json", "content-length": str(10**12)}
        connection.request("POST", path_of("Estimate"), None, headers)
        answer = receive(connection, "Estimate")
    assert (answer.status, answer.cause) == (429, "the request is over the limit of 4,194,304 bytes")
    assert "retry-after" not in answer.headers


def test_another_compression_is_named(http):
    answer = call(http, "Estimate", b"{}", headers={"content-encoding": "br"})
    assert (answer.code, answer.cause) == ("unimplemented", 'content-encoding is "br", and the server reads only gzip')
