"""The numbers in a sentence, each with the band that its words allow.

docs/checks.md has the table. Kernels import this, so it needs no other package.
"""

import math
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from unicodedata import normalize

_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7}
_COUNTS |= {"eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12}
_COUNTS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_COUNTS |= {"sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6}
_PARTS |= {"eighth": 8, "tenth": 10, "twentieth": 20, "hundredth": 100}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6}
_COUNT, _PART, _SCALE = ("|".join(words) for words in (_COUNTS, _PARTS, _SCALES))
_DIGITS = r"(?:\d{1,3}(?:[,\s]\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]?\d+)?"
# Number words that are not read here, alone or in a compound. They need digits.
_WORD = rf"(?:{_COUNT}|(?:thir|four|six|seven|eigh|nine)teen)"
_UNSURE = rf"""{_WORD}(?:[\s-](?:point\s)?{_WORD}|-(?:{_SCALE}))+
    | (?:a|{_WORD})\s(?:{_SCALE})(?:\sand)?\s(?:{_WORD}|{_SCALE})
    | {_WORD}\sand\sa\s(?!half)(?:{_PART}) | (?=\w+ty-){_WORD}-(?:{_PART})
    | (?:an?|{_WORD})[\s-](?:seven|nin|eleven|twelf|\w+teen|thousand|million)ths?
    | (?!fifteen)(?=\w+teen){_WORD} | thrice | triples
    | (?:a|{_WORD}|{_DIGITS})\sbillion | (?:a\s)?(?:{_SCALE})(?=-?fold)"""
_NUMBER = re.compile(
    rf"""(?<![\w.^/])(?<!\d,)(?:
      (?P<unsure>{_UNSURE})(?:\b|(?=fold))
    | (?:(?P<factor>-?{_DIGITS})\s*(?:\\times|×)\s*)?
      10(?:\^\{{?|(?=[⁻⁰¹²³⁴-⁹]))(?P<power>[-⁻]?[\d⁰¹²³⁴-⁹]+)\}}?
    | (?P<sign>(?<![%-])[-−]|minus\s)?(?P<digits>{_DIGITS})(?:/(?P<divisor>\d+))?
      (?!\d|[.,]\d|(?:st|nd|rd|th|D)\b)
    | (?P<hits>{_COUNT})\s(?:\w+\s)?(?:in|out\sof)\s(?P<tries>{_COUNT})\b
    | (?:(?P<shares>an?|{_COUNT})[\s-]|(?=half))(?P<part>{_PART})s?\b(?:\sa\spoint)?
    | (?P<count>(?:{_COUNT})(?:\b|(?=fold))|twice\b|doubles\b
      | a(?=\s(?:{_SCALE}|point|percent)\b))(?P<and_a_half>\sand\sa\shalf\b)?
    )(?:\s(?P<scale>{_SCALE})\b)?(?P<percent>\$?\s?(?:\\?%|per\s?cent\b))?""",
    re.IGNORECASE | re.VERBOSE,
)
_BOUNDS = {
    ">": "(?:more|higher|larger|greater|longer) than|over|above|beyond|exceeds?|>",
    "<": "(?:less|fewer|lower|smaller|shorter) than|under|below|<",
    ">=": r"at least|\\geq?|≥",
    "<=": r"at most|up to|\\leq?|≤",
    "within": "within",
}
_NEGATED = {">": "<=", "<": ">=", ">=": "<", "<=": ">"}
_NOT = r"(?:no|not|never|none|cannot|\w+n['’]t)"
_BEFORE = re.compile(
    rf"(?<!\w)(?:(?P<no>no|(?!no ){_NOT}(?: \w+)??) )?"
    r"(?P<just>(?:just|a little|slightly|barely) (?=[a-z]))?"
    rf"(?:(?P<bound>{'|'.join(_BOUNDS.values())})[ $]*)?"
    r"(?:(?:(?P<about>about|roughly|around|approximately|some|near|close to|≈|~"
    r"|\\approx|\\sim)|(?P<nearly>nearly|almost)|(?P<order>order of))[ $]*)?"
    r"(?:a factor of )?±?$",
    re.IGNORECASE,
)
# "No sample is below 3" and "with no decay it is below 3" differ only to a reader.
_FAR_NEGATION = re.compile(rf"\b{_NOT}\b(?:(?!\b(?:and|but)\b)[^,.;:\d])*$", re.I)
_AFTER = re.compile(
    r"\$?(?: \S+)? (?:(?P<most>at most|or (?:less|fewer|lower|below))"
    r"|(?P<least>or (?:more|higher|above))|or so)\b(?! than)"
)
# Code, the digits of a formula, and numbers that name something.
_NOT_A_VALUE = re.compile(
    r"""\\\$ | `[^`]*` | \$[^$]+\$
    | \b(?i:steps?|weeks?|exercises?|figures?|fig\.|tables?|sections?|chapters?|pp?\.
        |equations?|eq\.|python|note|grade|type|alloy|inconel)\s\(?\d[\d.-]*\)?
      (?:(?:,\s|\sand\s|\sto\s|\sor\s|–)\d{1,2}\b(?![.,]\d|%))*
    | \b(?:ISO|EN|DIN|ASTM|AISI|SAE|AA|Al)\s\d[\w.-]*
    | \b[A-Z]\w*(?:-\d[\w.]*)+ | \b\d+(?:L|s|-[A-Z]\w*)\b  # Ti-6Al-4V, 316L, 6061-T6
    | [{<\[(]\d{3,4}[}>\])]  # Miller indices
    | \b(?i:in|since)\s(?:1[89]|20)\d\d(?!\d|\s?[A-Z%°])
    | 0\.2\s?%\s(?=offset|proof|yield)""",
    re.VERBOSE,
)
_VALUE_IN_A_FORMULA = re.compile(
    rf"(?:^\$|[=<>]|\\(?:approx|sim|pm|leq?|geq?))\s*-?(?:{_DIGITS}\s*\\times\s*)?"
    rf"(?:10\^\{{?-?\d+\}}?|{_DIGITS})\s*(?:\\%|(?=\$|\\[, ]|\\text|\\mathrm|\\pm))"
)


@dataclass(frozen=True)
class Number:
    start: int
    end: int
    values: tuple[float, ...]  # as written: one, or the two ends of a range
    low: float
    high: float
    strict: bool  # whether the band leaves its ends out
    rough: bool  # "about 3" is a result, and never a setting
    casual: bool  # the "two" of "two models", which needs no check
    percent: bool
    unclear: bool  # whether a negation before it may turn its bound round
    unsure: bool  # whether it is in words that we do not read

    def allows(self, measured: float) -> bool:
        if any(math.isclose(measured, end) for end in (self.low, self.high)):
            return not self.strict
        return self.low < measured < self.high

    def is_loose(self, measured: list[float]) -> bool:
        """Whether it is a bound, and over twice off the nearest measured value."""
        ends = {}
        if len(self.values) == 2:
            ends = {min(self.values): min(measured), max(self.values): max(measured)}
        elif self.low == -self.high:
            ends = {self.values[0]: max(map(abs, measured))}
        elif math.isinf(self.high - self.low):
            ends = {self.values[0]: (min if self.high == math.inf else max)(measured)}
        return any(end and not 0.5 <= value / end <= 2 for end, value in ends.items())

    @property
    def band(self) -> str:
        if self.high == math.inf:
            return f"{'more than' if self.strict else 'at least'} {self.low:.6g}"
        if self.low == -math.inf:
            return f"{'less than' if self.strict else 'at most'} {self.high:.6g}"
        return f"{self.low:.6g} to {self.high:.6g}"


def numbers(words: str) -> list[Number]:
    text = _NOT_A_VALUE.sub(_blank, words).replace("\n", " ").replace("\xa0", " ")
    found: list[Number] = []
    previous = None
    for match in _NUMBER.finditer(text):
        number = _number(match, bool(match["percent"]))
        if previous and _is_range(text, previous, match):
            first = _number(previous, bool(previous["percent"] or match["percent"]))
            found[-1] = _range(first, _number(match, number.percent, first.rough), text)
            previous = None
        else:
            if previous and number.percent and _joint(previous, match) == "to":
                found[-1] = _number(previous, percent=True)  # from 15 to 50%
            found.append(number)
            previous = match
    return found


def _blank(match: re.Match[str]) -> str:
    blank = [" "] * len(match[0])
    if match[0].startswith("$"):
        for value in _VALUE_IN_A_FORMULA.finditer(match[0]):
            blank[slice(*value.span())] = value[0]
    return "".join(blank)


def _value(match: re.Match[str]) -> tuple[float, float, float]:
    """The value, a unit of its last digit, and one of its last significant digit."""
    word = {key: (text or "").lower() for key, text in match.groupdict().items()}
    if word["unsure"]:
        return math.nan, 0, 0
    if word["part"]:
        return _COUNTS.get(word["shares"], 1) / _PARTS[word["part"]], 0.05, 0.05
    if word["hits"]:
        return _COUNTS[word["hits"]] / _COUNTS[word["tries"]], 0.05, 0.05
    if word["count"] in ("twice", "doubles"):
        return 2, 0.2, 1
    if word["power"]:
        digits = f"{word['factor'] or 1}e{normalize('NFKC', word['power'])}"
    else:
        digits = word["digits"] or str(_COUNTS.get(word["count"], 1))
        digits += ".5" * bool(word["and_a_half"])
    sign = "-" * bool(word["sign"])
    exact = Decimal(sign + re.sub(r"[,\s]", "", digits).replace("−", "-"))
    if word["divisor"].strip("0"):
        value = float(exact) / int(word["divisor"])
        return value, abs(value) / 10, abs(value)
    last = int(exact.as_tuple().exponent)
    significant = last if "." in digits else int(exact.normalize().as_tuple().exponent)
    return float(exact), 10.0**last, 10.0**significant


def _number(match: re.Match[str], percent: bool, rough: bool = False) -> Number:
    scale = _SCALES.get((match["scale"] or "").lower(), 1) / (100 if percent else 1)
    value, last, significant = (scale * part for part in _value(match))
    # A tenth, but no less than rounding and no more than one significant digit.
    play = min(significant, max(significant / 2, abs(value) / 10))
    if match["part"] or match["hits"]:
        play = significant
    play = min(play, abs(value) / 4) if value else play
    if percent and 0.5 < value <= 1:
        play = min(play, max((1 - value) / 2, last / 2))

    text = match.string
    lead = " ".join(text[max(0, match.start() - 60) : match.start()].split())
    before = _BEFORE.search(f"{lead} ".replace("± ", "±"))
    said = before.groupdict() if before else {}
    words = (said.get("bound") or "").lower()
    bound = next((k for k, form in _BOUNDS.items() if re.fullmatch(form, words)), "")
    if said.get("no"):
        bound = _NEGATED.get(bound, bound)
    unclear = bool(bound and before and _FAR_NEGATION.search(lead[: before.start()]))
    if after := _AFTER.match(text, match.end()):
        bound = "<=" if after["most"] else ">=" if after["least"] else bound
        rough = rough or not (after["most"] or after["least"])
    rough = rough or bool(said.get("about") or said.get("nearly") or said.get("just"))

    slack = play if rough else 0 if bound else last / 2
    low, high = value - slack, value + slack
    if said.get("nearly") or (said.get("just") and bound == "<"):
        low, high = sorted((value, value - math.copysign(play, value)))
    elif said.get("just") and bound == ">":
        low = value
    elif said.get("order"):
        (low, high), rough = sorted((value / 3, value * 3)), True
    elif bound == "within":
        low = -high
    elif bound:
        low, high = (low, math.inf) if ">" in bound else (-math.inf, high)

    unit = value != 1 and re.match(r"( times| points|-?fold)\b", text[match.end() :])
    spelled = not (match["digits"] or match["power"] or match["hits"])
    return Number(
        *match.span(),
        values=(value,),
        low=low,
        high=high,
        strict=bound in ("<", ">") and not rough,
        rough=rough,
        casual=spelled and not (bound or rough or percent or unit),
        percent=percent,
        unclear=unclear,
        unsure=bool(match["unsure"]),
    )


def _joint(first: re.Match[str], second: re.Match[str]) -> str:
    return first.string[first.end() : second.start()].strip(" $")


def _is_range(text: str, first: re.Match[str], second: re.Match[str]) -> bool:
    """Whether they are one band, as in "3 to 4". In "from 3 to 4" they are not."""
    joint = _joint(first, second)
    lead = text[: first.start()].lower().split()[-2:]
    if joint == "and":
        return "between" in lead
    return joint in ("to", "or", "–", "-") and "from" not in lead


def _range(first: Number, last: Number, text: str) -> Number:
    ends = first.values + last.values
    bands = [*ends, first.low, first.high, last.low, last.high]
    if "and" in text[first.end : last.start] and not first.rough:
        bands = list(ends)
    finite = list(filter(math.isfinite, bands))
    return replace(
        first,
        end=last.end,
        values=ends,
        low=min(finite, default=math.nan),
        high=max(finite, default=math.nan),
        unsure=first.unsure or last.unsure,
        strict=False,
        casual=first.casual and last.casual,
    )
