"""The languages that are known: their function words, their stemmers and the words that give them away.

The lists are written without accents. They leave out words that carry meaning in English or French
(`car`, `son`, `war`), since one run often holds both languages.
"""

import threading
from dataclasses import dataclass

import Stemmer


@dataclass(frozen=True, eq=False)
class Language:
    snowball: str
    markers: tuple[str, ...]
    """Frequent words that the other languages seldom use, spelt as in search text."""
    function_words: frozenset[str]
    compounds: bool = False
    """Whether words are commonly joined, so that one has to be sought inside others."""
    shared_markers: tuple[str, ...] = ()
    """Frequent words that some other languages have too."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _language(
    snowball: str, markers: str, function_words: str, *, compounds: bool = False, shared: str = ""
) -> Language:
    return Language(
        snowball, tuple(markers.split()), _words(function_words), compounds, tuple(shared.split())
    )


ENGLISH = _language(
    "english",
    "the and of with that this",
    """a about an and any are as at be been being but by can could did do does for from had has have he
    her him his how i if in into is it its many me much my of on or our s she should so some such t
    than that the their them then there these they this those to was we were what when where whether
    which who whom whose why will with would you your""",
    shared="a are be for in is to",
)
FRENCH = _language(
    "french",
    "le les et du une est dans pour",
    """a au aux avait avec c ce ces cet cette combien comme comment d dans de des donc dont du elle elles
    en entre est et etaient etait ete etre fait fut il ils j je l la laquelle le lequel les lesquels
    leur leurs lui m ma mais mes mon n ne nous on ont ou par pas peut pour pourquoi qu quand que quel
    quelle quelles quels qui quoi s sa se ses si sont sur t un une vous y""",
    shared="au de des en l la un",
)
LANGUAGES = (
    ENGLISH,
    FRENCH,
    _language(
        "german",
        "der und das ist nicht mit für",
        """aber als am an auch auf aus bei das dass dem den der des die ein eine einem einen einer eines
        er es fur gibt haben hat ich im in ist kann man mit nach oder sich sie sind um und viel viele
        vom von wann warum was welche welchem welchen welcher welches wer werden wie wir wird wo wurde
        wurden zu zum zur""",
        compounds=True,
    ),
    _language(
        "spanish",
        "el los las del y",
        """a al como con cual cuales cuando cuanta cuantas cuanto cuantos de del donde el en es esta este
        fue ha hay la las le lo los o para pero por que quien se su sus un una y""",
    ),
    _language(
        "italian",
        "di che della è gli",
        """a al alla che chi con cosa da dei del della di e gli i il in la le lo ma nel nella o perche
        qual quale quali quando quanti quanto si sono su un una uno""",
    ),
    _language(
        "portuguese",
        "não uma são ao dos em",
        """a ao as com como da das de do dos e em foi na no o onde os ou para por qual quais quando
        quantos que quem sao se um uma""",
    ),
    _language(
        "dutch",
        "het een zijn voor niet",
        """aan als bij dat de die dit een en er het hoe hoeveel in is naar of om op te van voor waar
        waarom wanneer wat welke werd wie wordt zijn""",
        compounds=True,
    ),
)

# These are told by their script, word by word.
ARABIC = _language(
    "arabic",
    "",
    """الي ان او اي اين التي الذي ثم ذلك علي عن في قد كان كانت كم كيف لماذا ما ماذا متي مع من هذا هذه هل
    هو هي و""",
)
_RUSSIAN = _language(
    "russian",
    "",
    """а бы был была были было в во вы где для до его ее если же за и из или их к как какая какие каким
    каких какое какои какую когда кто ли мы на но о об он она они от по почему при с сколько со у чем
    что это я""",
)
_BY_SCRIPT = (
    (
        ("\u0370", "\u03ff"),
        _language("greek", "", "απο για ειναι η και με να ο οι σε τα την τησ τι το του των"),
    ),
    (("\u0400", "\u04ff"), _RUSSIAN),
    (("\u0600", "\u06ff"), ARABIC),
    (("\u0900", "\u097f"), _language("hindi", "", "और का कि की के को क्या ने पर में से है हैं")),
)

LIGHT_WORDS = _words(
    """above after again against all also although among another before below between both called certain
    during each either else even ever few get got however just kind like made make may might more most
    must name named no non nor not off often once one only other others out over own per same shall since
    still though through too type under until up upon used very via while within without year yet
    able according actually am answer anybody anyone anything anywhere ask asked based because clearly
    describe done everything exactly explain give given going happen happened happens here know let
    mean means mention mentioned need needs now please possible really regarding relevant say see shown
    someone something somewhere sure tell thanks thing things think useful using want way well
    ainsi alors annee apres appelle aussi autre autres avant avoir cela celle celui ceux chaque chez
    contre deja depuis devient doit encore faire font lors lorsque meme moins nom nomme parmi passe
    pendant peu plus puis sans selon sera sous surtout tous tout toute toutes tres trouve vers
    ai aimerais as assez avez avons beaucoup besoin bien bonjour ca ceci chose concernant
    connaitre devons dire dis dois doivent etes existe expliquer faut fais merci moi nos notre peuvent peux
    possible pouvez pouvons quelqu quelque sais savoir serait soit souhaite suis toi trop va vais veut veux
    voudrais vos votre vraiment"""
)
"""English and French words that say little even where they are rare."""
FUNCTION_CHARACTERS = frozenset("的了是在和与吗呢什么哪谁怎")
"""Chinese characters that make no hit alone."""


def languages_among(found: set[Language | None]) -> tuple[Language, ...]:
    """The languages to stem in. A file that shows none is taken as English and French."""
    if None in found or not found:
        found = found | {ENGLISH, FRENCH}
    return tuple(language for language in LANGUAGES if language in found)


def by_script(word: str) -> Language | None:
    if word < "\u0370":
        return None
    return next((language for (first, last), language in _BY_SCRIPT if first <= word[0] <= last), None)


class _Stemmers(threading.local):
    """A stemmer keeps state between calls, so each thread has its own."""

    def __init__(self) -> None:
        self.by_name: dict[str, Stemmer.Stemmer] = {}


_STEMMERS = _Stemmers()


def stems(language: Language, words: list[str]) -> list[str]:
    stemmer = _STEMMERS.by_name.get(language.snowball)
    if stemmer is None:
        stemmer = _STEMMERS.by_name[language.snowball] = Stemmer.Stemmer(language.snowball, 0)
    found: list[str] = stemmer.stemWords(words)
    return found
