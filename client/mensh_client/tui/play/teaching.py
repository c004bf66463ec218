"""The tutorial on the table: its text, and only the move that it asks for lit."""

from typing import TYPE_CHECKING

from mensh_client.i18n.language import _
from mensh_client.tui.play.lines import Chip, Line, Prompt
from mensh_client.tui.play.scene import Scene
from mensh_protocol.game import moves as mv
from mensh_protocol.game.legal import cards_of

if TYPE_CHECKING:
    from mensh_client.tutorial import Lesson


def teach(lesson: "Lesson", scene: Scene, prompt: Prompt) -> Prompt:
    """Changes the scene, and returns the prompt to show instead."""
    if scene.is_revealing:
        return prompt
    heading = _("Lesson {number} of {of}").format(number=lesson.number, of=lesson.of)
    scene.lesson = [Line(heading), Line(lesson.text, "mine")]
    if scene.is_decided:
        chips = [Chip("space", _("play against bots")), Chip("q", _("leave"))]
        return Prompt(Line(_("That is the whole game. Ready for a real round?"), "mine"), chips)
    asked = frozenset(cards_of(lesson.move, scene.me or 0) if lesson.move else ())
    if asked:
        scene.lit = asked
    elif isinstance(lesson.move, mv.Knock | mv.Discard):
        scene.lit &= {"pile"}
    if isinstance(lesson.move, mv.Snap):
        scene.snapping = True
        line = _("Snap the lit card: click it, or press s and then its keys.")
        return Prompt(
            Line(line, "mine"), [chip for chip in prompt.chips if chip.key not in ("space", "k")]
        )
    return prompt
