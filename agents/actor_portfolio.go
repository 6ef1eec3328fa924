package agents

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/agents/head"
	"github.com/drl-trade/drl-trade/internal/f32"
	"github.com/drl-trade/drl-trade/internal/nn"
	"github.com/drl-trade/drl-trade/risk"
)

const (
	// mostOutcome bounds a portfolio's return in units of its volatility, and
	// mostGrowth the ratio of two bars' units, so that no bar swamps a batch.
	mostOutcome, mostGrowth = 20, 4
	// widestNoise is the most by which relabelled weights stray, in the anchor's.
	widestNoise = 1.5
	// One relabelled portfolio in strangeEvery is short, whatever may be held: users ask about their own.
	strangeEvery = 8
)

// portfolioLearner is the actor-critic on a market of several assets.
//
// Orders move no prices, so the critic need not learn how a return depends on
// the weights. It learns three things, from which Z follows for any weights: each
// asset's mean, the shape of a portfolio's next return in units of its volatility,
// and the discounted return of going on with the actor's mix.
type portfolioLearner struct {
	actorCritic
	rng              *rand.Rand
	returns, outcome head.Head

	// aversions holds how each row's rule weighs risk.
	aversions []float64
	// now is the actor at each row's scene, and around at the ones before and after. ahead is its target after.
	now, around, ahead proposer
	edges              forecaster
	// later and shapes are the critic's other two parts at each row's scene. target is later's after it.
	later, shapes, target pass

	atoms                  head.Atoms
	surprises, held, moved []float64
	outcomes               []float64
	byEdge                 []float32
	climber
}

// pass is one network's run over the traits of a batch's portfolios.
type pass struct {
	workspace         nn.Workspace
	traits, out, grad []float32
}

func (p *pass) describe(scene Scene, weights []float64) (volatility float64) {
	p.traits, volatility = scene.Describe(p.traits, weights)
	return volatility
}

// forward also starts the next batch's traits, which overwrite these.
func (p *pass) forward(network *nn.MLP) {
	p.out = network.Forward(&p.workspace, p.traits)
	p.grad, p.traits = resized(p.grad, len(p.out)), p.traits[:0]
}

func newPortfolioLearner(base actorCritic, start Start, rng *rand.Rand) *portfolioLearner {
	s, assets := base.network.settings, base.network.problem.Shape.Items
	l := &portfolioLearner{
		actorCritic: base, rng: rng, returns: s.returnHead(), outcome: s.outcomeHead(),
		aversions: make([]float64, s.Batch), outcomes: make([]float64, s.Batch), byEdge: make([]float32, s.Batch*assets),
		surprises: make([]float64, assets), held: make([]float64, assets), moved: make([]float64, assets),
		climber: newClimber(s.Batch, assets),
	}
	// The actor starts at the anchor, and the critic at what ignores the state.
	for i, part := range l.parts {
		last := part.online.Layers()[len(s.Hidden)]
		clear(last.Weights)
		clear(last.Biases)
		if i == returnPart && len(start.Returns) > 0 {
			l.returns.Encode(last.Biases, start.Returns[0])
		} else if i == outcomePart && len(start.Outcome.Values) > 0 {
			l.outcome.Encode(last.Biases, start.Outcome)
		}
		copy(part.target.Params, part.online.Params)
	}
	return l
}

func (l *portfolioLearner) update(b *Batch, rate float64) (loss float64, ok bool) {
	l.propose(b.Moves)
	l.teachEdges(b)
	l.teachReturns(b)
	if l.outcome != nil {
		l.teachOutcomes(b)
	}
	l.teachActor(b.Moves)
	for _, rowLoss := range b.Errors {
		loss += float64(rowLoss) / float64(b.Rows)
	}
	return loss, l.descend(loss, rate)
}

func (l *portfolioLearner) propose(moves []Move) {
	l.now.reset()
	l.around.reset()
	l.ahead.reset()
	_, limited := l.rule.(risk.CVaRLimit)
	for row, move := range moves {
		before, now, after := move.Scenes()
		if l.aversions[row] = aversion(l.rule); limited {
			_, volatility := now.Anchor()
			l.aversions[row] = math.Exp(leastPressure+(mostPressure-leastPressure)*l.rng.Float64()) / volatility
		}
		l.now.add(now, l.aversions[row])
		l.around.add(before, l.aversions[row])
		l.around.add(after, l.aversions[row])
		l.ahead.add(after, l.aversions[row])
	}
	actor := l.parts[actorPart]
	l.now.propose(actor.online)
	l.around.propose(actor.online)
	l.ahead.propose(actor.target)
}

// teachEdges regresses every asset's surprise, as if each had been held alone.
// What the assets' misses share is one piece of evidence, not many, so it counts
// for less: this is generalised least squares under one correlation.
func (l *portfolioLearner) teachEdges(b *Batch) {
	const correlation = 0.3
	network, assets := l.parts[edgePart].online, len(l.surprises)
	l.edges.forecast(network, l.now.scenes...)
	clear(l.byEdge)
	clear(b.Errors)
	for row, move := range b.Moves {
		move.Surprises(l.surprises)
		edges, units := rowOf(l.edges.edges, row, assets), rowOf(l.edges.units, row, assets)
		var total, count float32
		for asset, unit := range units {
			if unit > 0 {
				total, count = total+edges[asset]-float32(l.surprises[asset]), count+1
			}
		}
		shared := total * correlation / (1 - correlation + correlation*count)
		for asset, unit := range units {
			if miss := edges[asset] - float32(l.surprises[asset]); unit > 0 {
				l.byEdge[row*assets+asset] = (miss - shared) / float32(len(l.byEdge))
				b.Errors[row] += miss * (miss - shared) / (2 * count)
			}
		}
	}
	network.Backward(&l.edges.workspace, l.byEdge, nil)
}

// teachReturns is the distributional Bellman backup, in units of the anchor's
// volatility. Later bars hold the target actor's mix at full size: a rule that
// shrank them too would talk itself down to cash.
func (l *portfolioLearner) teachReturns(b *Batch) {
	part, size := l.parts[returnPart], l.returns.Size()
	for row, now := range l.now.scenes {
		anchor, _ := now.Anchor()
		l.later.describe(now, anchor)
		anchor, _ = l.ahead.scenes[row].Anchor()
		l.target.describe(l.ahead.scenes[row], anchor)
	}
	l.later.forward(part.online)
	l.target.forward(part.target)
	for row, move := range b.Moves {
		unit := fullSize(l.held, &l.now, row)
		nextUnit := fullSize(l.moved, &l.ahead, row)
		reward := max(-mostOutcome, min((l.earned(move, row)-move.Cost(nil, l.held, l.moved))/unit, mostOutcome))
		l.returns.Atoms(&l.atoms, rowOf(l.target.out, row, size))
		f32.Affine(l.atoms.Values, l.atoms.Values, float32(l.network.settings.Gamma*min(nextUnit/unit, mostGrowth)), float32(reward))
		b.Errors[row] += weighLoss(l.returns, rowOf(l.later.grad, row, size), rowOf(l.later.out, row, size), l.atoms, 1/float32(b.Rows))
	}
	part.online.Backward(&l.later.workspace, l.later.grad, nil)
}

// earned is the return of the weights held, as the means are taught it.
func (l *portfolioLearner) earned(move Move, row int) (sum float64) {
	move.Surprises(l.surprises)
	for asset, weight := range l.held {
		i := row*len(l.held) + asset
		sum += weight * (l.edges.means[i] + l.edges.units[i]*(l.surprises[asset]-float64(l.edges.edges[i])))
	}
	return sum
}

// fullSize writes a row's weights scaled to the anchor's exposure, and gives the anchor's volatility.
func fullSize(dst []float64, p *proposer, row int) (unit float64) {
	anchor, unit := p.scenes[row].Anchor()
	copy(dst, anchor)
	if gross := floats.Norm(p.weights(row), 1); gross > 0 {
		floats.ScaleTo(dst, floats.Norm(anchor, 1)/gross, p.weights(row))
	}
	return unit
}

// teachOutcomes relabels each bar with weights scattered about the actor's, so
// that the critic knows the portfolios that are held between trades too.
func (l *portfolioLearner) teachOutcomes(b *Batch) {
	network, size, assets := l.parts[outcomePart].online, l.outcome.Size(), len(l.held)
	for row, scene := range l.now.scenes {
		fullSize(l.held, &l.now, row)
		anchor, _ := scene.Anchor()
		noise := widestNoise * l.rng.Float64()
		for asset, weight := range anchor {
			l.held[asset] += weight * noise * l.rng.NormFloat64()
		}
		if row%strangeEvery == strangeEvery-1 {
			floats.Scale(-1, l.held)
		} else {
			scene.Project(l.held)
		}
		if floats.Norm(l.held, 1) == 0 {
			copy(l.held, anchor)
		}
		surprise := b.Moves[row].Return(l.held) - weighted(rowOf(l.edges.means, row, assets), l.held)
		l.outcomes[row] = max(-mostOutcome, min(surprise/l.shapes.describe(scene, l.held), mostOutcome))
	}
	l.shapes.forward(network)
	for row, outcome := range l.outcomes {
		l.atoms.Values, l.atoms.Probs = append(l.atoms.Values[:0], float32(outcome)), append(l.atoms.Probs[:0], 1)
		b.Errors[row] += weighLoss(l.outcome, rowOf(l.shapes.grad, row, size), rowOf(l.shapes.out, row, size), l.atoms, 1/float32(b.Rows))
	}
	network.Backward(&l.shapes.workspace, l.shapes.grad, nil)
}
