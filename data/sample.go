package data

import (
	"bytes"
	_ "embed" // for the sample
)

// SampleName is the name of the Source that Load reads when given no path.
const SampleName = "built-in sample"

const (
	sampleAsset = "WTI"
	sampleNote  = "The built-in sample is the daily spot price of WTI crude oil, from the U.S. Energy Information " +
		"Administration (public domain). It is a demonstration: nobody can hold a spot price."
)

//go:embed wti.csv.gz
var sample []byte

// IsSample reports whether p comes from the built-in sample.
func (p *Prices) IsSample() bool {
	return len(p.Sources) == 1 && p.Sources[0].Name == SampleName
}

func loadSample(o settings) (*Prices, error) {
	f, err := readPriceFile(SampleName, bytes.NewReader(sample), o)
	if err != nil {
		return nil, inFile(SampleName, err)
	}
	f.series[0].name, f.notes = sampleAsset, []string{sampleNote}
	return assemble([]*priceFile{f}, o)
}
