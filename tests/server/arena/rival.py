"""A second greedy baseline, as an external program. The expert is never tuned against it.

It shares no code with the project, keeps its memory by slot, and plays by rules of thumb where
the built-in baseline compares gains. It counts cards to price those that it has not seen, and
snaps a rival's match before its own. `--bold` also replaces unseen cards to learn its hand, and
plays a card that it holds twice so as to snap the twin.
"""

import json
import sys

POINTS = {str(n): n for n in range(10)} | {"circle": 10, "triangle": 10, "square": 15}
COPIES = dict.fromkeys(POINTS, 5) | {"0": 3, "circle": 4, "triangle": 4, "square": 4}
BOLD = "--bold" in sys.argv


class Rival:
    def __init__(self, seat):
        self.me, self.cards, self.pile, self.looked, self.held = seat, {}, [], [], None

    def observe(self, event):
        cards, seat, card = self.cards, event.get("seat"), tuple(event.get("card", ()))
        match event["type"]:
            case "dealt":
                self.cards = {(s, slot): None for s in range(event["seats"]) for slot in range(4)}
            case "shown":
                cards[card] = event["face"]
            case "holding":
                self.held = event["face"]
            case "discarded":
                if event["slot"] is not None:
                    cards[seat, event["slot"]] = self.held
                self.pile.append(event["face"])
                self.held, self.looked = None, []
            case "looked":
                self.looked.append(card)
            case "swapped":
                a, b = map(tuple, event["cards"])
                cards[a], cards[b] = cards[b], cards[a]
            case "added":
                cards[card] = None
            case "snapped" if event["correct"]:
                del cards[card]
                self.pile.append(event["face"])
            case "snapped":
                cards[card] = event["face"]
            case "gave":
                cards[tuple(event["to"])] = cards.pop((seat, event["slot"]))
            case "reshuffled":
                del self.pile[:-1]

    def answer(self, moves):
        seen = [*self.pile, *self.cards.values(), self.held]
        left = {face: max(copies - seen.count(face), 0.01) for face, copies in COPIES.items()}
        self.average = sum(POINTS[face] * n for face, n in left.items()) / sum(left.values())
        offered = {}
        for move in moves:
            offered.setdefault(move["do"], []).append(move)
        right = [m for m in offered.get("snap", []) if self.face(m["card"]) == self.pile[-1]]
        if right:
            return min(right, key=lambda move: move["card"][0] == self.me)
        if "knock" in offered and self.total(self.me) <= 5:
            return offered["knock"][0]
        if "replace" in offered:
            move = max(offered["replace"], key=lambda move: self.saving((self.me, move["slot"])))
            return move if self.saving((self.me, move["slot"])) > 0 else offered["discard"][0]
        if "give" in offered:
            return max(offered["give"], key=lambda move: self.worth((self.me, move["slot"])))
        if "add_to" in offered:
            return min(
                offered["add_to"], key=lambda m: (m["seat"] == self.me, self.total(m["seat"]))
            )
        if "look" in offered:
            return min(offered["look"], key=lambda move: self.dullness(tuple(move["card"])))
        if "swap" in offered:
            move = max(offered["swap"], key=self.profit)
            return offered["keep"][0] if "keep" in offered and self.profit(move) <= 0 else move
        return next(move for move in moves if move["do"] in ("ready", "draw", "discard", "pass"))

    def face(self, card):
        return self.cards[tuple(card)]

    def worth(self, card):
        return POINTS.get(self.face(card), self.average)

    def total(self, seat):
        return sum(self.worth(card) for card in self.cards if card[0] == seat)

    def saving(self, card):
        mine = [face for (seat, _), face in self.cards.items() if seat == self.me]
        face, saving = self.face(card), self.worth(card) - POINTS[self.held]
        if BOLD and face is None:
            saving += 2
        if BOLD and face and mine.count(face) > 1:
            saving += POINTS[face]
        return saving - (POINTS[self.held] if BOLD and self.held in mine else 0)

    def dullness(self, card):
        if self.pile[-1] == "square" and not self.looked:
            return card[0] != self.me, -self.worth(card)
        if self.pile[-1] in ("square", "triangle"):
            return card[0] == self.me, self.worth(card), self.total(card[0])
        return self.face(card) is not None, self.total(card[0])

    def profit(self, move):
        a, b = sorted(move["cards"], key=lambda card: (card[0] != self.me, self.total(card[0])))
        if a[0] == b[0]:
            return 0
        shed = self.worth(a) - self.worth(b)
        return shed if a[0] == self.me else -shed / 100


if __name__ == "__main__":
    for line in sys.stdin:
        event = json.loads(line)
        if event["type"] == "seated":
            rival = Rival(event["seat"])
        elif event["type"] == "prompt":
            print(json.dumps(rival.answer(event["moves"])), flush=True)
        else:
            rival.observe(event)
