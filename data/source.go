package data

// Source records how one file was read.
type Source struct {
	Name   string // the path as given, "standard input" or SampleName
	SHA256 string // of the file's bytes, in hexadecimal
}
