package latecollect

import (
	"os"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestTheCollectorWorksAsUsualAfterItsFirstRun(t *testing.T) {
	if os.Getenv("GOGC") != "" {
		t.Skip("needs GOGC to be unset")
	}
	percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	for range 1000 {
		runtime.GC()
		if metrics.Read(percent); percent[0].Value.Uint64() == 100 {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("the collector's percentage stays %d", percent[0].Value.Uint64())
}
