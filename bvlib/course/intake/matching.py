"""Which rows of a grade sheet does a submission belong to? Nobody is guessed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from bvlib.course.intake.attempt import Owner
from bvlib.course.intake.roster import Person, Sheet, label

ID_COLUMNS = {"canvas": ("id", "canvas user id"), "blackboard": ("username", "nombre de usuario", "login")}


@dataclass(frozen=True)
class Match:
    rows: list[int] = field(default_factory=list)  # places in the sheet's people
    sure: bool = False
    representative: bool = False  # by Canvas's id, but under another name than theirs: a group's, perhaps


def _words(name: str) -> tuple[str, ...]:
    """A name without its order, case or punctuation."""
    text = re.sub(r"['’.]", "", unicodedata.normalize("NFC", name).casefold())
    return tuple(sorted(re.findall(r"[^\W_]+", text)))


def _letters(name: str) -> str:
    """What is left of a name in any system's file names."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", name.casefold()) if letter.isalnum())


def _as_file_name(name: str) -> str:
    return label(re.sub(r"""[&<>"`|':\\/*?]""", "", unicodedata.normalize("NFC", name)))


def _plain_id(text: str) -> str:
    """Without what a spreadsheet does to a number: 007 becomes 7 or 7.0."""
    return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", unicodedata.normalize("NFC", text).casefold())


class Matcher:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.people = sheet, sheet.people
        self.by_id = self._index(lambda person: map(_plain_id, person.ids.values()))
        self.by_name = self._index(lambda person: [_words(person.name)])
        self.by_group = self._index(lambda person: [_letters(person.group) or person.group])

    def _index(self, keys: Callable[[Person], Iterable[Hashable]]) -> dict[Hashable, list[int]]:
        index = defaultdict(list)
        for place, person in enumerate(self.people):
            for key in set(filter(None, keys(person))):
                index[key].append(place)
        return dict(index)

    def match(self, owner: Owner) -> Match:
        group, alone = self._group(owner), self._alone(owner)
        if group:
            one_group = len({self.people[place].group for place in group}) == 1
            # Moodle's number is then the group's. Elsewhere, whoever it names must be a member.
            agreed = owner.system == "moodle" or set(alone) <= set(group)
            return Match(group, True) if one_group and agreed else Match(sorted({*group, *alone}))
        renamed = owner.system == "canvas" and not all(self._same_letters(p, owner.name) for p in alone)
        return Match(alone, len(alone) == 1, renamed)

    def _group(self, owner: Owner) -> list[int]:
        name = owner.name.rpartition(" - ")[2] if owner.system == "brightspace" else owner.name
        name = name or owner.student
        places = self.by_group.get(_letters(name) or name, [])
        alike = [place for place in places if _as_file_name(self.people[place].group) == _as_file_name(name)]
        return places if owner.system == "canvas" else alike or places  # Canvas leaves only the letters

    def _alone(self, owner: Owner) -> list[int]:
        match owner.system:
            case "moodle":
                blind = _letters(owner.name) == _letters(self.sheet.participant)
                places = self._with_id(owner.id, ["participant"])
                return [place for place in places if blind or self._within(place, owner.name)]
            case "canvas":
                places = [] if owner.name == "anon" else self._with_id(owner.id, ID_COLUMNS["canvas"])
                own_sheet = self.sheet.system == "canvas"
                return [place for place in places if own_sheet or self._same_letters(place, owner.name)]
            case "blackboard":
                return self._with_id(owner.id, ID_COLUMNS["blackboard"])
            case "brightspace":  # its own number is on no sheet, but a site may put one before the name
                if not (prefixed := re.fullmatch(r"(\S+) - (.+)|(\S*\d\S*) (.+)", owner.name)):
                    return self.by_name.get(_words(owner.name), [])
                id, name = filter(None, prefixed.groups())
                return [place for place in self._with_id(id) if self._shares_a_word(place, name)]
        return sorted({*self._with_id(owner.student), *self.by_name.get(_words(owner.student), [])})

    def _with_id(self, id: str, columns: Iterable[str] | None = None) -> list[int]:
        def ids(place: int) -> list[str]:
            known = self.people[place].ids
            return [known[column] for column in columns or known.keys() - {"participant"} if column in known]

        plain = _plain_id(id)
        places = [place for place in self.by_id.get(plain, []) if plain in map(_plain_id, ids(place))]
        return [place for place in places if id in ids(place)] or places

    def _same_letters(self, place: int, name: str) -> bool:
        """Canvas runs the surname and the given name together."""
        listed = self.people[place].name
        return not listed or sorted(_letters(listed)) == sorted(_letters(name))

    def _shares_a_word(self, place: int, name: str) -> bool:
        listed = self.people[place].name
        return not listed or bool(set(_words(name)) & set(_words(listed)))

    def _within(self, place: int, name: str) -> bool:
        """Sites put a username or a group before the full name. Under blind marking the sheet has no name."""
        person = self.people[place]
        if not person.name:
            return not person.group
        listed, given = ({_letters(word) for word in _words(each)} for each in (person.name, name))
        return listed <= given or self._same_letters(place, name)
