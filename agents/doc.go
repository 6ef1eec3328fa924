// Package agents learns the distribution of an action's return, and acts on it.
//
// An agent is a row of [Settings], from [Preset]. [Train] fits one to the batches
// of a [Source], such as a price history; [Solve] lets one gather its own in an
// environment. Both run the same loop and leave a [Network], which a [Model] stores.
//
// The package knows environments, not prices: it may import risk, market/env,
// its own subpackages and internal ones.
package agents
