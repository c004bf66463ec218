"""Two computers with a cable between them, as network namespaces of this test's own."""

import os
import subprocess
import sys

import psutil
import pytest

from tests.processes import ROOT, JsonClient, command, play_a_round, tool

HOSTING = """
import sys
from pathlib import Path
from mensh_client.connect.connector import Doorway
from mensh_client.storage.settings import SettingsFile
from mensh_client.options import Wishes
from mensh_protocol.support.commandline import run_async

doorway = Doorway(Wishes(data_dir=Path(sys.argv[1])), SettingsFile(Path(sys.argv[1])))
print(run_async(doorway.host()).invitation, flush=True)
input()
"""


@pytest.fixture
def lan(lab):
    """What to put before a command to run it on the first computer, and on the second."""
    ip, names = tool("ip"), [f"mensh-{os.getpid()}-{side}" for side in "ab"]
    for name in names:
        if subprocess.run([ip, "netns", "add", name], check=False).returncode:
            pytest.skip("network namespaces need root")
        lab.callback(subprocess.run, [ip, "netns", "delete", name], check=True)
    steps = [f"-n {names[0]} link add eth0 type veth peer name eth0 netns {names[1]}"]
    for number, name in enumerate(names, 1):
        steps += [f"-n {name} address add 192.168.77.{number}/24 dev eth0"]
        steps += [f"-n {name} link set {device} up" for device in ("lo", "eth0")]
    for step in steps:
        subprocess.run([ip, *step.split()], check=True)
    return [[ip, "netns", "exec", name] for name in names]


def server_on(lab, computer):
    call = command("mensh-server"), "--broker", "localhost", "--pace", 0
    server = lab.run(*computer, *call, "--data-dir", lab.folder / "server")
    server.expect("ready")
    return server


def client_call(lab, computer, name):
    return (
        *computer,
        command("mensh-client"),
        "--json",
        "--name",
        name,
        "--data-dir",
        lab.folder / name,
    )


def client_on(lab, computer, name):
    client = lab.keep(JsonClient(*client_call(lab, computer, name), plays=True))
    client.next("seated")
    return client


@pytest.mark.parametrize("broker", ["built-in", "mosquitto"])
def test_clients_with_no_address_find_the_server_and_play(lab, lan, broker):
    here, there = lan
    if broker == "mosquitto":
        lab.run(*here, tool("mosquitto"), "-c", ROOT / "mosquitto.conf").expect("running")
    assert "mensh-client --broker 192.168.77.1\n" in server_on(lab, here).output
    play_a_round(client_on(lab, here, "Olena"), client_on(lab, there, "Taras"))


def test_a_mistyped_server_is_answered_with_those_that_there_are(lab, lan):
    here, there = lan
    server_on(lab, here)
    complaint = lab.failure(*client_call(lab, there, "Taras"), "--server", "nowhere")
    assert "No server called “nowhere” was found; choose one of: " in complaint


def test_a_broker_on_loopback_only_is_noticed(lab, lan):
    here, there = lan
    lab.run(*here, tool("mosquitto")).expect("running")
    assert "listens on loopback only" in server_on(lab, here).output
    assert "No game server was found" in lab.failure(*client_call(lab, there, "Taras"))


def test_a_hosted_server_outlives_the_client_that_started_it(lab, lan):
    here, there = lan
    host = lab.run(*here, sys.executable, "-c", HOSTING, lab.folder)
    assert host.expect("mensh") == "mensh-client --broker 192.168.77.1\n"
    (server,) = psutil.Process(host.popen.pid).children()
    lab.callback(server.kill)
    host.kill()
    assert "--idle-exit=600" in server.cmdline()
    assert client_on(lab, there, "Taras").events[0]["table"] == "main"
