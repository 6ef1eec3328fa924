// Package version names this build of the program.
package version

// Number is the release. A build may replace it with -ldflags -X.
var Number = "0.1.0"
