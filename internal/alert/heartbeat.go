package alert

import (
	"context"
	"fmt"
	"net/http"
)

// Heartbeat tells a monitor that a run took place, with a GET that must be
// answered with a 2xx status.
func Heartbeat(ctx context.Context, url string) error {
	monitor, err := parseEndpoint(url)
	if err == nil {
		err = retry(ctx, monitor.pacer, monitor.ping)
	}
	if err != nil {
		return fmt.Errorf("heartbeat: %w", err)
	}
	return nil
}

func (e endpoint) ping(ctx context.Context) error {
	got, err := e.call(ctx, http.MethodGet, nil)
	if err != nil {
		return err
	}
	return got.statusError()
}
