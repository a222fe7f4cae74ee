"""Tell a unit from other words."""

import re
from unicodedata import normalize

_SYMBOL = (
    r"(?:[GMkdcmμun]|da)?(?:m|g|s|N|Pa|J|W|V|A|K|Hz|mol|[lL]|eV|Ω|S|T|bar|Wh|Ah|ε)"
    r"|(?i:[gmk]pa|kn|[km]?psi|ksi|lbf?s?|kips?|kgf|in|inch|sec|min|h|hrs?|d|rpm|pp[mb]"
    r"|(?:second|minute|hour|day|week|year|cycle|micron|newton|degree|count|px)s?"
    r"|percent|(?:micro)?strain|pixel|deg ?[CF]?|rad|a\.u\.)"
    r"|[°o] ?[CF]|°|Å|‰|H[VB] ?[\d.,]*|HR[ABC]"
    r"|(?i:(?:wt|at|vol|mol|mass|ma|gew)\W{0,2})?%"
)
_POWER = rf"(?:{_SYMBOL})(?:\^?[-−]?\d)?"
_UNIT = re.compile(rf"(?:1/)?{_POWER}(?:[/·*. ]{_POWER}){{0,3}}")
_IN_BRACKETS = re.compile(r"(.*?)\s*[(\[]\s*([^()\[\]]*?)\s*[)\]]")
_AFTER_NAME = re.compile(r" in |\s*[/,_]\s*| ")


def is_unit(text: str) -> bool:
    text = normalize("NFKC", text)
    return bool(_UNIT.fullmatch(text)) or without_brackets(text) != text


def without_brackets(text: str) -> str:
    found = _IN_BRACKETS.fullmatch(text)
    return found[2] if found and not found[1] else text


def name_and_unit(heading: str) -> tuple[str, str]:
    """As in "Force (kN)", "Force / kN" or "force_kN". The unit may be empty."""
    heading = " ".join(heading.replace("（", "(").replace("）", ")").split())
    if found := _IN_BRACKETS.fullmatch(heading):
        return found[1], found[2]
    for gap in _AFTER_NAME.finditer(heading):
        name, unit = heading[: gap.start()], heading[gap.end() :]
        # "Sample A" has no amperes, and "true strain" is a name.
        is_word = gap[0] in " _" and re.fullmatch(r"[A-MO-Z]|\w*strain|min", unit)
        if name and is_unit(unit) and not is_word:
            return name, unit
    return heading, ""
