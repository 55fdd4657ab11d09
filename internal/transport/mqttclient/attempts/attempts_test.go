package attempts

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestAnAttemptWaitsForTheOneBeforeIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var series Series
		var log []string
		attempt := func(name string) func(context.Context) {
			return func(ctx context.Context) {
				log = append(log, name+" begins")
				<-ctx.Done()
				time.Sleep(time.Second)
				log = append(log, name+" ends")
			}
		}
		// The second is cancelled before its turn, and must still run.
		for _, name := range []string{"first", "second", "third"} {
			series.Cancel()
			series.Begin(attempt(name))
		}
		time.Sleep(time.Minute)
		synctest.Wait()
		want := []string{"first begins", "first ends", "second begins", "second ends", "third begins"}
		if !slices.Equal(log, want) {
			t.Errorf("got %q, want %q", log, want)
		}
		series.Close(series.Cancel)
		if want = append(want, "third ends"); !slices.Equal(log, want) {
			t.Errorf("after Close, got %q, want %q", log, want)
		}
	})
}

func TestNoAttemptBeginsOnceCloseIsCalled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var series Series
		begin := func() { series.Begin(func(context.Context) { t.Error("an attempt ran") }) }
		series.Close(begin)
		begin()
		synctest.Wait()
	})
}
