"""What the host may do in the lobby just now."""

from mensh_client.i18n.language import _
from mensh_client.tui.play.lines import Chip
from mensh_client.tui.play.sitting import Sitting
from mensh_protocol.game import moves as mv
from mensh_protocol.game.options import Options

OPTION_KEYS = tuple(str(number + 1) for number in range(len(Options.__struct_fields__)))


def may_set_options(sitting: Sitting) -> bool:
    return sitting.may(mv.SetOptions(Options()))


def removals(sitting: Sitting) -> list[mv.Remove]:
    table = sitting.table
    moves = (mv.Remove(seat, seen=table.seq) for seat in range(len(table.room.seats)))
    return [move for move in moves if sitting.may(move)]


def lacks_company(sitting: Sitting) -> bool:
    return sitting.may(mv.AddBot("regular")) and not sitting.may(mv.Start())


def host_chips(sitting: Sitting) -> list[Chip]:
    offers = [
        (Chip("space", _("deal")), sitting.may(mv.Start())),
        (Chip("b", _("add a bot")), sitting.may(mv.AddBot("regular"))),
        (Chip("p", _("pause")), sitting.may(mv.Pause())),
        (Chip("p", _("go on")), sitting.may(mv.Resume())),
        (Chip("r", _("remove")), bool(removals(sitting))),
        (Chip("w", _("password")), sitting.may(mv.SetPassword(""))),
    ]
    return [chip for chip, is_legal in offers if is_legal]
