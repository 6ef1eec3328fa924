package pretrained

import (
	_ "embed"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/drl-trade/drl-trade/internal/nn"
)

// weights holds the network's parameters as little-endian float32.
//
//go:embed weights.bin
var weights []byte

var layout = nn.Config{Sizes: []int{NumFeatures, 64, 48, numOutputs}}

var embedded = sync.OnceValue(func() *nn.MLP {
	network := nn.New(layout, nil)
	if read, err := binary.Decode(weights, binary.LittleEndian, network.Params); err != nil || read != len(weights) {
		panic("pretrained: the weights do not fit the network: run make pretrained")
	}
	return network
})

// batchRows keeps a batch's activations in the processor's cache.
const batchRows = 96

// Predictor runs the network. Its zero value is ready. It owns scratch memory, so
// each goroutine needs its own.
type Predictor struct {
	workspace nn.Workspace
	inputs    []float32
}

// Predict gives the forecast after the tracker's last bar.
func (p *Predictor) Predict(t *Tracker) Forecast {
	var one [1]Forecast
	return p.PredictRows(one[:0], []Row{t.Row()})[0]
}

// PredictRows appends a forecast for each row to dst. It gives the same bits as
// [Predictor.Predict], faster.
func (p *Predictor) PredictRows(dst []Forecast, rows []Row) []Forecast {
	dst = slices.Grow(dst, len(rows))
	for from := 0; from < len(rows); from += batchRows {
		batch := rows[from:min(from+batchRows, len(rows))]
		p.inputs = p.inputs[:0]
		for i := range batch {
			p.inputs = append(p.inputs, batch[i].Features[:]...)
		}
		outputs := embedded().Forward(&p.workspace, p.inputs)
		for i := range batch {
			dst = append(dst, Forecast{outputs: [numOutputs]float32(outputs[i*numOutputs:]), scale: batch[i].Scale})
		}
	}
	return dst
}

// History gives the forecast after each of the bars, and leaves the tracker after the last.
func (p *Predictor) History(t *Tracker, bars []Bar) []Forecast {
	forecasts, rows := make([]Forecast, 0, len(bars)), make([]Row, 0, batchRows)
	for batch := range slices.Chunk(bars, batchRows) {
		rows = rows[:0]
		for _, bar := range batch {
			t.Observe(bar)
			rows = append(rows, t.Row())
		}
		forecasts = p.PredictRows(forecasts, rows)
	}
	return forecasts
}
