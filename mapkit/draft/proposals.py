"""From a clause to changes, and to the questions that it leaves."""

from __future__ import annotations

from dataclasses import dataclass

from mapkit.draft.grammar import Clause
from mapkit.draft.lexicon import Lexicon
from mapkit.draft.selection import NotPlainError, are_hexsides, path_of, select
from mapkit.draft.tokens import CLASS, HEX, NAME, Sense, Token, Tokens, find_all, only
from mapkit.files.document import Json, as_list, one_or_list
from mapkit.files.findings import listing
from mapkit.model.layout import natural_order
from mapkit.model.map import Map
from mapkit.model.vocabulary import FIELDS, NOUNS

_WORDS_OF_A_COURSE = "to through via connects joins connected joined linked"


@dataclass(frozen=True)
class Question:
    """A further item, for a person."""

    text: str
    changes: list[Json]


def _listed(places: list[str]) -> str:
    return listing(sorted(places, key=natural_order))


def _grouped(senses: list[Sense]) -> Json:
    fields = dict.fromkeys(field for field, _ in senses)
    return {field: one_or_list([name for other, name in senses if other == field]) for field in fields}


class Proposal:
    """What the clauses of one sentence come to. With any doubt, the changes are only suggested."""

    def __init__(self, map: Map, lexicon: Lexicon, prose: str) -> None:
        self._map, self._lexicon, self._prose = map, lexicon, prose
        self.changes: list[Json] = []
        self.doubts: list[str] = []
        self.questions: list[Question] = []

    def add(self, clause: Clause) -> None:
        match = clause.match
        if find_all(r"(?: HEX | SIDE ) \. (?: HEX | SIDE )", match[0]):
            self.doubts.append("is the full stop in the list a comma?")
        for token in (token for token in match[0] if token.is_new):
            self.changes.append({"define": {"legend": {"barriers": {token.senses[0][1]: {}}}}})
        try:
            if clause.verb == "lies" or (clause.verb in ("has", "moves") and self._is_a_place_name(match["new"])):
                self._locate(clause)
            elif clause.verb == "called":
                self._name(clause)
            elif clause.verb == "rises":
                self._elevate(clause)
            else:
                self._classify(clause)
        except NotPlainError as error:
            self.doubts.append(str(error))

    def _is_a_place_name(self, tokens: Tokens) -> bool:
        return len(tokens) == 1 and tokens[0].symbol == NAME and any(field == "name" for field, _ in tokens[0].senses)

    def _senses(self, tokens: Tokens, *, on_hexsides: bool) -> list[Sense]:
        found = []
        for token in only(f"{CLASS} {NAME}", tokens):
            fields = FIELDS["hexside" if on_hexsides else "hex"]
            fitting = [(field, name) for field, name in token.senses if field in fields and field != "name"]
            if len(fitting) > 1:
                choices = " or ".join(f"the {NOUNS[field]} {name}" for field, name in fitting)
                raise NotPlainError(f"{token.text} could be {choices}")
            if not fitting:
                where = "a hexside" if on_hexsides else "a hex"
                raise NotPlainError(f"on this map, {token.text} is not something that {where} has")
            found += fitting
        if sum(field == "terrain" for field, _ in found) > 1:
            raise NotPlainError("a hex has one terrain; which?")
        return found

    def _classify(self, clause: Clause) -> None:
        match = clause.match
        listed, kinds = match["places"], only(f"{CLASS} {NAME}", [*match["new"], *match["old"]])
        is_line = all(field in ("barriers", "routes") for token in kinds for field, _ in token.senses)
        if not is_line and only("connected joined linked separated separates separate", match[0]):
            raise NotPlainError("only a route or a barrier lies between two hexes; which place is meant?")
        if is_line and only(HEX, listed) and not match["others"]:
            self._draw_line(clause)
            return
        if is_line and len(only(HEX, listed)) == len(only(HEX, match["others"])) == 1:
            self._reroute(clause)
            return
        selection = select(listed, self._map)
        if selection.places:
            on_hexsides = are_hexsides(selection.places)
            self.changes += self._changes(clause, selection.places, on_hexsides=on_hexsides)
            says_where = clause.verb == "has" and match["new"][:1] == match[0][:1] and not only("missing", match[0])
            if says_where and not on_hexsides and len(selection.places) == 1:
                features = [sense for sense in self._senses(match["new"], on_hexsides=False) if sense[0] == "features"]
                self._ask_of_next_door(selection.places[0], features)
        for colour, kind in [*((None, kind) for kind in selection.classes), *selection.narrowed]:
            on_hexsides = is_line or all(field in ("barriers", "routes") for field, _ in kind.senses)
            where = _grouped(self._senses([kind], on_hexsides=on_hexsides))
            changes = [{"where": where} | self._operation(clause, [], on_hexsides=on_hexsides)]
            is_counted_as = only("counts treated considered regarded counted treat consider", match[0])
            if clause.verb in ("changes", "is") and not is_counted_as and not match["old"] and not colour:
                self._ask_what_is_replaced({where[field] for field in where.keys() & changes[0].get("add", ())})
            if colour:
                text = f"does {colour.text} {kind.text} mean every {kind.text} of the map?"
                self.questions.append(Question(text, changes))
            else:
                self.changes += changes

    def _reroute(self, clause: Clause) -> None:
        """ "The railway uses 0102, not 0202": where it passes through the one, it goes through the other."""
        senses = self._senses(clause.match["new"], on_hexsides=True)
        new, old = (select(clause.match[group], self._map).places[0] for group in ("places", "others"))
        if len(senses) > 1 or senses[0][0] != "routes":
            raise NotPlainError(f"{senses[0][1]} is on hexsides; which ones?")
        layout, route = self._map.layout, senses[0][1]
        left = [side for side in layout.hexsides_of(old) if self._has(side, senses)]
        ends = [end for side in left for end in layout.hexes_of(side) if end != old]
        if len(left) != 2 or len(ends) != 2 or new == old or not set(ends) <= {new, *layout.neighbours(new).values()}:
            raise NotPlainError(f"between which two hexes does the {route} go by {new} and not by {old}?")
        self.changes += [
            {"path": [ends[0], old, ends[1]], "remove": {"routes": route}},
            {"path": list(dict.fromkeys((ends[0], new, ends[1]))), "add": {"routes": route}},
        ]
        self.doubts.append(f"does the {route} still run from {ends[0]} to {ends[1]}?")

    def _draw_line(self, clause: Clause) -> None:
        """A route or a barrier that is given by hexes."""
        listed = clause.match["places"]
        senses = self._senses([*clause.match["new"], *clause.match["old"]], on_hexsides=True)
        is_route = all(field == "routes" for field, _ in senses)
        pairing = "for" if is_route else "for separates separate separated"
        is_pair = len(only(HEX, listed)) == 2 and bool(only(pairing, clause.match[0]))
        is_course = clause.verb == "runs" or only(_WORDS_OF_A_COURSE, clause.match[0])
        if not (is_pair or (is_route and is_course)):
            raise NotPlainError(f"{senses[0][1]} is on hexsides; which ones?")
        hexsides = path_of(listed, self._map)
        self.changes += self._changes(clause, hexsides, on_hexsides=True)
        if clause.verb != "runs" or not is_route:
            return
        hexes = {token.place for token in only(HEX, listed)}
        for _, route in senses:
            sides = {side for hex_id in hexes if hex_id for side in self._map.layout.hexsides_of(hex_id)}
            old = [side for side in sides - set(hexsides) if route in self._map.stored(side).get("routes", ())]
            if old and any(route not in self._map.stored(side).get("routes", ()) for side in hexsides):
                text = f"the map also has {route} at {_listed(old)}; does the new course replace any of that?"
                self.questions.append(Question(text, []))

    def _changes(self, clause: Clause, places: list[str], *, on_hexsides: bool) -> list[Json]:
        change = {"at": one_or_list(places)} | self._operation(clause, places, on_hexsides=on_hexsides)
        if clause.verb != "moves":
            return [change]
        others = select(clause.match["others"], self._map).places
        moved = self._senses(clause.match["new"], on_hexsides=on_hexsides)
        if not others or are_hexsides(others) != on_hexsides:
            raise NotPlainError("where does it move from?")
        if "set" in change:
            self.questions.append(Question(f"what is the terrain of {_listed(others)} instead?", []))
            return [change]
        if not all(self._has(place, moved) for place in places):
            self._expect(others, moved)
        return [{"at": one_or_list(others), "remove": _grouped(moved)}, change]

    def _has(self, place: str, senses: list[Sense]) -> bool:
        return all(name in as_list(self._map.stored(place).get(field)) for field, name in senses)

    def _expect(self, places: list[str], senses: list[Sense]) -> None:
        if lacking := [place for place in places if not self._has(place, senses)]:
            names = " and ".join(name for _, name in senses)
            self.doubts.append(f"the map has no {names} at {_listed(lacking)}; is it misread, or the sheet?")

    def _operation(self, clause: Clause, places: list[str], *, on_hexsides: bool) -> Json:
        new, old = (self._senses(clause.match[group], on_hexsides=on_hexsides) for group in ("new", "old"))
        if clause.verb == "stays":
            return {"was": _grouped(new)}
        if set(new) & set(old):
            raise NotPlainError("it says the same thing both ways")
        gained, lost = _grouped(new), _grouped(old)
        if "terrain" in lost and "terrain" not in gained:
            raise NotPlainError(f"what is the terrain, if it is not {lost['terrain']}?")
        if clause.verb == "retypes" and ("features" in lost or lost.keys() != gained.keys()):
            self.doubts.append("does the one replace the other, or go with it?")
        if clause.verb in ("changes", "is") and not old:
            self._ask_what_is_replaced(self._displaced(clause, places, new))
        operation: Json = {}
        if clause.verb in ("changes", "retypes") and old:
            self._expect([place for place in places if not self._has(place, new)], old)
            operation |= {"was": lost} if places and all(self._has(place, old) for place in places) else {}
        elif clause.verb == "lacks" and only("remove removed loses", clause.match[0]):
            self._expect(places, old)
        operation |= {"set": {"terrain": gained["terrain"]}} if "terrain" in gained else {}
        for key, classes in (("remove", lost), ("add", gained)):
            if sets := {field: names for field, names in classes.items() if field != "terrain"}:
                operation[key] = sets
        return operation

    def _displaced(self, clause: Clause, places: list[str], new: list[Sense]) -> set[str]:
        """What the places have that "X should be Y" may or may not take away."""
        fields = {field for field, _ in new if field in ("features", "barriers", "routes") or clause.verb == "changes"}
        had = set()
        for place in places:
            record, is_so = self._map.stored(place), self._has(place, new)
            if is_so and all(field == "terrain" for field, _ in new):  # so it may mean "and nothing else"
                had.update(record.get("features", ()))
            elif not is_so or clause.verb == "changes":
                had.update(name for field in fields - {"terrain"} for name in record.get(field, ()))
        return had - {name for _, name in new}

    def _ask_what_is_replaced(self, names: set[str]) -> None:
        if names:
            self.doubts.append(f"does that replace {listing(sorted(names))}, or go with it?")

    def _locate(self, clause: Clause) -> None:
        """A named place, or its feature, is said to lie in a hex."""
        match = clause.match
        name = (match["name"] or match["new"])[0]
        targets, stated = (select(match[group], self._map).places for group in ("places", "others"))
        if len(targets) != 1 or are_hexsides(targets):
            raise NotPlainError(f"which one hex is {name.text}?")
        kinds = self._senses(match["new"] if match["name"] else (), on_hexsides=False)
        if any(field != "features" for field, _ in kinds):
            raise NotPlainError(f"which hexes does {name.text} cover?")
        named = [place for field, place in name.senses if field == "name" and place in self._map.hexes]
        if kinds:
            self._locate_feature(name, kinds, targets[0], stated or [p for p in named if self._has(p, kinds)])
        elif targets[0] in named:
            self.changes.append({"at": targets[0], "was": {"name": self._map.hexes[targets[0]]["name"]}})
        elif len(named) == 1 and stated in ([], named):
            self.changes.append({"at": named[0], "move": {"to": targets[0]}})
            if taken := self._map.hexes[targets[0]].get("name"):
                self.doubts.append(f"{targets[0]} is {taken} on the map; what becomes of that name?")
        else:
            raise NotPlainError(f"the map has {name.text} in {_listed(named) or 'no one hex'}; which is meant?")

    def _locate_feature(self, name: Token, kinds: list[Sense], target: str, sources: list[str]) -> None:
        if name.symbol != NAME and not (name.text[0].isupper() and self._lexicon.is_part_of_a_name(name)):
            self.doubts.append(f"the map has no place called {name.text}")
        self.changes.append({"at": target, "add": _grouped(kinds)})
        if sources := [place for place in sources if place != target]:
            is_named = len(sources) == 1 and ("name", sources[0]) in name.senses
            self.changes.append({"at": one_or_list(sources), "remove": _grouped(kinds)})
            if is_named:
                move = {"at": sources[0], "move": {"to": target, "name": True}}
                self.questions.append(Question(f"does the name {name.text} move with it?", [move]))
        else:
            self._ask_of_next_door(target, kinds)

    def _ask_of_next_door(self, target: str, kinds: list[Sense]) -> None:
        """ "The port is in 0708" may move a port, or add one."""
        if kinds and not self._has(target, kinds):
            beside = [other for other in self._map.neighbours(target).values() if self._has(other, kinds)]
            if beside:
                text = f"the map has a {kinds[0][1]} next door, in {_listed(beside)}; is that the same one, misplaced?"
                self.questions.append(Question(text, [{"at": one_or_list(beside), "remove": _grouped(kinds)}]))

    def _name(self, clause: Clause) -> None:
        words = clause.match["name"]
        name = " ".join(self._prose[words[0].start : words[-1].end].split())
        if not all(token.text[0].isupper() or token.symbol in ("'s", ".") for token in words) or only(HEX, words):
            self.doubts.append(f"is the name {name}?")
        place = select(clause.match["places"], self._map).places[0]
        self.changes.append({"at": place, "set": {"name": name}})

    def _elevate(self, clause: Clause) -> None:
        level, before = ("".join(token.symbol for token in clause.match[group]) for group in ("level", "before"))
        selection = select(clause.match["places"], self._map)
        if not selection.places or selection.classes or selection.narrowed or are_hexsides(selection.places):
            raise NotPlainError("which hexes have that level?")
        if max(len(level), len(before)) > len("-100000"):
            raise NotPlainError("is that a level?")
        heights = {self._map.hexes[place].get("elevation") for place in selection.places}
        guard = {"was": {"elevation": int(before)}} if before and heights == {int(before)} else {}
        if before and not heights <= {int(before), int(level), None}:
            self.doubts.append(f"not all of these are level {before} on the map; is it misread, or the sheet?")
        self.changes.append({"at": one_or_list(selection.places), **guard, "set": {"elevation": int(level)}})
