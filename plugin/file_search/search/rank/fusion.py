import numpy as np
from file_search.search.index.arrays import Floats, Ints, rank_within
from file_search.search.rank import weights as w

def fuse(scores, keyword, bests):
    if len(scores)==1: return scores[0]
    s=(scores+w.KEYWORD_IN_FUSION*keyword/2)*((2/np.maximum(bests,.1))**w.FUSION_NORM)[:,None]
    return (s**w.FUSION_POWER).mean(0)**(1/w.FUSION_POWER)

def spread(selection, around, scores, tiers):
    order=np.lexsort((-scores,-tiers))
    prose=selection.is_prose.take(around.files)
    S,E=around.starts,around.ends
    def ranks(g):
        r=np.empty(len(order),int); r[order]=rank_within(g[order]); return r
    lr=ranks(S.line)
    order=order[lr[order]==0]
    def ranks(g):
        r=np.zeros(len(scores),int); r[order]=rank_within(g[order]); return r
    whole=(E.section-S.section)==(E.file-S.file)
    d=np.where(whole,w.SAME_WHOLE_FILE,np.where(around.size.section>0,w.SAME_SECTION,1))
    k=d**ranks(S.section)*w.SAME_FILE**(ranks(around.files)*(len(selection.positions)>1))*w.SAME_SENTENCE**(ranks(S.sentence)>0)
    if w.SAME_TEXT!=1: k=k*w.SAME_TEXT**(ranks(around.size.line.astype(int)<<32|((around.count.line*1024).astype(int)*(np.arange(len(around.count.line))[:,None]*37+1)).sum(0)+around.places.sum(0).astype(int)%1000003)>0)
    if w.NEXT_LINE!=1:
        o=np.sort(order); adj=E.line[o[:-1]]==S.line[o[1:]]
        z=np.zeros(len(scores),bool); z[o[:-1][adj&(scores[o[:-1]]<scores[o[1:]])]]=1; z[o[1:][adj&(scores[o[:-1]]>=scores[o[1:]])]]=1
        k=k*np.where(z,w.NEXT_LINE,1)
    k=np.where(prose,np.maximum(k,w.LEAST_KEPT),1)
    kk=np.ones(len(scores)); first=S.line.searchsorted(S.line); kk[first[order]]=k[order]
    return scores*kk[first]
