package study

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"sync"

	"github.com/drl-trade/drl-trade/agents"
)

// Cache lets studies share the networks that they would train alike, as when they
// differ only in their rule or limit. It keeps them all for as long as it lives.
// The zero value is ready, and safe for concurrent use.
type Cache struct{ trainings sync.Map }

// networks trains for a course unless another study has, or is doing so.
func (c *Cache) networks(course course, train func() ([]*agents.Network, error)) (networks []*agents.Network, shared bool, err error) {
	if c == nil {
		networks, err = train()
		return networks, false, err
	}
	key := course.key()
	training, shared := c.trainings.LoadOrStore(key, sync.OnceValues(train))
	if networks, err = training.(func() ([]*agents.Network, error))(); err == nil {
		return networks, shared, nil
	}
	c.trainings.Delete(key)
	if shared {
		// The failure may be the other study's alone, such as its being cancelled.
		networks, err = train()
	}
	return networks, false, err
}

func (c course) key() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%#v %d %s", c.syllabus, c.first, c.past.Hash())
	return hex.EncodeToString(hash.Sum(nil))
}

// Hash tells apart inputs that could give different results.
func (in Inputs) Hash() string {
	hash := sha256.New()
	times := make([]int64, in.Prices.Len())
	for bar, t := range in.Prices.Times {
		times[bar] = t.UnixMicro()
	}
	_ = binary.Write(hash, binary.LittleEndian, times) // Hashes accept every write.
	for _, asset := range in.Prices.Assets {
		hashSeries(hash, asset.Name, asset.Open, asset.Close)
	}
	for _, column := range in.Features {
		hashSeries(hash, column.Name, column.Values...)
	}
	if hashSeries(hash, "targets", in.Targets...); in.Forecasts != nil {
		hashSeries(hash, "forecasts", in.Forecasts.VaR, in.Forecasts.CVaR)
	}
	fmt.Fprint(hash, in.FeatureLag)
	return hex.EncodeToString(hash.Sum(nil))
}

func hashSeries(hash io.Writer, name string, series ...[]float64) {
	for _, values := range series {
		fmt.Fprintf(hash, "%q %d", name, len(values))
		_ = binary.Write(hash, binary.LittleEndian, values)
	}
}
