package data

// Limits on what is read, counted after unzipping.
const (
	MaxRows      = 20_000_000  // lines in a file
	MaxAssets    = 5_000       // assets in all files together
	MaxLineBytes = 1 << 20     // bytes in a line
	MaxFileBytes = 4 << 30     // bytes in a file
	MaxValues    = 150_000_000 // numbers kept from a file, and bars times assets once aligned

	// maxKeys bounds the assets that a few are chosen from, and the series of a side table.
	maxKeys = 100 * MaxAssets
)
