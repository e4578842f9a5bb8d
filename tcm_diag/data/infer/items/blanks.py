"""Whether a blank means no. One column alone may not show it, so the habit of the whole table counts."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from tcm_diag.data.infer.answers import Answers
from tcm_diag.data.words import CROSSES, LADDERS, NO, TICKS, YES

_GRADES_WITHOUT_ZERO = ({"1", "2", "3", "4"}, {"2", "4", "6"}, {"3", "6", "9"})
_WORDS_FOR_YES = YES - {"1"}


@dataclass(frozen=True)
class Habit:
    """How a whole table says no."""

    ticked: bool = False  # in most yes/no columns a blank stands for no
    crossed: bool = False  # a cross is used as a tick
    says_no: bool = False  # some yes/no column spells no out

    @classmethod
    def of(cls, columns: Collection[Answers]) -> Self:
        kinds = [(answers.given, answers.has_blank) for answers in columns if 0 < len(answers.given) < 10]
        graded = sum(answers.is_often_blank and lacks_none(answers) for answers in columns)
        has_yes = any(given & _WORDS_FOR_YES for given, _ in kinds)
        crossed = not has_yes and any(given <= CROSSES and blank for given, blank in kinds)
        yes, no = (YES | CROSSES, NO - CROSSES) if crossed else (YES, NO)
        either = yes | no
        spelt = sum(not given.isdisjoint(no) and given <= either for given, _ in kinds)
        ticked = sum(given <= yes and (blank or given <= TICKS) for given, blank in kinds)
        return cls(ticked + (graded if graded > 1 else 0) > spelt, crossed, spelt > 0)

    def means_no(self, answers: Answers) -> bool:
        """For a yes/no column. One gap among ones is a missing answer; many gaps are noes."""
        given = answers.given
        marks = TICKS | CROSSES if self.crossed else TICKS
        if not answers.has_blank or not given <= YES | marks:
            return False
        return self.ticked or (bool(given) and (given <= marks or answers.is_often_blank))

    def means_none(self, answers: Answers) -> bool:
        """As it does among 轻, 中 and 重 in a table of ticks, or where most patients have no grade."""
        if not lacks_none(answers):
            return False
        if len(answers.levels):  # sex or a rating from 1 may have a few gaps in any table
            return self.ticked and answers.is_often_blank
        return self.ticked or answers.count({""}) > max(len(answers.column.codes) / 2, 5)


def lacks_none(answers: Answers) -> bool:
    """Whether it holds grades such as 轻 and 重, or 1 to 3, and blanks, but no 无 or 0."""
    given = answers.given
    if not answers.has_blank or not given or given & NO or given <= YES:
        return False
    if len(answers.levels):
        return any(given <= grades for grades in _GRADES_WITHOUT_ZERO)
    return any(given | {"无"} <= ladder.keys() for ladder in LADDERS[2:])
