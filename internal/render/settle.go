package render

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/runtime"
)

// The page runs on a virtual clock, which skips idle time and stands still
// while a request is pending. So its timers fire in their real order, however
// slow Load is, and a page that never goes idle still ends.
const (
	roundLength = time.Second
	// Rounds count from the load event. Those past minRounds are for a page that keeps making requests.
	minRounds = 5
	maxRounds = 10
	// A page that always has a task queued must not keep the clock from moving.
	maxTasksPerTick = 1000
	// A frame or a job may be waiting for one of the page's timers, so the next round begins after this long.
	patience = time.Second
	// A page may start one job after another without end.
	maxJobsInARow = 20
	// The real time that each round takes at least: for any page, for one that is known to use other threads, and for a worker.
	leastGrace  = 3 * time.Millisecond
	threadGrace = 40 * time.Millisecond
	workerGrace = 100 * time.Millisecond
)

// pageReport is what watch.js has seen so far.
type pageReport struct {
	NeedsFrames bool     `json:"needsFrames"`
	NeedsTime   bool     `json:"needsTime"`
	OldestJob   int      `json:"oldestJob"` // of those still running on other threads; 0 if there is none
	WritesLate  bool     `json:"writesLate"`
	SubmitsTo   string   `json:"submitsTo"`
	Awaited     []string `json:"awaited"`
	Files       []string `json:"files"`
}

// settle alternates virtual time with frames, which animation callbacks and observers wait for. It returns the last report.
// A page whose frame or job is overdue has not settled, however many rounds it has had.
func (v *visit) settle(ctx context.Context) (pageReport, error) {
	for rounds, caughtUp := 0, true; ; {
		loadsBefore := v.requests.loads.Load()
		if err := v.advanceClock(ctx, roundLength); err != nil {
			return pageReport{}, err
		}
		// Any other failure of the page recurs in the next round.
		report, err := v.report(ctx)
		hadItsTime := rounds >= maxRounds || rounds >= minRounds && v.requests.loads.Load() == loadsBefore
		if errors.Is(err, errNeedsFrames) || hadItsTime && caughtUp {
			return report, err
		}
		if v.loaded.Load() {
			jobsEnded := v.waitForJobs(ctx, report.OldestJob)
			caughtUp = v.waitForFrames(ctx) && jobsEnded
			rounds++
		}
		v.giveRealTime(ctx, report)
		// A page that has needed nothing between rounds takes the next ones in a single step.
		if rounds == 1 && v.frameless && !v.usesThreads(report) {
			v.joinedRounds, rounds = true, minRounds
			if err := v.advanceClock(ctx, (minRounds-1)*roundLength); err != nil {
				return report, err
			}
			time.Sleep(leastGrace)
		}
	}
}

func (v *visit) usesThreads(report pageReport) bool { return report.NeedsTime || v.hasWorkers.Load() }

// waitForJobs waits for a job, and for those that follow it. It reports whether they ended in time.
func (v *visit) waitForJobs(ctx context.Context, job int) bool {
	deadline := time.Now().Add(patience)
	for left := maxJobsInARow; job != 0 && left > 0; {
		time.Sleep(leastGrace)
		// IndexedDB's events are not delivered while the clock stands still.
		if time.Now().After(deadline) || v.advanceClock(ctx, time.Millisecond) != nil {
			return false
		}
		if report, _ := v.report(ctx); report.OldestJob != job {
			job, left = report.OldestJob, left-1
		}
	}
	return true
}

// waitForFrames waits for one frame if the page uses them, and for a few more while its callbacks ask for them.
// It reports whether they came in time.
func (v *visit) waitForFrames(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if v.usedFrames {
		_, _ = v.evaluate(ctx, runtime.EvaluateParams{Expression: "window.__botaudit.frames()", AwaitPromise: new(true)})
	}
	return ctx.Err() == nil
}

// report returns errNeedsFrames if the page has needed what its tab did not give it. A tab that draws frames gives everything.
func (v *visit) report(ctx context.Context) (report pageReport, err error) {
	result, err := v.evaluate(ctx, runtime.EvaluateParams{Expression: "window.__botaudit.report()", ReturnByValue: new(true)})
	if err == nil {
		err = json.Unmarshal(result.Value, &report)
	}
	if report.WritesLate {
		v.usedUp.Store(true)
	}
	v.usedFrames = report.NeedsFrames || v.stylesNeedFrames.Load() || v.hasIframes.Load() || v.joinedRounds && v.usesThreads(report)
	if v.usedFrames && v.frameless {
		err = errNeedsFrames
	}
	return report, err
}

func (v *visit) advanceClock(ctx context.Context, by time.Duration) error {
	err := send(ctx, v.target, emulation.SetVirtualTimePolicy, emulation.SetVirtualTimePolicyParams{
		Policy:                            emulation.VirtualTimePolicyPauseIfNetworkFetchesPending,
		Budget:                            new(float64(by.Milliseconds())),
		MaxVirtualTimeTaskStarvationCount: maxTasksPerTick,
	})
	if err != nil {
		return err
	}
	select {
	case <-v.budgetSpent:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// giveRealTime is for work on other threads, which the virtual clock does not wait for.
func (v *visit) giveRealTime(ctx context.Context, report pageReport) {
	if report.NeedsTime || v.hasIframes.Load() {
		time.Sleep(threadGrace)
	}
	time.Sleep(leastGrace)
	for busy := v.hasWorkers.Load(); busy && ctx.Err() == nil; busy = v.requests.loading.Load() > 0 {
		time.Sleep(workerGrace)
	}
}
