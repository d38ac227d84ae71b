"""The words that hint at a row's role. None settles it: Total is also a company, and the Somme a place."""

import re

_FLAGS = re.IGNORECASE | re.VERBOSE

TOTAL_WORD = r"(?:sub|sous)?tota(?:l|ls|ux)"
TOTAL = re.compile(rf"(?<!of\ )(?<!du\ )\b{TOTAL_WORD}(?![^\W\d])", _FLAGS)
SUBTOTAL = re.compile(r"\b(?:sub|sous|s/)[-\ ]?tota", _FLAGS)
BARE_TOTAL = re.compile(
    rf"""\W* (?:(?:grand|sub|sous|montant)[-\ ]?)? (?:{TOTAL_WORD}|sum|somme|ensemble|overall|gesamt|summe)
    (?:\ (?:g[ée]n[ée]ral|ht|ttc|due|amount|[àa]\ payer))? [\W\d]*""",  # Grand total, Total TTC:, Total (1)
    _FLAGS,
)
RESULT = re.compile(
    r"""\W* (?:
        net\b(?!.*(?:sales|revenue))
        | (?:gross|operating)\ (?:profit|income|loss|earnings|margin|pay) | ebit
        | (?:profit|income|earnings|loss)\ (?:before|after|from\ op|for\ the) | (?:amount|balance)\ due
        | marge\ (?:brute|commerciale) | r[ée]sultat | valeur\ ajout[ée]e | exc[ée]dent\ brut
        | reste\ [àa]\ payer
    )""",
    _FLAGS,
)
BALANCE = re.compile(
    r"""\W* (?:
        (?:opening|closing|beginning|starting|ending|previous)\ (?:balance|cash)
        | balance\ forward | (?:balance\ )?(?:brought|carried)\ forward
        | (?:ancien|nouveau)\ solde | solde(?=\ au\ )
        | solde\ (?:initial|final|pr[ée]c[ée]dent|cr[ée]diteur|d[ée]biteur)
    )(?:\ (?:au|du|as|at|on|from)\ .*|[\W\d]*)""",  # Opening balance, Solde au 31 mars
    _FLAGS,
)
STATISTIC = re.compile(r"\b(?:average|avg|mean|median|moyenne|m[ée]diane|m(?:in|ax)(?:imum)?)\b", _FLAGS)
PART = re.compile(r"\W*(?:dont\b|Dont\W+[a-zé]|(?i:of which)\b)")
ALL = re.compile(r"\W*(?:all|both|tous|toutes|ensemble)\b", _FLAGS)
WORLD = re.compile(r"world|monde|france\ enti[eè]re|all|tous", _FLAGS)

PLACEHOLDER = re.compile(
    r"""(?: tb[acd] | pending | unknown | absent | missing | err(?:or|eur)? | on\ request | to\ (?:be|come)
    | not | inconnue? | en\ (?:attente|cours) | sur\ devis | [àa]\ (?:venir|d[ée]finir|confirmer) )\b""",
    _FLAGS,
)
NOTE = re.compile(
    r"""[*†#\\`]+ | \(?\d\d?\) | \(\w\) | \d\d?\ [A-Z]  # *, (1), (a), 1 Before tax
    | \(?\d+\ (?:rows?|records?|lignes?)\b
    | (?:(?:foot)?notes?|sources?|n\.?b|champ|lecture) \ ?(?:[:.\d(]|$)""",
    _FLAGS,
)
UNIT = re.compile(
    r"""[(\[][^()\[\]]{1,24}[)\]]  # (mm), [m/s2]
    |(?:in|en)\ \S{1,12}(?:\ \S{1,12})?  # in millions, en k€
    |[kKmM]?(?:[%€$£]|EUR|USD|GBP|CHF)(?:m|k|bn|\ HT|\ TTC|\ ?'?000s?)?
    |(?:[µnmcdhkMG]?(?:[mgslLtWVAJN]|Wh|Pa|Hz|mol|bar)[23²³]?|°[CF]?|h|min|ha|ppm|lbs?|ft|pcs|units?|days|jours)
        (?:/\w{1,5})?""",
    re.VERBOSE,
)
SCALE = re.compile(
    r"""(?:\b(?:in|en)\ (?:\S{1,3}\ )?|(?<=[(\[])|[$€£]\ ?|\b(?:EUR|USD|GBP|CHF|NOK|SEK)\ )
    (?:thousands?|[mb]illions?|milliers|milliards|[kM]€|[kM]EUR|['’]?000s?)(?!\w)
    (?:\ (?:of\ |de\ |d['’])\w+)?""",  # in $ millions, en milliers d'euros, (thousands), £'000
    _FLAGS,
)
