// Package latecollect delays the first garbage collection until the heap is
// 16 MB, which most runs of hookpkg never reach. After that the collector works
// as usual. Import it for that effect.
//
// It is a package of its own so that it starts before the libraries do: their
// initialisers alone allocate enough for a collection.
package latecollect

import (
	"runtime"
	"runtime/debug"
)

// firstPercent scales the runtime's smallest heap, which is 4 MB at 100.
const firstPercent = 400

func init() {
	usual := debug.SetGCPercent(firstPercent)
	if usual < 0 || usual > firstPercent {
		debug.SetGCPercent(usual) // GOGC already delays it further
		return
	}
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
