"""`mensh-client --plain` itself, played by reading what it prints."""

import re
from pathlib import Path
from subprocess import PIPE, Popen

import pytest

from tests.processes import PATIENCE, Lab, command

FIXTURE = Path(__file__).parents[2] / "fixtures" / "replay-v1.jsonl"
WORDS = {
    "en": ("Type ", "for example, ", "knock", "Deal verified", "Rounds: 1."),
    "uk": ("Введіть: ", "наприклад, ", "постукати", "Роздачу перевірено", "Раундів: 1."),
}


@pytest.fixture
def lab(tmp_path):
    with Lab(tmp_path) as lab:
        yield lab


def plain(lab, *flags):
    return lab.run(command("mensh-client"), "--plain", "--data-dir", lab.folder / "data", *flags)


def write(client, *lines):
    client.popen.stdin.write("".join(line + "\n" for line in lines))
    client.popen.stdin.flush()


def play_as_prompted(client, language):
    """Takes each prompt's first choice or example, and knocks when it may on a later turn."""
    ask, example, knock, verified, _ = WORDS[language]
    turns = 0
    while verified not in (line := client.expect(f"{ask}|{verified}")):
        choices = line.partition(ask)[2].partition(example)
        turns += knock in line
        if knock in line and turns > 3:
            write(client, knock)
        elif choices[2] or "(" not in choices[0].split(",")[0]:
            write(client, re.split("[,.]", choices[2] or choices[0])[0])
        else:
            write(client, re.sub(r" \w+ \((\w+).*", r" \1", choices[0].strip()))


@pytest.mark.parametrize("language", WORDS)
def test_a_whole_round_against_bots_then_its_statistics_and_replay(lab, language):
    client = plain(lab, "--bots", 2, "--pace", 0, "--lang", language)
    client.expect("#2|№2")
    play_as_prompted(client, language)
    client.popen.stdin.close()
    assert client.wait() == 0 and "Traceback" not in client.output

    stats = plain(lab, "--stats", "--lang", language)
    assert stats.wait() == 0 and stats.output.startswith(WORDS[language][-1])
    (saved,) = (lab.folder / "data" / "replays").iterdir()
    plain(lab, "--replay", saved, "--lang", language).expect(WORDS[language][3])


@pytest.mark.parametrize("language", WORDS)
def test_the_tutorial_says_what_to_type_at_every_lesson(lab, language):
    client = plain(lab, "--tutorial", "--pace", 0, "--lang", language)
    for _ in range(12):
        asked = client.expect(f"[.!] {WORDS[language][0]}").rpartition(WORDS[language][0])[2]
        write(client, asked.strip(".\n"))
    assert client.wait() == 0
    assert re.search("You win with 3 points|Ви перемагаєте: 3 очки", client.output)


def test_a_lobby_with_a_password_options_chat_and_a_spectator(lab):
    lab.server()
    host = plain(lab, "--broker", lab.address, "--lang", "uk")
    write(host, "Мар'яна", "пароль таємно", "задати 5 3")
    host.expect("Матч: 3 раунди")

    guest = plain(lab, "--broker", lab.address, "--name", "Taras")
    write(guest, "guess", "таємно", "say Привіт")
    guest.expect("That is not the password")
    guest.expect("Match: 3 rounds")
    host.expect("Taras: Привіт")

    onlooker = plain(
        lab, "--broker", lab.address, "--name", "Max", "--watch", "--password", "таємно"
    )
    onlooker.expect("You are watching")
    write(host, "почати")
    guest.expect("You see your own card #2")
    write(guest, "say I have seen mine")
    onlooker.expect("Taras: I have")
    assert "is dealt" in onlooker.output and "You see" not in onlooker.output


def test_a_replay_is_stepped_through(lab):
    client = plain(lab, "--replay", FIXTURE)
    write(client, "", "next", "previous", "advice", "go 0", "go 999", "cards", "done")
    assert client.wait() == 0
    assert re.findall(r"^Step (\d+)", client.output, re.MULTILINE)[:4] == ["1", "2", "3", "2"]
    assert "Coach: You had never seen your own card #4." in client.output
    assert client.output.count("Type a number from 1 to") == 2


def test_a_damaged_replay_is_one_sentence(lab):
    (path := lab.folder / "cut.jsonl").write_bytes(FIXTURE.read_bytes()[:2000])
    call = command("mensh-client"), "--plain", "--data-dir", lab.folder, "--replay", path
    assert re.search(r"cut.jsonl, line \d+: the replay", lab.failure(*call))


def test_when_nobody_reads_the_output_it_ends_quietly(tmp_path):
    call = command("mensh-client"), "--plain", "--tutorial", "--data-dir", tmp_path
    with Popen(call, stdin=PIPE, stdout=PIPE, stderr=PIPE) as client:
        client.stdout.close()
        assert (client.stderr.read(), client.wait(PATIENCE)) == (b"", 0)
