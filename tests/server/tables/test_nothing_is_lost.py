import pytest

from mensh_client.session.events import Arrived
from mensh_protocol.game import events as ev
from mensh_protocol.game import moves as mv
from mensh_server.storage.journal import Journal
from tests.pictures import discard, draw, look, picture, replace
from tests.simulation.scenes import dealt, play_out, seated
from tests.simulation.world import Weather, World

HANDS = "3 7 ■ 1", "3 0 9 ●"


def restart(world):
    world.kill_server()
    world.start_server()


@pytest.mark.parametrize("server_dies_too", [False, True])
def test_a_killed_client_gets_its_seat_and_the_card_it_holds_but_no_second_look(server_dies_too):
    world, olena, _ = dealt(*HANDS, deck="▲")
    olena.play(draw)
    olena.kill()
    if server_dies_too:
        restart(world)
    again = world.join("Olena")
    assert again.is_in_step and again.seat == 0
    assert again.secrets == [ev.Holding("triangle")]


def test_leaving_and_coming_back_gives_no_second_look():
    world, olena, _ = dealt(*HANDS)
    olena.play(mv.Leave())
    again = world.join("Olena")
    assert again.seat == 0 and not again.secrets


def test_a_face_that_never_arrived_is_shown_on_return():
    world, olena, _ = dealt(*HANDS, deck="6")
    olena.play(draw), olena.play(discard), olena.send(look(0, 2))
    olena.kill()
    world.wait(1)
    assert world.join("Olena").secrets == [ev.Shown((0, 2), "square")]


def test_with_the_memory_aid_a_returning_player_has_all_their_faces():
    world, olena, _ = dealt(*HANDS, memory_aid=True)
    olena.kill()
    assert [secret.face for secret in world.join("Olena").secrets] == ["3", "7"]


def test_a_restarted_server_resumes_with_the_same_deck_and_the_held_move():
    world, olena, taras = dealt(*HANDS, deck="2 4 8")
    olena.play(draw), olena.play(discard), taras.play(draw), taras.play(replace(3))
    restart(world)
    assert world.until(lambda: len(olena.events(ev.Discarded)) == 2) < 5
    assert picture(world.table().dealer.hand(1)) == "3 0 9 4"
    assert world.table().dealer.deck[0] == "8"
    assert len(olena.told(Arrived)) == 1


def test_a_move_whose_answer_was_lost_counts_once_after_a_restart():
    world, olena, taras = seated(2)
    olena.send(mv.Say("once"))
    olena.is_online = False
    world.wait(0.1)
    restart(world)
    olena.is_online = True
    world.wait(5)
    assert taras.events(ev.Said) == olena.events(ev.Said) == [ev.Said("Olena", "once")]
    assert olena.answers[-1].refusal is None


def test_a_lost_last_message_is_noticed():
    world, olena, taras = dealt(*HANDS)
    taras.is_online = False
    olena.play(draw)
    world.wait(0.01)
    taras.is_online = True
    assert 0 < world.until(lambda: taras.is_in_step) < 2.5


@pytest.mark.parametrize("noticed", [True, False], ids=["restart", "freeze"])
def test_no_clock_runs_out_and_nobody_is_away_while_the_broker_is_gone(noticed):
    world, olena, taras = dealt(*HANDS, clock=3)

    def set_broker(is_up):
        world.set_broker(is_up) if noticed else setattr(world, "broker_is_up", is_up)

    set_broker(False)
    olena.send(draw)
    world.wait(300)
    set_broker(True)
    assert world.until(lambda: taras.events(ev.Drew)) < 1
    assert not taras.events(ev.TimedOut | ev.PresenceChanged)
    assert taras.contacts[0] == ("no_broker" if noticed else "no_server")
    assert taras.contacts[-1] == "online"


def test_a_client_that_saw_more_than_the_journal_kept_starts_afresh():
    world, olena, taras = dealt(*HANDS)
    before_the_power_cut = Journal(None)
    for roster, entries in world.journal.tables():
        before_the_power_cut.commit([*entries, roster])
    olena.play(draw)
    taras.is_online, world.journal = False, before_the_power_cut
    world.wait(0.1), olena.kill(), restart(world)
    assert world.join("Olena").play(mv.Knock()) is None
    taras.is_online = True
    world.until(lambda: taras.is_in_step)
    assert taras.table.round.knocker == 0


def test_a_server_that_has_lost_its_journal_seats_everyone_anew():
    world, olena, taras = dealt(*HANDS)
    world.journal = Journal(None)
    restart(world)
    world.wait(5)
    assert olena.is_in_step and taras.is_in_step and olena.table.round is None


def test_a_long_absence_is_caught_up_in_pages_or_from_the_current_round():
    world, olena, taras = seated(2, World(pace=0))
    taras.is_online = False
    for n in range(300):
        world.wait(1), olena.play(mv.Say("ї" * 190 + str(n)))
    taras.is_online = True
    world.until(lambda: taras.is_in_step)
    assert len(taras.events(ev.Said)) == 300 and len(taras.told(Arrived)) == 1

    taras.is_online = False
    for _ in range(60):
        world.deal(olena), play_out(world, olena)
    taras.is_online = True
    world.until(lambda: taras.is_in_step)
    assert len(taras.told(Arrived)) == 2


def test_the_journal_does_not_grow_with_the_rounds_played():
    world, olena, taras = seated(2, World(pace=0))
    world.weather = Weather(doubling=0.1)
    for _ in range(80):
        world.deal(olena, taras), play_out(world, olena, taras)
    ((_, entries),) = world.journal.tables()
    assert olena.table.seq > 900 and entries[-1].last - entries[0].first < 300
    restart(world)
    assert olena.is_in_step
