package train

import (
	"math"

	"brethren/internal/chess/nnue"
)

const (
	beta1, beta2 = 0.9, 0.999
	warmUpShare  = 0.02 // of the steps, over which the rate rises
	frozenShare  = 0.05 // of the steps, at the end, in which the output weights are rounded and frozen
	sharedDecay  = 0.05 // the share of the weight decay for all but the features' own weights
)

// rateAt gives the learning rate when a share of the run is done: a short warm-up, then a linear
// decay to the final rate.
func (r *Recipe) rateAt(done float64) float64 {
	return min(r.Rate*done/warmUpShare, r.FinalRate+(r.Rate-r.FinalRate)*(1-done)/(1-warmUpShare))
}

// frozen reports that the run is in its last steps. In those, the output weights are rounded as the
// engine needs them and no longer change, so the first layer can make up for the rounding. A run that
// another continues rounds them only at its end.
func (t *trainer) frozen() bool {
	return t.step == t.steps || t.FinalRate == 0 && float64(t.step) >= (1-frozenShare)*float64(t.steps)
}

// outputOne is the unit to which the output weights are rounded at this step.
func (t *trainer) outputOne() float64 {
	if t.frozen() {
		return nnue.OutputOne
	}
	return fineOne
}

// update makes one step of the optimiser, with the gradient that the passes have gathered. No
// first-layer weight is shared between pieces, so the threads divide those among them.
func (t *trainer) update() {
	frozen := t.frozen()
	t.step++
	rate := t.rateAt(float64(t.step) / float64(t.steps+1))
	own, shared := t.adamStep(rate, t.Decay, hiddenLimit), t.adamStep(rate, t.Decay*sharedDecay, hiddenLimit)
	t.onEachThread(func(thread int) {
		for piece := thread; piece < pieces; piece += len(t.passes) {
			t.passes[0].gradient.sharePiece(t.kernels, piece, t.collect, func(start int) { t.move(start, t.Width, own) })
			t.move(t.weights.sharedStart(piece), sharedRows*t.Width, shared)
			t.weights.combinePiece(t.kernels, t.network, piece)
		}
	})

	biases, output := nnue.Features*t.Width, len(t.weights.hidden)
	t.collect(biases, t.Width)
	t.collect(output, len(t.weights.output)+len(t.weights.bias))
	t.passes[0].gradient.shareOutput(t.kernels)
	t.move(biases, t.Width, shared)
	t.move(output+len(t.weights.output), len(t.weights.bias), t.adamStep(rate, t.Decay*sharedDecay, biasLimit))
	if frozen {
		rate = 0
	}
	t.move(output, len(t.weights.output), t.adamStep(rate, t.Decay*sharedDecay, outputLimit))
	t.weights.combineRest(t.kernels, t.network, t.outputOne())
}

func (t *trainer) adamStep(rate, decay float64, limit float32) *adamStep {
	correction := math.Sqrt(1-math.Pow(beta2, float64(t.step))) / (1 - math.Pow(beta1, float64(t.step)))
	return &adamStep{
		beta1: beta1, rest1: 1 - beta1, beta2: beta2, rest2: 1 - beta2, epsilon: 1e-6,
		rate: float32(rate * correction), keep: float32(1 - rate*decay), low: -limit, high: limit,
	}
}

// collect moves a range of the other threads' gradients into the first thread's.
func (t *trainer) collect(start, length int) {
	for _, other := range t.passes[1:] {
		part := other.gradient.all[start:][:length]
		t.kernels.addToRows(part, t.passes[0].gradient.all[start:], firstRow)
		clear(part)
	}
}

// move applies the collected gradient to a range of the parameters, and clears it.
func (t *trainer) move(start, length int, step *adamStep) {
	part := func(l *layers) []float32 { return l.all[start:][:length] }
	t.kernels.adam(part(t.weights), part(t.passes[0].gradient), part(t.mean), part(t.square), step)
}
