"""The log, in a process of its own, since setting it up changes the whole process."""

import json
import os
import subprocess
import sys

import pytest

START = "from fracas_server.logging_setup import configure_logging, log; configure_logging(True)"


def run(code, stderr):
    return subprocess.run([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=stderr, text=True, timeout=60)


def test_a_log_that_cannot_be_written_fails_nothing():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as unread:
        ran = run(f"{START}; log.info('a'); log.warning('b'); log.exception('c'); print('went on')", unread)
    assert ran.stdout == "went on\n"


@pytest.mark.heavy
def test_dasks_warnings_are_json_too():
    ran = run(f"import distributed, logging; {START}; logging.getLogger('distributed.x').warning('a')", subprocess.PIPE)
    assert [json.loads(line)["event"] for line in ran.stderr.splitlines()] == ["a"]
