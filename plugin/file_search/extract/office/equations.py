"""Equations on one line, as people type them: `(a+b)/2`, `10⁶`, `√(x+1)`.

Office writes them in OMML and OpenDocument in MathML. A construct that is not known gives its parts in order.
"""

from file_search.extract.office.package import Element, attribute, local_name
from file_search.extract.office.spans import grouped, lowered, raised


def omml_text(element: Element | None) -> str:
    name = "" if element is None else local_name(element)
    if element is None or name.endswith("Pr") or name in ("del", "moveFrom"):
        return ""
    if name == "t":
        return element.text or ""

    def part(name: str) -> str:
        return omml_text(element.find(f"{{*}}{name}"))

    def parts(name: str) -> list[str]:
        return [omml_text(child) for child in element.iterfind(f"{{*}}{name}")]

    def setting(key: str, default: str) -> str:
        value = attribute(element.find(f"{{*}}{name}Pr/{{*}}{key}"), "val")
        return default if value is None else value

    match name:
        case "f":
            return _fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return part("e") + _scripts(part("sub"), part("sup"))
        case "sPre":
            return _scripts(part("sub"), part("sup")) + part("e")
        case "limLow":
            return f"{part('e')}{_scripts(part('lim'), '')} "
        case "limUpp":
            return f"{part('e')}{_scripts('', part('lim'))} "
        case "rad":
            return _root(part("e"), part("deg"))
        case "nary":
            return f"{setting('chr', '∫')}{_scripts(part('sub'), part('sup'))} {part('e')}"
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(parts("e")) + setting("endChr", ")")
        case "func":
            return f"{part('fName').strip()} {part('e')}"
        case "acc":
            return part("e") + setting("chr", "\u0302")
        case "bar":
            return part("e") + "\u0305"
        case "m":
            return "; ".join(parts("mr"))
        case "mr":
            return ", ".join(parts("e"))
        case "eqArr":
            return "; ".join(parts("e"))
        case "oMathPara":
            return "; ".join(parts("oMath"))
    return _in_a_row([(local_name(child) == "f", omml_text(child)) for child in element])


def mathml_text(element: Element) -> str:
    name = local_name(element)
    if name.startswith("annotation"):
        return ""
    parts = [mathml_text(child) for child in element]
    match name, parts:
        case "mfrac", [above, below]:
            return _fraction(above, below)
        case "msup" | "mover", [base, above]:
            return base + _scripts("", above)
        case "msub" | "munder", [base, below]:
            return base + _scripts(below, "")
        case "msubsup" | "munderover", [base, below, above]:
            return f"{base}{_scripts(below, above)} "
        case "mroot", [base, degree]:
            return _root(base, degree)
        case "msqrt", _:
            return _root("".join(parts), "")
        case "mfenced", _:
            return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return ", ".join(parts)
    are_fractions = (local_name(child) == "mfrac" for child in element)
    return (element.text or "").strip() + _in_a_row(list(zip(are_fractions, parts, strict=True)))


def _in_a_row(terms: list[tuple[bool, str]]) -> str:
    """Terms side by side, each with whether it is a fraction: two and a third must not read `21/3`."""
    terms = [term for term in terms if term[1]]
    texts = ["", *(text for _, text in terms), ""]
    return "".join(
        f"({text})" if is_fraction and (texts[at][-1:].isalnum() or texts[at + 2][:1].isalnum()) else text
        for at, (is_fraction, text) in enumerate(terms)
    )


def _fraction(above: str, below: str) -> str:
    is_product = len(below) > 1 and below[0].isdigit() and below[-1].isalpha()
    return f"{grouped(above)}/{f'({below})' if is_product and below.isalnum() else grouped(below)}"


def _root(base: str, degree: str) -> str:
    return f"{raised(degree)}√{grouped(base)}"


def _scripts(below: str, above: str) -> str:
    subscript = lowered(below) if below.isdigit() or not below else f"_{grouped(below)}"
    return subscript + (raised(above) if above.lstrip("-−").isdigit() or not above else f"^{grouped(above)}")
