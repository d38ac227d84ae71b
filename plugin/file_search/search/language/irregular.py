"""Where stemmers err in English and French: forms that they leave apart, and words that they confuse.

All are written without accents. Regular forms need no entry:
each listed form also brings its own.
"""

import re

_ENGLISH = """
arise arose arisen, bear bore borne, become became, begin began begun, bind bound, break broke broken,
bring brought, build built, buy bought, catch caught, choose chose chosen, come came, deal dealt,
draw drew drawn, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought,
find found, flee fled, fly flew flown, forbid forbade forbidden, forget forgot forgotten, freeze froze frozen,
give gave given, go goes went gone, grow grew grown, hear heard, hide hid hidden, hold held, keep kept,
know knew known, lay laid, lead led, leave left, lend lent, lose lost, make made, mean meant, meet met,
pay paid, rise rose risen, run ran, say said, see saw seen, seek sought, sell sold, send sent, show shown,
sing sang sung, sit sat, speak spoke spoken, spend spent, stand stood, steal stole stolen, strike struck,
take took taken, teach taught, tell told, think thought, throw threw thrown, understand understood,
undertake undertook undertaken, wear wore worn, win won, withdraw withdrew withdrawn, withhold withheld,
write wrote written, child children, criterion criteria, foot feet, half halves, index indices, life lives,
man men, person people, tooth teeth, wife wives, woman women
"""
_FRENCH = """
acquerir acquiert acquis, apparaitre apparait apparu, atteindre atteint atteignent, conclure conclut conclu,
connaitre connait connu, croire croit cru, decouvrir decouvre decouvert, devenir devient devint devenu,
dire dit disent, ecrire ecrit ecrivent ecrivit, elire elit elu, maintenir maintient maintenu,
mettre met mis mit, mourir meurt mort mourut, naitre nait nee naquit, obtenir obtient obtint obtenu,
offrir offre offert, ouvrir ouvre ouvert, payer paie, percevoir percoit percu, perdre perd perdu perdit,
permettre permet permis permit, prendre prend prennent pris prit prirent, prevoir prevoit prevu,
recevoir recoit recoivent recu recut, rompre rompt rompu, savoir sait, suivre suit suivi,
tenir tient tint tenu, venir vient vint venu, vivre vit vecu vecut, voir voit vue, vouloir veut voulu,
oeil yeux, travail travaux, bail baux
"""


def _by_form(groups: str) -> dict[str, tuple[str, ...]]:
    lists = [group.split() for group in groups.split(",")]
    return {form: tuple(other for other in forms if other != form) for forms in lists for form in forms}


OTHER_FORMS = {"english": _by_form(_ENGLISH), "french": _by_form(_FRENCH)}
"""By Snowball's name for the language, then by form."""

_FALSE_RELATIVES = """
competen, universit, organi[sz], polic(?:y|ie), experiment, genero, generat, importan, department, executive,
animal, communit, communis, business, internation, several, authori[stz], positive, factor,
currenc, planet
"""
_FALSE_RELATIVE = re.compile("|".join(f"({start.strip()})" for start in _FALSE_RELATIVES.split(",")))


def family_of(unaccented: str) -> int | None:
    """Differs for words that only begin alike: `compete` and `competent`, or `police` and `policy`."""
    match = _FALSE_RELATIVE.match(unaccented)
    return match.lastindex if match else None
