"""Learning one layer."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mapkit.digitize.hexsides.continuity import Continuity
from mapkit.digitize.hexsides.corridors import Corridors, Course, Paths
from mapkit.digitize.hexsides.network import Network, sigmoid
from mapkit.digitize.hexsides.sites import COLORS, FEATURES, SWING, Singles, Sites, FIRST_FLANK
from mapkit.digitize.hexsides.strokes import Strokes
from mapkit.digitize.lattice import Floats, Lattice
from mapkit.digitize.reading import Examples

ROUNDS=3
STEPS=100
NPOS=700
NHARD=700
NRAND=2000
GAIN=0.1
WHITE=0.5
SLOPE=12
MID=0.5
SURE=0.8
EXW=0.3
SWAP=0.3
NOISE=0.0
FIRST=0.6

@dataclass(frozen=True)
class Learnt:
    names: list[str]
    ink: Singles
    paths: list[Paths]
    score: Floats
    odds: Floats


class LayerLearner:
    def __init__(self, sites: Sites, lattice: Lattice, course: Course) -> None:
        self.sites, self.lattice = sites, lattice
        self.corridors = Corridors(sites, lattice, course)
        self.continuity = Continuity(lattice, course.crosses)
        rng = np.random.default_rng(0)
        sample = sites.describe(rng.choice(self.corridors.sites.ravel(), 6000))
        self.mean = sample.mean(axis=0)
        scale = np.array([1, 2, 2] * COLORS + [0.5] * 3)
        values, vectors = np.linalg.eigh(np.cov((sample * scale).T))
        basis = scale[:, None] * vectors / (values + 0.02*values.mean()+1) ** (WHITE/2)
        self.basis = (basis / ((sample-self.mean) @ basis).std()).astype(np.float32)
        self.strokes = Strokes(sites, self.corridors, self.basis)

    def learn(self, examples: Examples) -> Learnt:
        names = sorted({name for classes in examples.values() for name in classes})
        given = np.array(sorted(examples))
        has = np.array([[name in examples[side] for side in given] for name in names])
        rng = np.random.default_rng(0)
        C=len(names); cs=self.corridors.sites; N=cs.shape[-1]
        net = Network(self.mean, self.basis, C, rng)
        seeds=[self.strokes.shared_by(given[h], given[~h]) for h in has]
        self.seeds=seeds
        belief=np.zeros((C,N)); belief[:,given]=has
        def fit(groups):
            ids=np.concatenate([g[0] for g in groups]); T=np.concatenate([g[1] for g in groups]).astype(np.float32); W=np.concatenate([g[2] for g in groups]).astype(np.float32)
            X=self.sites.describe(ids)
            sw=np.flatnonzero((rng.random(len(X))<SWAP)&(T.max(1)>0))
            X[sw,3*(SWING-2):3*SWING]=X[-NRAND:][rng.integers(NRAND,size=len(sw)),3*(SWING-2):3*SWING]
            zero=np.array([0,128,128]*SWING,np.float32)
            X[:,:3*SWING]=(X[:,:3*SWING]-zero)*np.exp(GAIN*rng.standard_normal((len(X),1),np.float32))+zero
            net.train(X,T,W*(ids>0)[:,None],STEPS)
        def positives(c,sides,sites):
            T=np.zeros((len(sites),C)); T[:,c]=1
            W=(belief[:,sides].T<0.5)*1.0; W[:,c]=1
            return sites,T,W
        def anywhere(sides):
            return cs[rng.integers(cs.shape[0],size=len(sides)),rng.integers(cs.shape[1],size=len(sides)),sides]
        def seedfit(seeds):
            groups=[]
            for c in range(C):
                k=rng.integers(len(seeds[c]),size=NPOS)
                groups.append(positives(c,given[has[c]][k],seeds[c][k,rng.integers(cs.shape[0],size=NPOS)]))
            s=rng.choice(given,NHARD); groups.append((anywhere(s),np.zeros((NHARD,C)),1-belief[:,s].T))
            s=rng.integers(N,size=NRAND); groups.append((anywhere(s),np.zeros((NRAND,C)),np.ones((NRAND,C))))
            fit(groups)
        seedfit(seeds)
        ink=np.zeros((C,self.sites.features.shape[1]),np.float32)
        u=cs[...,given].ravel(); ink[:,u]=net.chances(self.sites.features.take(u,axis=1))
        seedfit([self.corridors.best_paths(ink[c],given[has[c]]).sites.T for c in range(C)])
        self.history=[]
        for r in range(ROUNDS+1):
            ink=net.chances(self.sites.features); ink[:,0]=0
            if C>1: ink*=ink/(ink.max(axis=0)+1e-6)
            paths=[self.corridors.best_paths(i) for i in ink]
            score=np.array([self.score(p) for p in paths])
            mid=np.array([min(MID,FIRST*np.median(score[c,given[has[c]]])) if r<ROUNDS else MID for c in range(C)])[:,None]
            ev=SLOPE*(score-mid); ev[:,given]=np.where(has,12,-12)
            odds=ev+np.array([self.continuity.support(e) for e in ev])
            belief=sigmoid(odds); self.history.append(odds)
            if r==ROUNDS: break
            groups=[]; corners=self.continuity.corners
            near=np.zeros((C,N+1))
            for c in range(C):
                b=np.append(belief[c],0); m=b[corners].max(1)
                for k in range(3): np.maximum.at(near[c],corners[:,k],m)
            near=near[:,:-1]
            def draw(w,ex,n):
                w=w/max(w.sum(),1e-9)*(1-EXW)
                if len(ex): w[ex]+=EXW/len(ex)
                return rng.choice(N,n,p=w/w.sum())
            for c in range(C):
                s=draw((belief[c]>SURE)*1.0,given[has[c]],NPOS)
                groups.append(positives(c,s,paths[c].sites[rng.integers(cs.shape[0],size=NPOS),s]))
                w=(near[c]<1-SURE)*(score[c]+0.02)
                ex=given[~has[c]]; w[ex]+=5*score[c,ex]
                s=rng.choice(N,NHARD,p=w/w.sum())
                W=(near[:,s].T<1-SURE)*1.0; W[:,c]=1
                groups.append((paths[c].sites[rng.integers(cs.shape[0],size=NHARD),s],np.zeros((NHARD,C)),W))
            s=rng.integers(N,size=NRAND); a=anywhere(s)
            groups.append((a,np.zeros((NRAND,C)),np.where(near[:,s].T<1-SURE,1,ink[:,a].T<0.5)))
            fit(groups)
        return Learnt(names,ink,paths,score,odds)

    def score(self,p):
        L=self.corridors.course.length
        a,b=p.ink[:L].mean(0),p.ink[L+1:].mean(0)
        return (0.5*p.ink.mean(0)+0.5*np.minimum(a,b)).astype(float)
