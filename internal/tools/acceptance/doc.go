// Package acceptance holds the long checks behind the figures in the docs.
// Run them with make acceptance; they need the build tag of that name.
package acceptance
