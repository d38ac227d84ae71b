from collections.abc import Callable
import re
from itertools import pairwise
from typing import NamedTuple
import numpy as np
from file_search.search.index.arrays import Floats
from file_search.search.index.cutting import MAX_WORDS
from file_search.search.query.terms import Wording
from file_search.search.rank.surroundings import Surroundings

class Asked(NamedTuple):
    wording: Wording
    rows: list[int]
    shares: Floats

def sat(c,size,k,unit): return c/(c+k+size/unit)
TERM_SIGNALS = dict(
 in_passage=lambda a:a.has.passage,
 in_sentence=lambda a:a.has.sentence,
 in_previous=lambda a:a.has.previous_sentence*a.lacks,
 nearby=lambda a:a.has.nearby*a.lacks,
 in_title=lambda a:a.has.title*a.lacks,
 in_heading=lambda a:a.has.heading*a.lacks*(1-a.has.title),
 in_file=lambda a:a.count.file/(a.count.file+6)*a.lacks,
 often_line=lambda a:a.count.line/(a.count.line+1.5),
 often_para=lambda a:sat(a.count.paragraph,a.size.paragraph,1,500),
 often_passage=lambda a:1-1/np.maximum(a.count.passage,1),
 window=lambda a:a.count.window/(a.count.window+1),
 section=lambda a:sat(a.count.section,a.size.section,1,1500),
 opening=lambda a:a.has.opening,
 title2=lambda a:a.has.title,
 heading2=lambda a:a.has.heading,
 file2=lambda a:sat(a.count.file,a.size.file,1,2000),
 dense=lambda a:sat(a.count.passage,a.size.passage,.3,100),
 header=lambda a:a.has.heading*a.lacks*a.in_table,
)
def pairs(a,q):
    rows=q.rows; terms=q.wording.terms
    pl=a.places[rows]; own=a.has.passage[rows]; sh=q.shares[rows]
    steps=np.array([[min(abs(s.word.place-f.word.place),63)] for f,s in pairwise(terms)],np.uint64)
    m=np.minimum(own[:-1],own[1:])*np.minimum(sh[:-1],sh[1:])[:,None]
    ah=pl*np.uint64(31)
    return m*(pl[:-1]<<steps&pl[1:]).astype(bool), m*(ah[:-1]&pl[1:]|ah[1:]&pl[:-1]).astype(bool)
Z=lambda a:np.zeros(len(a.passages))
Y=re.compile(rb"[12](?<![0-9].)[0-9]{3}\b");N=re.compile(rb"[0-9](?<!\w.)(?!(?<=[12])[0-9]{3}\b)")
PASSAGE_SIGNALS = dict(
 in_order=lambda a,q:pairs(a,q)[0].sum(0) if len(q.rows)>1 else Z(a),
 in_order_short=lambda a,q:pairs(a,q)[0].sum(0) if 5>len(q.rows)>1 else Z(a),
 bound=lambda a,q:(pairs(a,q)[0]*np.array([[f.word.piece==s.word.piece and not f.word.unspaced] for f,s in pairwise(q.wording.terms)])).sum(0) if len(q.rows)>1 else Z(a),
 close=lambda a,q:pairs(a,q)[1].sum(0) if len(q.rows)>1 else Z(a),
 all_in_line=lambda a,q:a.has.line[q.rows].min(0) if 5>len(q.rows)>1 else Z(a),
 year=lambda a,q:a.holds(Y)*1. if q.wording.query.asks_for=='date' else Z(a),
 number=lambda a,q:a.holds(N)*1. if q.wording.query.asks_for=='amount' else Z(a),
 is_title=lambda a,q:(a.passages<a.ends.title)*1.,
 is_heading=lambda a,q:(a.passages<a.ends.heading)*(a.passages>=a.ends.title)*1.,
 opens_section=lambda a,q:(a.passages<a.ends.opening)*1.,
 length=lambda a,q:a.size.passage/(a.size.passage+60),
 sec_len=lambda a,q:a.size.section/(a.size.section+1500),
 coord_win=lambda a,q:a.has.window[q.rows].mean(0) if q.rows else Z(a),
 coord=lambda a,q:a.has.sentence[q.rows].mean(0) if q.rows else Z(a),
)
