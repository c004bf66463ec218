"""What a player with a perfect memory could tell about the cards, and nothing more."""

from collections import Counter
from dataclasses import dataclass

from mensh_protocol.game import events as ev
from mensh_protocol.game.cards import Card, Face, unshuffled
from mensh_protocol.game.round import Round
from mensh_protocol.game.seat_view import SeatView


@dataclass(slots=True)
class Knowledge:
    seat: int
    view: SeatView
    is_whole: bool = True
    """False if the player saw faces that the story lacks, as after restarting the client."""

    @property
    def round(self) -> Round:
        assert self.view.table.round is not None
        return self.view.table.round

    def observe(self, happened: ev.Happened) -> None:
        self.view.observe(happened)
        event = happened.event
        is_my_look = isinstance(event, ev.Drew | ev.Looked) and event.seat == self.seat
        if (is_my_look or isinstance(event, ev.Dealt)) and not happened.secrets:
            self.is_whole = False

    def cards(self, seat: int) -> list[Card]:
        return [(seat, slot) for slot in self.round.slots(seat)]

    def points(self, face: Face) -> int:
        kind = self.round.options.deck.get(face)
        return kind.points if kind else 0

    def unseen(self) -> Counter[Face]:
        """The faces that a card may have if this player has never seen it."""
        seen = [*self.round.pile, *map(self.view.face, self.round.tags), self.view.holding]
        return Counter(unshuffled(self.round.options.deck)) - Counter(filter(None, seen))

    def worth(self, card: Card) -> float:
        """A card's points; for an unseen one, the mean of all that it may be."""
        if face := self.view.face(card):
            return self.points(face)
        unseen = self.unseen()
        return sum(map(self.points, unseen.elements())) / max(unseen.total(), 1)

    def seen_points(self, seat: int) -> int:
        return sum(self.points(face) for face in map(self.view.face, self.cards(seat)) if face)

    def matches(self, face: Face | None) -> list[Card]:
        """The cards within reach that this player has seen to be that face."""
        return [card for card in self.round.targets() if face and self.view.face(card) == face]
