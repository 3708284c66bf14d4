package crawler

import (
	"sync"

	"botaudit/internal/extract"
)

// workspace is the memory for reading one page. It is held only from an answer's
// arrival, so a few serve many requests and stay in the processor's cache.
type workspace struct {
	reader  *extract.Reader
	targets targets
}

// workspaces hands out the one that was used last. A sync.Pool would lose
// them to the garbage collector, and each new one has to grow to a large page again.
type workspaces struct {
	newReader func() *extract.Reader
	mu        sync.Mutex
	idle      []*workspace
}

func (w *workspaces) take() *workspace {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.idle) == 0 {
		return &workspace{reader: w.newReader()}
	}
	last := w.idle[len(w.idle)-1]
	w.idle = w.idle[:len(w.idle)-1]
	return last
}

func (w *workspaces) release(work *workspace) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.idle = append(w.idle, work)
}
