"""A finished round, step by step, with every card face up and the coach's remarks."""

from mensh_client.presenter.review_steps import frames
from mensh_client.storage.replays import Replay
from mensh_client.tui.art.canvas import Canvas
from mensh_client.tui.screens.page import Page
from mensh_client.tui.views.review import draw_review


class ReviewScreen(Page[None]):
    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self._replay = replay
        self._frames = frames(replay)
        self._step = 0

    def draw(self, canvas: Canvas) -> None:
        draw_review(canvas, self.app.look, self._replay, self._frames, self._step)

    def press(self, key: str) -> None:
        last = len(self._frames) - 1
        tips = [step for step, frame in enumerate(self._frames) if frame.advice]
        steps = {
            **dict.fromkeys(("right", "down", "space", "enter"), self._step + 1),
            **dict.fromkeys(("left", "up", "backspace"), self._step - 1),
            "home": 0,
            "end": last,
            "n": next((step for step in tips if step > self._step), tips[0] if tips else last),
        }
        if key in steps:
            self._step = max(0, min(steps[key], last))
        elif key == "l":
            self.app.switch_language()
            self._frames = frames(self._replay)
        elif key in ("escape", "q") and self.is_active:
            self.dismiss()
